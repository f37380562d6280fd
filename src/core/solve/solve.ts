import { createPrecisionError } from '../errors';
import type { Design } from '../optimize/design';
import { type DesignGoal, isScheduled, type Problem } from '../optimize/problem';
import { computeOpenEndedRisk } from '../optimize/scheduled-design';
import { type FamilySolution, getModelFamily } from './model-families';

export type Regime = 'sequential' | 'decide-now' | 'free' | 'unbounded';

export interface Solution extends FamilySolution {
  problem: Problem;
  regime: Regime;
  /** With a deadline or looks: the least risk, at the same prior and costs, of a test that has neither. */
  openEndedRisk: number | null;
}

/** Returns the optimal test of `problem`. Throws an `UnsolvableProblemError` if none can be computed. */
export function solveProblem(problem: Problem): Solution {
  const family = getModelFamily(problem);
  const { design, control, computeFixedSampleTest } = family.solve(problem);
  if (!design) {
    const regime = control?.negativeCostAt === null ? 'free' : 'unbounded';
    return { problem, regime, design, control, computeFixedSampleTest, openEndedRisk: null };
  }
  const { h0, h1 } = design.performance;
  if (!Number.isFinite(design.risk + h0.risk + h1.risk)) throw createPrecisionError();
  const designOpenEnded = (goal: DesignGoal): Design | null => family.designOpenEnded(problem, goal);
  const openEndedRisk = isScheduled(problem) ? computeOpenEndedRisk(problem, design, designOpenEnded) : null;
  const regime = design.plan ? 'sequential' : 'decide-now';
  return { problem, regime, design, control, computeFixedSampleTest, openEndedRisk };
}
