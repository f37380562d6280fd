import { getHypotheses, type Solution } from '../../core/index';
import type { DataRun } from '../../data/data-run';
import { formatAmount } from '../../present/text-format';
import { createFix, type Diagnostic, type Fix, type Span } from '../../spec/diagnostic';
import type { Spec, SpecDocument } from '../../spec/spec';
import { quoteText } from '../../spec/format';
import { formatList } from '../../numerics/format';
import { createError, createNote, createWarning } from './constructors';
import { checkMonitoring, type RunContext } from './monitor';

/** Yields an error for each key that a run needs explicitly: a verdict must not depend on defaults. */
export function* checkKeysRequiredForRun(document: SpecDocument, { problem, data }: Spec): Generator<Diagnostic> {
  if (!document.hasKey('targets') && !document.hasKey('costs')) {
    const message = 'To judge data, the spec needs targets or costs: they say how sure the verdict must be.';
    yield createError('missing-key', document.getSpan('data'), message, [
      buildAddKeyFix(document, 'targets', '{ false_alarm: 5%, miss: 10% }'),
      buildAddKeyFix(document, 'costs', '{ miss: 100, false_alarm: 100 }'),
    ]);
  }
  // In the standard form (costs, and a drift of 0 under H0), the signal is measured in units of its noise.
  const isStandardForm = problem.targets === null && getHypotheses(problem).h0 === 0;
  if (data?.measure === 'signal' && !document.hasKey('noise') && !isStandardForm) {
    const message = 'To judge data, the spec needs noise: the standard deviation of the signal over one unit of time.';
    yield createError('missing-key', document.getSpan('data'), message, [buildAddKeyFix(document, 'noise', '1')]);
  }
}

function buildAddKeyFix(document: SpecDocument, key: string, value: string): Fix {
  return createFix(`Add ${key}`, document.setValue(key, value));
}

export function createNoTestWarning(document: SpecDocument, { regime }: Solution): Diagnostic {
  const reason =
    regime === 'decide-now'
      ? 'the best rule decides without observing anything. Raise the costs of the errors, or lower that of time'
      : 'no test is optimal while observing costs nothing, or earns money. Bound the control, or raise its cost';
  return createWarning('no-test-to-run', document.getSpan('data'), `There is no test to run on the data: ${reason}.`);
}

/** Returns diagnostics for conditions that may invalidate the design's error probabilities. */
export function collectRunDiagnostics(document: SpecDocument, spec: Spec, run: DataRun): Diagnostic[] {
  const getSpan = (key: string): Span => document.getSpan(key, `data.${spec.data?.kind}`, 'data');
  const checks = [checkDefaultNoise, checkEventFilter, checkMonitoring, checkDataFile];
  return checks.flatMap((check) => [...check({ document, spec, run, getSpan })]);
}

function* checkDefaultNoise({ document, spec, getSpan }: RunContext): Generator<Diagnostic> {
  if (spec.data?.measure !== 'signal' || document.hasKey('noise')) return;
  const message = `With no noise given, the data are judged as if their standard deviation over one unit of time were 1.`;
  yield createWarning('standard-noise', getSpan('drift'), message, [buildAddKeyFix(document, 'noise', '1')]);
}

/** Notes that `data.event` matched no row: there may be no events, or the file may use another value for them. */
function* checkEventFilter({ spec, run: { result }, getSpan }: RunContext): Generator<Diagnostic> {
  const conditions = Object.entries(spec.data?.event ?? {}).map(
    ([name, values]) => `${formatList(values.map(quoteText), 'or')} in ${quoteText(name)}`,
  );
  if (conditions.length > 0 && result.observed === 0 && result.time > 0) {
    const message = `None of the rows that were judged has ${formatList(conditions, 'and')}, so none is an event.`;
    yield createNote('no-event-rows', getSpan('data.event'), message);
  }
}

/** Checks for ways in which the data file may have been misinterpreted. */
function* checkDataFile({ run, getSpan }: RunContext): Generator<Diagnostic> {
  if (run.result.verdict === 'continue' && run.result.rowsAfterEnd) {
    const message = `The file has ${formatAmount(run.result.rowsAfterEnd, 'rows')} after data.end, which the test has not counted. Move data.end to where watching has got to.`;
    yield createWarning('events-after-end', getSpan('data.end'), message);
  }
  if (run.emptyLineRow !== null) {
    const message = `Row ${run.emptyLineRow} is an empty line, and is passed over. If a value is missing there, every later time is too early.`;
    yield createWarning('empty-line', getSpan('data.file'), message);
  }
  if (run.reversedBy !== null) {
    const message = `The column "${run.reversedBy}" runs from newest to oldest, so the rows are taken from the bottom up.`;
    yield createNote('newest-first', getSpan('data.file'), message);
  }
  if (run.lastRowUnfinished) {
    const message = 'The last row has no line end. The file is no longer being written, so the row is taken as whole.';
    yield createNote('unfinished-row', getSpan('data.file'), message);
  }
  if (run.needsSecondRow) {
    const message = `It takes a second row, or data.start, to show how long the first row is. Until then it is left out.`;
    yield createNote('one-row', getSpan('data.clock'), message);
  }
}
