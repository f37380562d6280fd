import { formatNumber } from '../../../numerics/format';
import { UnsolvableProblemError } from '../../errors';
import { estimateSupportSize } from '../../model/count-distribution';
import type { Model } from '../../model/model';
import type { ContinuousTargetSolver } from '../../optimize/targets/continuous-search';
import { createTooManyEventsError, type ProblemSize } from '../../optimize/work-limits';
import { createPoissonDeadlineSolver } from './deadline/bayes-solver';
import { solveDeadlineTargets } from './deadline/targets';

/** Bounds the expected number of events by the deadline. */
const MAX_EVENTS = 200_000;

export const POISSON_SOLVER: ContinuousTargetSolver = {
  createBayesSolver(model, problem, deadline) {
    checkCriterionRates(problem.criterion.fastestAt ?? [], deadline);
    return createPoissonDeadlineSolver(model, problem, deadline);
  },
  estimateWork,
  solveTargets: solveDeadlineTargets,
};

function checkCriterionRates(rates: readonly number[], deadline: number): void {
  if (rates.every((rate) => rate * deadline <= MAX_EVENTS)) return;
  const message = `At that rate more than ${formatNumber(MAX_EVENTS)} events are expected by the deadline, too many to plan count by count. Choose a lower one.`;
  throw new UnsolvableProblemError('plan-too-large', message, 'fastest_at');
}

function estimateWork({ hypotheses, llr }: Model, { width, span }: ProblemSize): number {
  const events = hypotheses.h1 * span;
  if (events > MAX_EVENTS) throw createTooManyEventsError('deadline', events, 'by the deadline');
  const counts = 1 + Math.min(width / llr.perUnit, estimateSupportSize(Math.sqrt(events)) / 2);
  return (1 + llr.slope * span) * (3000 + 3 * counts);
}
