import type { TailProbabilities } from '../../numerics/poisson-tail';
import type { Random } from '../../numerics/random';
import type { Bounds } from './bounds';
import type { Grid, Increment } from './grid';

export const HYPOTHESES = ['h0', 'h1'] as const;
export type Hypothesis = (typeof HYPOTHESES)[number];
export type PerHypothesis<T = number> = Record<Hypothesis, T>;

/** The verdicts that may come before the deadline. */
export type StopEarly = Hypothesis | 'both';

export type ModelName = 'poisson' | 'wiener' | 'binomial' | 'two-rates';

/** The interval between two consecutive looks. An omitted field has the model's planned value. */
export interface Step {
  length: number;
  /** The new arm's share of the exposure. */
  share?: number;
  intensity?: number;
  /** If the share changed within the step: the subintervals of constant share, of which `share` is the mean. */
  parts?: readonly Step[];
}

/** The log likelihood ratio of H1 to H0 at time t is `perUnit · (X − slope · t)`. */
export interface LlrCoefficients {
  perUnit: number;
  slope: number;
}

/**
 * A statistic X with independent increments, from an exponential family with parameter `theta` (a rate, drift,
 * proportion or ratio). Recursions use a coordinate z of X on the model's grid. The log likelihood ratio of `theta` to
 * `reference` is `getTilt(theta, reference) · z`, minus the sum of `getCumulant` over the steps so far.
 */
export interface Model {
  readonly name: ModelName;
  readonly hypotheses: PerHypothesis;
  readonly thetaRange: Bounds;
  /** True where X is a count. */
  readonly isDiscrete: boolean;
  /** The planned intensity u, which is 1 except for a controlled signal. */
  readonly intensity: number;
  readonly llr: LlrCoefficients;
  /** The Bhattacharyya distance between the hypotheses per unit of time: the error exponent of a fixed-sample test. */
  readonly bhattacharyyaRate: number;
  readonly grid: Grid;
  /** False if time counts trials. */
  readonly hasContinuousTime: boolean;

  /** The mean and the variance of X per unit of time, at the `share` of `step` or else the planned one. */
  getMeanRate(theta: number, step?: Step): number;
  getVarianceRate(theta: number, step?: Step): number;
  /** Returns the greatest X possible at `time`: Infinity unless time counts trials. */
  getMaxCount(time: number): number;
  /** Returns the tail probabilities of X at `time` with no stopping. The cost does not grow with the mean. */
  computeTails(theta: number, time: number, x: number): TailProbabilities;
  /** Returns a function that samples the increment of X over `step`. */
  createSampler(theta: number, step: Step): (random: Random) => number;
  swapHypotheses(): Model;

  toGrid(x: number, time: number): number;
  fromGrid(z: number, time: number): number;
  createIncrement(theta: number, step: Step): Increment;
  /** Returns the difference of the natural parameters of `theta` and `reference`. */
  getTilt(theta: number, reference: number): number;
  /** Returns the parameter value whose tilt from `reference` is `tilt`: the inverse of `getTilt`. */
  applyTilt(reference: number, tilt: number): number;
  getCumulant(theta: number, reference: number, step: Step): number;
}

/** The side of a boundary on which X decides H1. */
export function getH1Side({ llr }: Model): 'above' | 'below' {
  return llr.perUnit > 0 ? 'above' : 'below';
}

/** Returns the parameter value halfway between the hypotheses in the natural parameter. */
export function getMidpointTheta(model: Model): number {
  const { h0, h1 } = model.hypotheses;
  return model.applyTilt(h0, model.getTilt(h1, h0) / 2);
}

/** Enough for the hypotheses and an objective's parameter values; a chart's many values would only fill memory. */
const MAX_CACHED_INCREMENTS = 12;
const incrementCache = new WeakMap<Step, { model: Model; byTheta: Map<number, Increment> }>();

/** Returns `model.createIncrement(theta, step)`, cached by step so that the passes of a search share its tables. */
export function getIncrement(model: Model, theta: number, step: Step): Increment {
  let cached = incrementCache.get(step);
  if (cached?.model !== model || cached.byTheta.size > MAX_CACHED_INCREMENTS)
    incrementCache.set(step, (cached = { model, byTheta: new Map() }));
  let increment = cached.byTheta.get(theta);
  if (!increment) cached.byTheta.set(theta, (increment = model.createIncrement(theta, step)));
  return increment;
}

/** Returns `model` with H1 on the upper side, which the recursions and solvers require. */
export function orientModel(model: Model): Model {
  return getH1Side(model) === 'above' ? model : model.swapHypotheses();
}
