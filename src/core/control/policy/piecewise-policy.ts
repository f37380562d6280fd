import { findPartitionPoint } from '../../../numerics/binary-search';
import type { Bounds } from '../../model/bounds';
import type { OperatingCharacteristics, StoppingTimeDistribution } from '../../plan/characteristics';

/** An admissible intensity, with its information and cost per unit of time. */
export interface ControlLevel {
  u: number;
  /** k²: the variance of the log odds. */
  information: number;
  /** φ(u) + c */
  cost: number;
}

/** A step function of the log likelihood ratio: `levels[i]` applies from `cutpoints[i - 1]` up to `cutpoints[i]`. */
export interface ControlBands {
  cutpoints: readonly number[];
  levels: readonly ControlLevel[];
}

/** The limits at one time, and the bands that apply from then until the next stage. */
export interface PolicyStage extends Bounds, ControlBands {}

/**
 * A stopping and control policy in terms of the log likelihood ratio. `times` runs from 0 to the deadline, where the
 * limits meet. In continuous time, the limits are linear between `times`. With looks, `times` are the look times, and
 * with no deadline the stage of the first look applies at all later ones.
 */
export interface PiecewisePolicy {
  times: readonly number[];
  stages: readonly PolicyStage[];
}

export interface CharacteristicsWithCost extends OperatingCharacteristics {
  /** Mean total cost of control and time until the test stops. */
  meanCost: number;
}

/** Evaluates a policy at any parameter value. */
export interface PolicyEvaluator {
  computeCharacteristics(theta: number): CharacteristicsWithCost;
  getDistribution(theta: number): StoppingTimeDistribution;
}

export const TERMINAL_STAGE: PolicyStage = { lower: 0, upper: 0, cutpoints: [], levels: [] };

export function getLevel({ cutpoints, levels }: ControlBands, llr: number): ControlLevel {
  return levels[findPartitionPoint(cutpoints, (cutpoint) => cutpoint <= llr)];
}

/** Returns the index of the stage that applies at `time`: never the terminal stage, which has no bands. */
export function getStageIndex({ times, stages }: PiecewisePolicy, time: number): number {
  const index = findPartitionPoint(times, (from) => from <= time * (1 + 1e-9)) - 1;
  return Math.max(stages[index]?.levels.length === 0 ? index - 1 : index, 0);
}

/** Converts `stages` from centered log odds to log likelihood ratios from `start`. Repeats remain one object. */
export function shiftStages(start: number, stages: readonly PolicyStage[]): PolicyStage[] {
  const shifted: PolicyStage[] = [];
  stages.forEach(({ lower, upper, cutpoints, levels }, index) => {
    if (stages[index] === stages[index - 1]) shifted[index] = shifted[index - 1];
    else
      shifted[index] = {
        lower: lower - start,
        upper: upper - start,
        cutpoints: cutpoints.map((y) => y - start),
        levels,
      };
  });
  return shifted;
}
