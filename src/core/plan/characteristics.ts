import type { Hypothesis, PerHypothesis } from '../model/model';

export interface OperatingCharacteristics {
  /** The probability of stopping on each hypothesis's side, each to full relative accuracy. */
  probability: PerHypothesis;
  meanTime: number;
}

export interface Atom {
  time: number;
  probability: number;
  side: Hypothesis;
}

/**
 * The distribution of the stopping time τ. With a `side`, a value is joint with stopping on that side, not conditional
 * on it: `cdf(t, side)` is P(τ ≤ t and that side).
 */
export interface StoppingTimeDistribution {
  /** True if the values are accurate to 1e-4 only. */
  approximate: boolean;
  cdf(time: number, side?: Hypothesis): number;
  /** The density of the absolutely continuous part. */
  density(time: number, side?: Hypothesis): number;
  /** The atoms up to and including `until`, in time order. Empty if an approximate distribution has too many. */
  atoms(until: number): Atom[];
  /** The least t at which `cdf(t, side)` reaches `level`: 0 for a level of 0, and Infinity if it never does. */
  quantile(level: number, side?: Hypothesis): number;
  /** E[exp(−rate · τ)], for a rate of at least 0. */
  laplace(rate: number, side?: Hypothesis): number;
}

/** The behavior of a plan at any parameter value `theta`. */
export interface PlanEvaluator {
  computeCharacteristics(theta: number): OperatingCharacteristics;
  getDistribution(theta: number): StoppingTimeDistribution;
}
