import { isScheduled, type Problem, type MonitoredRun } from '../core/index';
import { formatList } from '../numerics/format';
import { listResultFields } from './fields';
import { describeOptimality } from './optimality';
import type { SolvedSpec } from './solved-spec';
import { citeSource } from './citations';
import { type Terminology, createTerminology } from './terminology';

/** Returns the paragraphs of a report's Method section. */
export function describeMethod({ spec, solution, results, run }: SolvedSpec): string[] {
  const { design } = solution;
  const { problem } = spec;
  const terms = createTerminology(spec);
  const oneSidedNote = `The errors are stated at the two hypotheses. At any ${terms.parameter} beyond either, the chance of the wrong verdict is smaller still.`;
  const searchNote = ` It was found by giving the two errors costs at which the best rule meets the targets, as in ${citeSource('optimality')}.`;
  return [
    `${terms.model.assumption} ${oneSidedNote}`,
    ...(design ? [describeOptimality(solution, design, terms) + (problem.targets ? searchNote : '')] : []),
    describeSolver(problem, terms),
    ...(run ? describeMonitoring(run) : []),
    ...describeAccuracy(results.approximate, terms),
  ];
}

function describeSolver(problem: Problem, { model }: Terminology): string {
  if (!isScheduled(problem) && model.openEndedMethod) return model.openEndedMethod;
  return `The limits come from backward induction, as in ${citeSource('induction')}. The errors and the length of the test come from carrying the distribution of the data forward between the limits, as in ${citeSource('recursion')}. Nothing is simulated.`;
}

function describeMonitoring({ limits, result }: MonitoredRun): string[] {
  return [
    limits &&
      `The limits at the real looks depend only on when those came, never on what they showed, and keep the false alarms within the plan: the idea of ${citeSource('spending')}. The errors "as run" are worked out for those limits.`,
    result.pValue !== null &&
      `The estimate, its confidence limits and the p-value order the outcomes by when and how the test stopped, as in ${citeSource('ordering')}, and use the limits that were run.`,
  ].filter((paragraph) => typeof paragraph === 'string');
}

function describeAccuracy(paths: readonly string[], terms: Terminology): string[] {
  if (paths.length === 0) return [];
  const fields = listResultFields(terms);
  const getFieldName = (path: string): string => {
    const label = fields.find((field) => field.path === path)?.label;
    if (label) return label.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
    if (path.startsWith('whatIf')) return 'the what-if table';
    return path.startsWith('run') ? 'the figures for the data' : 'the limits';
  };
  return [
    `These figures lack the usual nine digits. Most have four, and all are within 0.5%: ${formatList([...new Set(paths.map(getFieldName))])}.`,
  ];
}
