import type { Bounds } from '../model/bounds';
import type { Model, PerHypothesis } from '../model/model';
import type { PlanEvaluator } from './characteristics';
import type { Looks } from './schedule';

/** How a plan chooses the intensity of a signal from the time and the log likelihood ratio `llr`. */
export interface ControlPolicy {
  /** The model of the observed signal, at the initial intensity. */
  signalModel: Model;
  /** Returns the intensity in the printed table. With looks, `llr` is that at the last look up to `time`. */
  getIntensity(time: number, llr: number): number;
  /** Returns the intensity before it is rounded for the table. */
  getOptimalIntensity(time: number, llr: number): number;
  /** Returns the change of `llr` when the signal moves by `amount` in a time `length` at `intensity`. */
  computeLlrIncrement(amount: number, length: number, intensity: number): number;
  /** The greatest |u| that the policy uses. */
  maxIntensity: number;
  /** Returns the policy in rows that are few and round enough to print. */
  getTable(): IntensityTable;
  /** Evaluates the table if it is consulted only at `looks`, with these limits. The last limits must meet. */
  evaluateAtLooks(looks: Looks, limits: readonly Bounds[]): PlanEvaluator;
  createFalseAlarmCounter(): FalseAlarmCounter;
}

/**
 * Returns the cumulative false alarm probability over `pastLooks` and one more look at `time` with the limit `upper`.
 * Each call must extend the looks of the previous call.
 */
export type FalseAlarmCounter = (
  pastLooks: readonly { time: number; limits: Bounds }[],
  time: number,
  upper: number,
) => number;

/** From `time` on: `u[0]` while the log likelihood ratio is below `cuts[0]`, `u[1]` from there, and so on. */
export interface IntensityRow {
  time: number;
  cuts: number[];
  u: number[];
}

export interface IntensityTable {
  rows: IntensityRow[];
  /** The error probability under each hypothesis when these rows are followed. */
  errors: PerHypothesis;
  /** True if those errors and the mean times are within 0.2% of the plan's own. */
  isAccurate: boolean;
}
