import type { MonitoredRun } from '../core/index';
import { formatNumber, formatPercent } from '../numerics/format';
import { formatNoDesignHeadline } from './control/index';
import { formatAmount, capitalize, formatGrouped } from './text-format';
import type { SolvedSpec } from './solved-spec';
import { formatRunVerdict } from './verdict';
import { type Terminology, createTerminology } from './terminology';

/** Returns a one-line summary for a code lens. */
export function formatHeadline(solved: SolvedSpec): string {
  const { run, spec, diagnostics } = solved;
  const terms = createTerminology(spec);
  const warningCount = diagnostics.filter(({ severity }) => severity === 'warning').length;
  return [
    ...(run ? [formatVerdictPart(run, terms)] : []),
    ...(run && warningCount > 0 ? [`⚠ ${formatAmount(warningCount, 'warnings')}`] : []),
    ...formatDesignParts(solved, terms),
  ].join(' · ');
}

function formatVerdictPart({ result }: MonitoredRun, terms: Terminology): string {
  const { verdict, time } = result;
  return `Data: ${formatRunVerdict(result, terms)} ${verdict === 'continue' ? 'after' : 'at'} ${terms.formatDuration(time)}`;
}

function formatDesignParts({ solution, run }: SolvedSpec, terms: Terminology): string[] {
  const { problem, design } = solution;
  if (!design) return [formatNoDesignHeadline(solution)];
  const { plan, decision } = design;
  const risk = problem.targets ? [] : [`risk ${formatNumber(design.risk)}`];
  if (!plan)
    return [`${decision === null ? 'Decide by lot' : capitalize(terms.formatDecision(decision))} at once`, ...risk];
  const achieved = run?.result.batches;
  const { h0, h1 } = achieved ?? design.performance;
  const times = `${formatGrouped(h0.meanTime, 3)} (H0) or ${formatGrouped(h1.meanTime, 3)} (H1)`;
  return [
    `${achieved ? 'As run: false' : 'False'} alarms ${formatPercent(h0.errorProbability ?? 0)}`,
    `misses ${formatPercent(h1.errorProbability ?? 0)}`,
    `mean ${terms.sampleSize.noun} ${times}${terms.unit ? ` ${terms.unit}` : ''}`,
    ...(achieved ? [] : risk),
  ];
}
