import { buildEventTable, getHorizon, buildLimitTable } from '../core/index';
import type { SolvedSpec } from './solved-spec';

/** Returns the sentences to append to the rule where the data were monitored with a different plan or boundary. */
export function describeDeviations({ run, solution }: SolvedSpec): string[] {
  return [
    run &&
      solution.design?.randomization &&
      'The design would first draw lots, which a run never does, so this rule stands in for it.',
    run?.limits && 'These data are judged by limits that were worked out for their own looks.',
  ].filter((sentence) => typeof sentence === 'string');
}

/** Returns `solved` with a randomized design's plan and tables replaced by those that were applied to the data. */
export function withAppliedPlan(solved: SolvedSpec): SolvedSpec {
  const { run, solution, results } = solved;
  if (!run || !solution.design?.randomization) return solved;
  const { plan } = run;
  const { boundaries: limitRows, eventPlan: eventRows } = results;
  const boundaries = limitRows && buildLimitTable(plan, limitRows[limitRows.length - 1].time);
  const eventPlan = eventRows && buildEventTable(plan, plan.schedule.deadline ?? getHorizon(plan));
  const design = { ...solution.design, plan, randomization: null };
  return { ...solved, solution: { ...solution, design }, results: { ...results, boundaries, eventPlan } };
}
