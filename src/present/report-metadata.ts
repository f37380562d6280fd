import { HYPOTHESES } from '../core/index';
import { formatPercent } from '../numerics/format';
import { capitalize, HYPOTHESIS_NAMES } from './text-format';
import type { Report } from './render/report';
import type { SolvedSpec } from './solved-spec';
import { createTerminology } from './terminology';

/** Returns the name-value pairs of a report's first page: hypotheses, error targets, data file and dates. */
export function buildReportMetadata({ spec, run }: SolvedSpec, today: string): Report['metadata'] {
  const terms = createTerminology(spec);
  const { targets } = spec.problem;
  const [h0, h1] = HYPOTHESES.map((side) => `${terms.formatHypothesis(side)} (${HYPOTHESIS_NAMES[side]})`);
  const entries: [string, string | null][] = [
    ['What is tested', `${capitalize(h0)} against ${h1}`],
    [
      'Targets',
      targets &&
        `False alarms (${terms.formatVerdict('h1')} when H0 holds) at most ${formatPercent(targets.falseAlarm, 6)}, and misses (${terms.formatVerdict('h0')} when H1 holds) at most ${formatPercent(targets.miss, 6)}`,
    ],
    ['Data file', run && run.file.name],
    ['Its SHA-256', run && run.file.computeSha256()],
    [run?.result.verdict === 'continue' ? 'Data up to' : 'Date of the verdict', run && run.file.date],
    ['Date of this report', today],
  ];
  return entries.filter((entry): entry is [string, string] => entry[1] !== null);
}
