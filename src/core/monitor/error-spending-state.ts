import { bracketAndFindRoot } from '../../numerics/roots';
import { ContinuationDensity } from '../evaluate/looks/continuation-density';
import type { Bounds } from '../model/bounds';
import { type Increment, Mesh } from '../model/grid';
import { getIncrement, type Model, type Step } from '../model/model';
import type { MonitorStage } from './stage-merger';

export type BoundarySide = keyof Bounds;
export const BOUNDARY_SIDES = ['lower', 'upper'] as const;
export const OPPOSITE_SIDE = { lower: 'upper', upper: 'lower' } as const;
/** The direction that leads away from the continuation region on each side. */
export const OUTWARD_SIGN = { lower: -1, upper: 1 } as const;

/** In standard deviations of z with no stopping, and in counts: paths beyond this have a probability below 1e-22. */
const TRUNCATION = { deviations: 10, counts: 25 };
/** Relative error allowed for a merged stage's spending: twice the largest measured. */
const MERGE_ERROR = 0.015;
/** Covers the quadrature error, so that spending all of an error target never exceeds it. */
const SAFETY_FACTOR = 1 - 2e-9;
/** In standard deviations of a step. */
const LIMIT_TOLERANCE = 1e-10;

/** The error targets of a run. Here H1 is the hypothesis under which X grows faster. */
export interface ErrorConstraints {
  model: Model;
  /** The maximum probability of stopping wrongly on each side. */
  errorTargets: Bounds;
  /** The side whose wrong stops are the false alarms. */
  falseAlarmSide: BoundarySide;
  /** H0, H1, and any other parameter values at which the mean time matters. */
  thetas: readonly number[];
}

/** The continuing paths under one parameter value. */
interface ThetaState {
  theta: number;
  density: ContinuationDensity;
  /** Of z with no stopping. */
  mean: number;
  variance: number;
  /** Up to the last stage passed. */
  meanTime: number;
}

/** The continuation density of z, and the error spent so far. Its mesh is prepared for a next step of about `step`. */
export class ErrorSpendingState {
  stageCount = 0;
  time = 0;
  /** The probability of having stopped wrongly on each side. */
  spent: Bounds = { lower: 0, upper: 0 };
  byTheta: ThetaState[];
  private uncertainty: Bounds = { lower: 0, upper: 0 };
  /** The log likelihood ratio of H1 to H0 is `tilt · z` less this. */
  private cumulant = 0;

  constructor(
    readonly constraints: ErrorConstraints,
    public step: Step,
  ) {
    const { grid } = constraints.model;
    const initial = { mean: 0, variance: 0, meanTime: 0 };
    this.byTheta = constraints.thetas.map((theta) => ({ theta, density: new ContinuationDensity(grid), ...initial }));
  }

  clone(): ErrorSpendingState {
    const byTheta = this.byTheta.map((entry) => {
      const { mesh, total } = entry.density;
      const density = new ContinuationDensity(this.constraints.model.grid);
      const arrays = { nodes: mesh.nodes.slice(), weights: mesh.weights.slice(), masses: mesh.masses.slice() };
      return { ...entry, density: Object.assign(density, { total, mesh: Object.assign(new Mesh(), mesh, arrays) }) };
    });
    const copy: ErrorSpendingState = Object.create(ErrorSpendingState.prototype);
    return Object.assign(copy, this, { byTheta, spent: { ...this.spent }, uncertainty: { ...this.uncertainty } });
  }

  get isExact(): boolean {
    return this.uncertainty.lower + this.uncertainty.upper < 1e-9 * (this.spent.lower + this.spent.upper);
  }

  /** Returns the unspent error probability of `side`. */
  getUnspent(side: BoundarySide): number {
    return Math.max(SAFETY_FACTOR * this.constraints.errorTargets[side] - this.spent[side] - this.uncertainty[side], 0);
  }

  /** Returns the continuation probability under the hypothesis for which stopping on `side` is wrong. */
  getContinuation(side: BoundarySide): number {
    return this.getThetaState(side).density.total;
  }

  /** The sum of the continuation probabilities under H0 and H1, divided by the smaller error target. */
  get relativeContinuation(): number {
    const { lower, upper } = this.constraints.errorTargets;
    return (this.getContinuation('lower') + this.getContinuation('upper')) / Math.min(lower, upper);
  }

  /** Returns the probability of stopping at `limit` after `step`: wrongly, unless `errorSide` is the other side. */
  getExitProbability(side: BoundarySide, limit: number, errorSide = side, step = this.step): number {
    if (!Number.isFinite(limit)) return 0;
    const { density, theta } = this.getThetaState(errorSide);
    const increment = getIncrement(this.constraints.model, theta, step);
    if (side === 'upper') return density.getUpperExitProbability(limit, increment);
    return density.getLowerExitProbability(limit, increment);
  }

  /** Returns the first limit, outward from `from`, at which `getSlack` is at least 0. */
  findLimit(side: BoundarySide, from: number, getSlack: (limit: number) => number, step = this.step): number {
    if (getSlack(from) >= 0) return from;
    const { model } = this.constraints;
    const { sd } = getIncrement(model, this.byTheta[0].theta, step);
    const [sign, stride] = [OUTWARD_SIGN[side], model.isDiscrete ? Math.ceil(sd) || 1 : sd];
    const tolerance = model.isDiscrete ? 'integer' : LIMIT_TOLERANCE * sd;
    const start = sign * from;
    return sign * bracketAndFindRoot((at) => getSlack(sign * at), start + stride, stride, start, Infinity, tolerance);
  }

  /** Returns `limit`, moved outward if it would spend more than `unspent`. */
  constrainLimit(side: BoundarySide, limit: number, step = this.step, unspent = this.getUnspent(side)): number {
    const getSlack = (candidate: number): number => unspent - this.getExitProbability(side, candidate, side, step);
    return this.findLimit(side, limit, getSlack, step);
  }

  /**
   * Returns the limits of a final look after `step`. It spends all the remaining false alarm probability, but does not
   * decide H1 on data that favor H0 unless that is needed to keep the miss probability within `misses`.
   */
  computeFinalLimits(
    step = this.step,
    misses = this.getUnspent(OPPOSITE_SIDE[this.constraints.falseAlarmSide]),
  ): Bounds {
    const { model, falseAlarmSide } = this.constraints;
    const { h0, h1 } = model.hypotheses;
    const neutralZ = (this.cumulant + model.getCumulant(h1, h0, step)) / model.getTilt(h1, h0);
    const [other, gap] = [OPPOSITE_SIDE[falseAlarmSide], OUTWARD_SIGN[falseAlarmSide] * model.grid.spacing];
    const sign = OUTWARD_SIGN[falseAlarmSide];
    const neutralLimit = model.isDiscrete ? sign * Math.ceil(sign * neutralZ) : neutralZ;
    const missLimit = this.constrainLimit(other, neutralLimit - gap, step, misses);
    const alarm = this.constrainLimit(falseAlarmSide, missLimit + gap, step);
    return falseAlarmSide === 'upper' ? { lower: alarm - gap, upper: alarm } : { lower: alarm, upper: alarm - gap };
  }

  /** Advances through a stage, and prepares for the step `next`. */
  advance({ time, step, limits, isExact }: MonitorStage, next: Step): void {
    const { model } = this.constraints;
    for (const side of BOUNDARY_SIDES) {
      const spending = this.getExitProbability(side, limits[side], side, step);
      this.spent[side] += spending;
      if (!isExact) this.uncertainty[side] += MERGE_ERROR * spending;
    }
    for (const entry of this.byTheta) {
      const increment = getIncrement(model, entry.theta, step);
      entry.meanTime += entry.density.total * (time - this.time);
      const truncated = this.truncateLimits(entry, limits, increment);
      entry.density.advance(increment, truncated, getIncrement(model, entry.theta, next));
    }
    this.cumulant += model.getCumulant(model.hypotheses.h1, model.hypotheses.h0, step);
    [this.time, this.step] = [time, next];
    this.stageCount++;
  }

  getThetaState(side: BoundarySide): ThetaState {
    return this.byTheta[side === 'upper' ? 0 : 1];
  }

  private truncateLimits(entry: ThetaState, { lower, upper }: Bounds, { mean, sd }: Increment): Bounds {
    const { isDiscrete } = this.constraints.model;
    entry.mean += mean;
    entry.variance += sd ** 2;
    const radius = TRUNCATION.deviations * Math.sqrt(entry.variance) + (isDiscrete ? TRUNCATION.counts : 0);
    const [min, max] = [entry.mean - radius, entry.mean + radius];
    if (isDiscrete) return { lower: Math.max(lower, Math.floor(min)), upper: Math.min(upper, Math.ceil(max)) };
    return { lower: Math.max(lower, min), upper: Math.min(upper, max) };
  }
}
