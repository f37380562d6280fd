import { isScheduled } from '../core/index';
import { sanitizeLine } from './render/sanitize';
import { renderSummaryText, renderTableText } from './render/text';
import { buildRunNotes } from './run-notes';
import { describeSaving } from './sections/duration';
import { buildWhatIfTable } from './sections/operating-characteristics';
import type { SolvedSpec } from './solved-spec';
import { buildSummary } from './summarize';
import { describeVerdict } from './verdict';

/** Renders the summary and any what-if table. Includes the plan table only with a deadline, looks or error targets. */
export function renderSolutionText(solved: SolvedSpec): string {
  const { design, problem } = solved.solution;
  const summary = buildSummary(solved);
  const whatIf = buildWhatIfTable(solved);
  const extras = [
    ...(design ? describeSaving(solved, design).map(sanitizeLine) : []),
    ...(whatIf ? [renderTableText(whatIf)] : []),
  ];
  return renderSummaryText({ ...summary, plan: isScheduled(problem) || problem.targets ? summary.plan : null }, extras);
}

/** Renders the verdict on the data, with notes on the rows used. */
export function renderRunText(solved: SolvedSpec): string {
  const { run } = solved;
  return run ? [describeVerdict(run, solved), ...buildRunNotes(run)].map(sanitizeLine).join('\n') : '';
}
