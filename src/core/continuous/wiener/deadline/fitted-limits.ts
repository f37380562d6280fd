import { FittedPolynomial } from '../../../../numerics/least-squares';
import { bracketAndFindRoot } from '../../../../numerics/roots';
import { clamp } from '../../../../numerics/special';
import { MEAN_OVERSHOOT_SDS } from '../../../evaluate/looks/linear-plan';
import type { WienerModel } from '../../../model/wiener';
import { runBackwardInduction } from '../../../optimize/backward-induction';
import type { Objective } from '../../../optimize/backward-pass';
import { createLooks } from '../../../plan/schedule';
import { getMeshSpacing, getSideSign, type MovingLimits, type SideIndex, SIDES } from './moving-limits';

/** With these looks and this polynomial degree, the risk is within 1e-4 of the optimum (measured). */
const LOOKS = { minCount: 40, maxCount: 400, maxVariance: 0.8 };
const DEGREE = 9;
/** Narrowing limits are closed at this cumulative hazard, when all but exp(−CLOSING_HAZARD) of paths have stopped. */
const CLOSING_HAZARD = 8;
/** A one-sided limit ends at most this many standard deviations of a look outside its level at the previous look. */
const MAX_FINAL_SHIFT_SDS = 1;
/** The mesh scale is at most these multiples of width², of 1 / speed² and of `endTime`. */
const SCALE_FACTORS = { width: 1 / 5, speed: 2, endTime: 1 / 4 };
/** Lower bound on the mesh scale, relative to `endTime`. Only limits that no path reaches need a finer one. */
const MIN_RELATIVE_SCALE = 1 / 200;

/**
 * Continuous-time limits for any objective. The limits for frequent looks are moved outward by the mean overshoot
 * (Chernoff 1965), which leaves an error of the order of one look, and its square in the risk. Each is then fitted as
 * `finalLevel` + r · f(r), where r = √(remaining / endTime).
 */
export class FittedLimits implements MovingLimits {
  readonly sides: readonly SideIndex[];
  readonly endTime: number;
  readonly transientTime: number;
  readonly width: number;
  readonly scale: number;
  readonly spacing: number;
  /** False if the first look would stop most paths. The limits can then be infinite, and the fit is invalid. */
  readonly isContinuing: boolean;
  private readonly finalLevel: number;
  /** f for each side. With two sides they are fitted to ln f, which keeps the limits apart. */
  private readonly polynomials: FittedPolynomial[] = [];

  constructor(model: WienerModel, objective: Objective, deadline: number, isCoarse: boolean) {
    const { stopEarly } = objective;
    const variance = model.signalToNoise ** 2;
    const start = Math.log(objective.miss / objective.falseAlarm);
    this.sides = stopEarly === 'both' ? SIDES : [stopEarly === 'h1' ? 1 : 0];
    const endTime =
      stopEarly === 'both' ? computeClosingTime(model, objective, variance * deadline) : variance * deadline;
    this.transientTime = this.endTime = endTime;
    // `lookCount` does not depend on the costs, so that the error probabilities are smooth in the costs.
    const lookCount = clamp(Math.ceil((variance * deadline) / LOOKS.maxVariance), LOOKS.minCount, LOOKS.maxCount);
    const duration = endTime / variance;
    const looks = createLooks({ kind: 'periodic', every: duration / lookCount, deadline: duration });
    const limits = runBackwardInduction(model, looks, objective).limits.slice(0, -1).reverse();
    const sd = Math.sqrt(endTime / lookCount);
    const levels = SIDES.map((side) =>
      limits.map(({ lower, upper }) => getSideSign(side) * (start + (side ? upper : lower)) + MEAN_OVERSHOOT_SDS * sd),
    );
    this.isContinuing = this.sides.every((side) => levels[side][lookCount - 2] - getSideSign(side) * start > -sd);
    const roots = limits.map((_, index) => Math.sqrt((index + 1) / lookCount));
    this.finalLevel = stopEarly === 'both' ? 0 : Math.min(levels[this.sides[0]][0] + MAX_FINAL_SHIFT_SDS * sd, 0);
    for (const side of this.sides) {
      const shape = levels[side].map((level, index) => (level - this.finalLevel) / roots[index]);
      this.polynomials[side] = new FittedPolynomial(roots, stopEarly === 'both' ? shape.map(Math.log) : shape, DEGREE);
    }

    const remainingTimes = roots.map((root) => endTime * root * root);
    const widths = remainingTimes.map((_, index) => levels[0][index] + levels[1][index]);
    this.width = Math.max(...widths);
    const scale = remainingTimes.reduce((minScale, remaining, index) => {
      const speed = Math.max(...this.sides.map((side) => Math.abs(this.getSpeed(side, remaining))));
      const localScale = Math.min(SCALE_FACTORS.width * widths[index] ** 2, SCALE_FACTORS.speed / speed ** 2);
      // Near the end, dt/dξ is about the remaining time, whatever the mesh scale.
      return localScale < remaining ? Math.min(minScale, localScale / (1 - localScale / remaining)) : minScale;
    }, SCALE_FACTORS.endTime * endTime);
    this.scale = Math.max(scale, MIN_RELATIVE_SCALE * endTime);
    this.spacing = getMeshSpacing(0, isCoarse);
  }

  getLevel(side: SideIndex, remaining: number): number {
    const root = Math.sqrt(remaining / this.endTime);
    const { value } = this.polynomials[side].evaluate(root);
    return this.finalLevel + root * (this.sides.length > 1 ? Math.exp(value) : value);
  }

  getSpeed(side: SideIndex, remaining: number): number {
    const root = Math.sqrt(remaining / this.endTime);
    const { value, slope } = this.polynomials[side].evaluate(root);
    const numerator = this.sides.length > 1 ? Math.exp(value) * (1 + root * slope) : value + root * slope;
    return numerator / (2 * root * this.endTime);
  }
}

/**
 * Returns the time, at most `endTime`, at which the cumulative hazard reaches `CLOSING_HAZARD`. Under a theta between
 * the hypotheses, the cost of time grows relative to the error costs, and the limits narrow without meeting. If it is r
 * times the risk of a decision, they are at most 1/(2r) apart, and the hazard is 2(πr)².
 */
function computeClosingTime(model: WienerModel, { falseAlarm, miss, time }: Objective, endTime: number): number {
  const { h0 } = model.hypotheses;
  const terms = time
    .map(({ theta, cost }) => ({ tilt: model.getTilt(theta, h0), cost: cost / model.signalToNoise ** 2 / falseAlarm }))
    .filter(({ tilt }) => tilt >= 0 && tilt <= 1)
    .map(({ tilt, cost }) => ({ costRatio: cost * (falseAlarm / miss) ** tilt, growth: tilt * (1 - tilt) }));
  const getCumulativeHazard = (until: number): number =>
    terms.reduce(
      (sum, { costRatio, growth }) =>
        sum +
        2 * (Math.PI * costRatio) ** 2 * (growth > 0 ? Math.expm1(Math.min(growth * until, 600)) / growth : until),
      0,
    );
  if (!(getCumulativeHazard(endTime) > CLOSING_HAZARD)) return endTime;
  const getLogExcess = (until: number): number => Math.log(getCumulativeHazard(until) / CLOSING_HAZARD);
  return bracketAndFindRoot(getLogExcess, endTime, endTime, 1e-9 * endTime, endTime);
}
