import { createLooks, computeMatchingSampleSize, computeWorstCase, type Schedule } from '../../core/index';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import { createTerminology } from '../../present/terminology';
import { createFix, type Fix } from '../../spec/diagnostic';
import { formatLiteral } from '../../spec/format';
import { createNote } from './constructors';
import type { DiagnosticContext, SolutionCheck } from './helpers';

/** Ratio of the suggested deadline to the fixed-sample length. A later one shortens the worst case by under 1%. */
const DEADLINE_FACTOR = 1.5;

export const checkSlowerThanFixed: SolutionCheck = (context) => {
  const { document, spec, solution } = context;
  const { problem, design } = solution;
  const { schedule, stopEarly, fastestAt, targets } = problem;
  const isSingleLook = schedule.kind !== 'continuous' && createLooks(schedule).count === 1;
  if (!design || isSingleLook || stopEarly !== 'both' || fastestAt === 'worst') return null;
  if (document.hasKey('control') || (!targets && document.hasKey('loss'))) return null;
  const [worst, fixedLength] = [computeWorstCase(design), computeMatchingSampleSize(design)];
  if (!worst || fixedLength === null || !(worst.meanTime > fixedLength)) return null;
  const terminology = createTerminology(spec);
  const thetaText = `${terminology.parameter} is ${terminology.formatSpecValue(terminology.toSpecScale(worst.truth), 3)}`;
  const missing = [schedule.deadline === null && 'a deadline', !targets && 'targets in place of costs'].filter(Boolean);
  const message =
    `If the true ${thetaText}, this test takes ${terminology.formatDuration(worst.meanTime)} on average, more than the ${terminology.formatDuration(fixedLength)} of a test of fixed ${terminology.sampleSize.sizeNoun}. ` +
    `${missing.length > 0 ? `With ${missing.join(' and ')}, ` : ''}fastest_at: worst shortens that worst case.`;
  const fixes = targets ? [buildWorstCaseFix(context, fixedLength)] : [];
  return createNote('slower-than-fixed', document.getSpan('fastest_at', 'targets', 'costs'), message, fixes);
};

function buildWorstCaseFix({ document, solution: { problem } }: DiagnosticContext, fixedLength: number): Fix {
  const title = 'Make the test fastest in its worst case';
  const objectiveEdit = document.setValue('fastest_at', 'worst');
  if (problem.schedule.deadline !== null) return createFix(title, objectiveEdit);
  const deadline = formatLiteral(roundDeadline(DEADLINE_FACTOR * fixedLength, problem.schedule));
  return createFix(`${title}, with a deadline of ${deadline}`, document.setValue('deadline', deadline), objectiveEdit);
}

/** Rounds `time` to two significant digits and, on a periodic schedule, up to a look (at least the second). */
function roundDeadline(time: number, schedule: Schedule): number {
  const rounded = roundToSignificantDigits(time, 2);
  return schedule.kind === 'periodic' ? Math.max(Math.ceil(rounded / schedule.every), 2) * schedule.every : rounded;
}
