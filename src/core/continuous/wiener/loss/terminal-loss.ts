import { logistic } from '../../../../numerics/special';
import type { PerHypothesis } from '../../../model/model';
import { computeZeroOneRegion } from '../../../optimize/wald-limits';

/** A decision d and its loss under each hypothesis, multiplied by the error costs. */
export interface TerminalAction extends PerHypothesis {
  decision: number;
}

/**
 * The log odds from `anchor − below` to `anchor + above`, and the action taken at each end. The ends are stored as
 * offsets so that a very narrow interval keeps its relative accuracy.
 */
export interface ContinuationInterval {
  anchor: number;
  below: number;
  above: number;
  lower: TerminalAction;
  upper: TerminalAction;
}

/** The loss incurred on stopping. */
export interface TerminalLoss {
  /** Returns the action with the minimum expected loss at these log odds of H1. */
  getBayesAction(logOdds: number): TerminalAction;
  /** Returns the continuation intervals in increasing order, when a unit of information k²t costs `M`. */
  findIntervals(M: number): ContinuationInterval[];
}

export function averageOverPrior({ h0, h1 }: PerHypothesis, logOdds: number): number {
  return logistic(-logOdds) * h0 + logistic(logOdds) * h1;
}

export function getLowerEnd({ anchor, below }: ContinuationInterval): number {
  return anchor - below;
}

export function getUpperEnd({ anchor, above }: ContinuationInterval): number {
  return anchor + above;
}

/** Returns the log odds at which two actions have equal expected loss. `lower` is better under H0, `upper` under H1. */
export function computeBreakEven(lower: TerminalAction, upper: TerminalAction): number {
  const miss = lower.h1 - upper.h1;
  const falseAlarm = upper.h0 - lower.h0;
  const excess = (falseAlarm - miss) / miss;
  return Math.abs(excess) < 0.5 ? Math.log1p(excess) : Math.log(falseAlarm) - Math.log(miss);
}

/** Returns the continuation interval between two actions: that of the zero-one loss with the differences as costs. */
export function computeTwoActionInterval(low: TerminalAction, high: TerminalAction, M: number): ContinuationInterval {
  const { lower, upper } = computeZeroOneRegion(low.h1 - high.h1, high.h0 - low.h0, M);
  return { anchor: computeBreakEven(low, high), below: -lower, above: upper, lower: low, upper: high };
}
