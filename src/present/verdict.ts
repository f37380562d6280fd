import type { DesignGoal, MonitoredRun, RunResult } from '../core/index';
import type { DataRun } from '../data/data-run';
import { formatPercent } from '../numerics/format';
import { describeNextIntensity } from './control/index';
import { describeEstimate } from './estimate';
import { formatAmount, formatGrouped, HYPOTHESIS_NAMES } from './text-format';
import type { SolvedSpec } from './solved-spec';
import { type Terminology, createTerminology } from './terminology';

/** Returns the verdict with its context. It must be self-contained, since a hover shows nothing else of a run. */
export function describeVerdict(run: DataRun, { spec, solution }: SolvedSpec): string {
  const terms = createTerminology(spec, run.plan);
  const { verdict, timeToGo, endAssumed, nextIntensity } = run.result;
  const isContinuing = verdict === 'continue';
  const stopPhrase = run.endedEarly ? 'The test was ended at' : 'The test stopped at';
  const sentences = [
    `Verdict: ${formatRunVerdict(run.result, terms)}.`,
    `${isContinuing ? 'No limit has been reached by' : stopPhrase} ${describeFinalState(run, terms)}.`,
    describeClockTime(run, terms),
    describeEstimate(run.result, spec),
    shouldReportPosterior(spec.problem) && describePosterior(run),
    describeNextIntensity(solution, nextIntensity),
    timeToGo !== null &&
      `On average the test needs another ${terms.formatDuration(timeToGo, 3)}${terms.formatClockTime(timeToGo)}${run.file.units === null ? '' : ' on test'}.`,
    isContinuing && endAssumed && 'Watching is taken to have ended at the last event.',
  ];
  return sentences.filter(Boolean).join(' ');
}

export function formatRunVerdict({ verdict, decision }: RunResult, terms: Terminology): string {
  if (verdict === 'continue') return verdict;
  if (decision === null || decision === Number(verdict === 'h1')) return terms.formatAction(verdict);
  return `${terms.formatDecision(decision)}, on the side of ${terms.formatVerdict(verdict)}`;
}

/** Returns whether the spec gives costs or a prior. With error targets alone, the prior of 0.5 is only a default. */
function shouldReportPosterior({ targets, prior }: DesignGoal): boolean {
  return targets === null || prior.lower !== 0.5;
}

/** Reports H0's probability if H1's would round to 100%. */
function describePosterior({ posterior }: MonitoredRun): string {
  const side = posterior.h1 > 0.999 ? 'h0' : 'h1';
  return `The probability of ${HYPOTHESIS_NAMES[side]} is ${formatPercent(posterior[side])}.`;
}

/** For example, "4,392 hours with 1 failure (after row 2 of the file)". */
function describeFinalState({ result: { time, observed, row }, endsAtRow, file }: DataRun, terms: Terminology): string {
  const observation = terms.eventNoun
    ? formatAmount(observed, terms.eventNoun).replace(/^0 /, 'no ') + (terms.model.eventQualifier ?? '')
    : `${terms.model.statistic} at ${formatGrouped(observed)}`;
  const rowNote = row === null ? '' : ` (${endsAtRow ? 'at' : 'after'} row ${row} of the file)`;
  return `${terms.formatDuration(time)}${file.units === null ? '' : ' of total time on test'} with ${observation}${rowNote}`;
}

/** Returns the date and, with several units on test, the elapsed clock time of the run's final state. */
function describeClockTime({ file: { units, clockTime, date } }: DataRun, terms: Terminology): string | null {
  if (units === null || clockTime === null) return date && `That was on ${date}.`;
  return `With ${formatAmount(units, 'units')} on test, that was ${terms.formatDuration(clockTime)} after the start${date ? `, on ${date}` : ''}.`;
}
