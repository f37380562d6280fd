import { getModelOptions, TIME_TOLERANCE, type BatchResult, type Dispersion } from '../../core/index';
import type { DataRun } from '../../data/data-run';
import { formatNumber, formatPercent } from '../../numerics/format';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import { createTerminology } from '../../present/terminology';
import { createFix, type Diagnostic, type Fix, type Span } from '../../spec/diagnostic';
import type { Spec, SpecDocument } from '../../spec/spec';
import { formatLiteral } from '../../spec/format';
import { createNote, createWarning } from './constructors';

export interface RunContext {
  document: SpecDocument;
  spec: Spec;
  run: DataRun;
  /** Returns the span of `key` or, if it is absent, of the key that names the data column. */
  getSpan(key: string): Span;
}

/**
 * Largest ratio of error probability to target that is not reported: below `exact` the two print identically, and
 * `approximate` allows for the 0.5% error of merged looks.
 */
const MAX_ERROR_RATIO = { exact: 1.0001, approximate: 1.005 };

/** Checks that the data were collected as designed and fit the model. */
export function* checkMonitoring(context: RunContext): Generator<Diagnostic> {
  const { run, getSpan } = context;
  const { batches, dispersion } = run.result;
  if (dispersion) yield createOverdispersionWarning(context, dispersion);
  if (batches) yield* checkErrorTargets(context, batches);
  if (batches && run.limits !== null && !run.endedEarly) yield createOffScheduleNote(context, batches);
  if (run.plan.controlPolicy) yield* checkControlledRun(context);
  else if (run.offDesign) {
    const message = `The data were taken at another intensity than the design's. Each row is weighed by its own, and the errors allow for that as long as it was not chosen from the data.`;
    yield createNote('other-intensity', getSpan('data.intensity'), message);
  }
}

/** Checks a run of a plan that has a control policy. */
function* checkControlledRun({ document, run, getSpan }: RunContext): Generator<Diagnostic> {
  if (run.offDesign) {
    const message = `The rows did not keep to the plan's intensities. The verdict weighs each row by its own, but the plan's errors and times do not hold for them.`;
    yield createWarning('other-intensity', getSpan('data.intensity'), message);
  }
  if (!document.hasKey('data.intensity')) {
    const message = `Each row is taken to have had the intensity that the plan's table gives for it. At any other the verdict is wrong: name the column of real intensities in data.intensity.`;
    yield createWarning('assumed-intensity', getSpan('data.file'), message);
  }
  if (run.limits !== null && run.result.batches === null && !run.offDesign) {
    const message = `These rows are too many to work out the errors of following the plan on them. The plan's own hold only roughly.`;
    yield createWarning('batched-data', getSpan('data.exposure'), message);
  }
}

function createOverdispersionWarning({ document, spec, getSpan }: RunContext, dispersion: Dispersion): Diagnostic {
  const effect = `The stated errors do not hold: the chance of a false alarm is then roughly ${formatPercent(dispersion.falseAlarm, 2)}.`;
  const excess = `${formatNumber(dispersion.ratio, 2)} times the variance that the model allows`;
  const { noise } = getModelOptions(spec.problem);
  if (noise === null) {
    const suggestion = 'Count each burst as one event, or treat the counts as a signal with their own noise.';
    const message = `The counts have ${excess}, as when events come in bursts or the level shifts. ${effect} ${suggestion}`;
    return createWarning('overdispersed', getSpan(`data.${spec.data?.kind}`), message);
  }
  const observedNoise = noise * Math.sqrt(dispersion.ratio);
  const message = `The rows show a noise of about ${formatNumber(observedNoise, 2)}, not ${formatNumber(noise)}: ${excess}. ${effect}`;
  const edit = document.setValue('noise', formatLiteral(roundToSignificantDigits(observedNoise, 2)));
  const fix = createFix(`Set noise to ${formatNumber(observedNoise, 2)}`, edit);
  return createWarning('overdispersed', getSpan('noise'), message, [fix]);
}

function* checkErrorTargets({ run, getSpan }: RunContext, { h0, h1, approximate }: BatchResult): Generator<Diagnostic> {
  const { errorTargets, endedEarly } = run;
  const maxRatio = MAX_ERROR_RATIO[approximate ? 'approximate' : 'exact'];
  const formatComparison = (actual: number, target: number): string =>
    `${formatPercent(actual)}, above the ${formatPercent(target)} that was planned`;
  if (h1.errorProbability > maxRatio * errorTargets.h1) {
    const message = `${endedEarly ? 'Ended here' : 'On these rows'}, the test has a miss chance of ${formatComparison(h1.errorProbability, errorTargets.h1)}. Its false alarms are kept within the plan.`;
    yield createWarning('miss-above-promise', getSpan(endedEarly ? 'data.final' : 'data.exposure'), message);
  }
  if (h0.errorProbability > maxRatio * errorTargets.h0) {
    const message = `With no coin tossed, the test has a false alarm chance of ${formatComparison(h0.errorProbability, errorTargets.h0)}. Lengthen the deadline.`;
    yield createWarning('false-alarm-above-promise', getSpan('data.file'), message);
  }
}

function createOffScheduleNote(context: RunContext, { length, equalLengths, h0, h1 }: BatchResult): Diagnostic {
  const { schedule } = context.spec.problem;
  const durationText = `${createTerminology(context.spec).formatDuration(length)}${equalLengths ? '' : ' on average'}`;
  const prefix =
    schedule.kind === 'continuous'
      ? `The design assumes continuous watching, but the data come in rows of ${durationText}.`
      : `The rows, of ${durationText}, are not the looks that were planned.`;
  const boundaryText = schedule.deadline === null ? '' : ' The limits are worked out for the looks that happen.';
  const errorsText = `${formatPercent(h0.errorProbability)} false alarms and ${formatPercent(h1.errorProbability)} misses`;
  const message = `${prefix}${boundaryText} On such rows the test has ${errorsText}.`;
  const matchesSchedule = schedule.kind === 'periodic' && schedule.every === length;
  const canFix = equalLengths && schedule.kind !== 'listed' && !matchesSchedule;
  const fixes = canFix ? buildLookIntervalFixes(context, length) : [];
  return createNote('batched-data', context.getSpan('data.exposure'), message, fixes);
}

/**
 * Returns a fix that sets `look_every` to `interval` and rounds the deadline down to a look (at least the first).
 * Returns none unless the loss is zero-one, the only one that supports looks.
 */
function buildLookIntervalFixes({ document, spec: { problem } }: RunContext, interval: number): Fix[] {
  if (getModelOptions(problem).loss !== 'zero-one') return [];
  const title = `Design for a look every ${formatLiteral(interval)}`;
  const edits = [document.setValue('look_every', formatLiteral(interval))];
  if (problem.schedule.deadline === null) return [{ title, edits }];
  const lookCount = Math.max(Math.floor((problem.schedule.deadline / interval) * (1 + TIME_TOLERANCE)), 1);
  const deadline = lookCount * interval;
  if (Math.abs(deadline - problem.schedule.deadline) <= TIME_TOLERANCE * deadline) return [{ title, edits }];
  edits.push(document.setValue('deadline', formatLiteral(deadline)));
  return [{ title: `${title}, with the deadline at ${formatLiteral(deadline)}`, edits }];
}
