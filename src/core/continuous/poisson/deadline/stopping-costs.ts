import { bracketAndFindRoot } from '../../../../numerics/roots';
import { PoissonKernel } from '../../../evaluate/poisson/deadline/kernel';
import {
  getMidpointTheta,
  type Hypothesis,
  type Model,
  type PerHypothesis,
  type StopEarly,
} from '../../../model/model';
import type { Objective } from '../../../optimize/backward-pass';

/** Keeps the time cost finite. It takes effect only far from any boundary. */
const MAX_EXPONENT = 500;
/**
 * If every criterion rate lies outside the hypotheses, no path reaches the deadline, so time is free there and the last
 * limits depend on rounding. The midpoint rate then gets this weight, which changes the result by about its square.
 */
const MIDPOINT_WEIGHT = 1e-4;
/** The geometric grid of remaining times at which continuing to the deadline is tested. */
const TIME_GRID = { count: 60, ratio: 0.8 };

/** One per rate. They are filled before every use, so all plans share them. */
const kernels: PoissonKernel[] = [];

/** The cost per unit time under `theta`, relative to a decision's risk: exp(logScale + tilt · count − drift · time). */
export interface TimeCost {
  theta: number;
  kernel: PoissonKernel;
  logScale: number;
  tilt: number;
  drift: number;
  /** The cost at count − 1 over the cost at count, and the number of counts over which that compounds to e^100. */
  countRatio: number;
  blockSize: number;
}

export function evaluateTimeCost({ logScale, tilt, drift }: TimeCost, count: number, time: number): number {
  return Math.exp(Math.min(logScale + tilt * count - drift * time, MAX_EXPONENT));
}

/** A decision's risk is proportional to the likelihood under the other hypothesis, whose rate is `rate`. */
interface DecisionCosts {
  rate: number;
  kernel: PoissonKernel;
  timeCosts: TimeCost[];
}

/** The costs of each decision and of a unit of time, at any count and time. */
export class StoppingCosts {
  readonly jump: number;
  readonly slope: number;
  readonly decisions: PerHypothesis<DecisionCosts>;
  readonly stopEarly: StopEarly;
  /** Over the hypotheses and the criterion rates. */
  readonly minRate: number;
  readonly maxRate: number;
  private readonly start: number;

  constructor(
    model: Model,
    objective: Objective,
    readonly deadline: number,
  ) {
    ({ perUnit: this.jump, slope: this.slope } = model.llr);
    this.start = Math.log(objective.miss / objective.falseAlarm);
    const { h0, h1 } = model.hypotheses;
    this.stopEarly = objective.stopEarly;
    const isOutside = objective.time.every(({ theta }) => theta < h0 || theta > h1);
    const midpoint = { theta: getMidpointTheta(model), cost: MIDPOINT_WEIGHT * objective.time[0].cost };
    const time = isOutside ? [...objective.time, midpoint] : objective.time;
    const rates = [h0, h1, ...time.map(({ theta }) => theta)];
    this.minRate = Math.min(...rates);
    this.maxRate = Math.max(...rates);
    const getKernel = (rate: number): PoissonKernel => (kernels[rates.indexOf(rate)] ??= new PoissonKernel());
    const createDecision = (rate: number, errorCost: number): DecisionCosts => ({
      rate,
      kernel: getKernel(rate),
      timeCosts: time.map(({ theta, cost }) => {
        const [logScale, tilt] = [Math.log(cost) - Math.log(errorCost), model.getTilt(theta, rate)];
        const blockSize = Math.floor(Math.min(100 / Math.abs(tilt), 1e6));
        const countRatio = Math.exp(-tilt);
        return { theta, kernel: getKernel(theta), logScale, tilt, drift: theta - rate, countRatio, blockSize };
      }),
    });
    this.decisions = { h0: createDecision(h1, objective.miss), h1: createDecision(h0, objective.falseAlarm) };
  }

  getCenteredLogOdds(count: number, time: number): number {
    return this.start + this.jump * (count - this.slope * time);
  }

  /** Returns the smallest count at which H1 is the better decision. */
  getBreakEvenCount(time: number): number {
    return Math.ceil(this.slope * time - this.start / this.jump);
  }

  /** Returns the time until which H1 is the better decision at `count`. */
  getBreakEvenTime(count: number): number {
    return (count + this.start / this.jump) / this.slope;
  }

  getTimeCost(baseline: Hypothesis, count: number, time: number): number {
    const { timeCosts } = this.decisions[baseline];
    let sum = 0;
    for (let index = 0; index < timeCosts.length; index++) sum += evaluateTimeCost(timeCosts[index], count, time);
    return sum;
  }

  /** Returns the saving over deciding `baseline` now of continuing to the deadline and deciding the opposite. */
  getDeadlineSaving(baseline: Hypothesis, count: number, time: number): number {
    const centered = this.getCenteredLogOdds(count, time);
    const saving = -Math.expm1(Math.min(baseline === 'h1' ? centered : -centered, MAX_EXPONENT));
    return saving - (this.deadline - time) * this.getTimeCost(baseline, count, time);
  }

  /** With H1 deferred, returns the smallest count ≤ `maxCount` at which stopping early for H0 is never best. */
  findFinalCriticalCount(maxCount: number): number {
    const { deadline } = this;
    const getMinSaving = (count: number): number => {
      let min = Infinity;
      for (let sample = 0, remaining = deadline; sample < TIME_GRID.count; sample++, remaining *= TIME_GRID.ratio) {
        min = Math.min(min, this.getDeadlineSaving('h0', count, deadline - remaining));
      }
      return min;
    };
    const breakEven = Math.min(Math.max(this.getBreakEvenCount(deadline), 0), maxCount);
    return bracketAndFindRoot(getMinSaving, breakEven, 1, breakEven, maxCount, 'integer');
  }
}
