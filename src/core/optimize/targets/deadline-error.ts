import { formatNumber } from '../../../numerics/format';
import { UnsolvableProblemError } from '../../errors';
import { roundLookTime, type Schedule } from '../../plan/schedule';

/** Added to the minimum deadline, in looks or in units of its fourth significant digit. */
const DEADLINE_OFFSETS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 50, 100];

/** Returns deadlines from `minDeadline` on that a user could type: multiples of the look interval, or four digits. */
export function listRoundDeadlines(minDeadline: number, schedule: Schedule): number[] {
  const unit = schedule.kind === 'periodic' ? schedule.every : 10 ** (Math.floor(Math.log10(minDeadline)) - 3);
  const minUnits = Math.ceil((minDeadline / unit) * (1 - 1e-12));
  return DEADLINE_OFFSETS.map((offset) => roundLookTime((minUnits + offset) * unit));
}

/**
 * Returns the error for a deadline that is too short. Below `minDeadline` infeasibility is proved; above it the search
 * has only failed, and the message says so.
 */
export function createDeadlineError(
  schedule: Schedule,
  minDeadline: number,
  findFeasibleDeadline: () => number | undefined,
): UnsolvableProblemError {
  const deadline = schedule.deadline as number;
  const prefix = deadline < minDeadline ? 'These targets cannot be met' : 'No plan was found that meets these targets';
  const [deadlinePhrase, key] =
    schedule.kind === 'listed' ? ['by a last look at', 'looks'] : ['by a deadline of', 'deadline'];
  const opening = `${prefix} ${deadlinePhrase} ${formatNumber(deadline, 12)}.`;
  const createError = (suffix: string, feasibleDeadline?: number): UnsolvableProblemError =>
    new UnsolvableProblemError('deadline-too-short', `${opening} ${suffix}`, key, feasibleDeadline);
  const [shortest] = listRoundDeadlines(minDeadline, schedule);
  const minimumSentence = deadline < minDeadline ? `They need at least ${formatNumber(shortest, 12)}. ` : '';
  if (schedule.kind === 'listed') return createError(`${minimumSentence}Add a later look, or loosen a target.`);
  try {
    const feasibleDeadline = findFeasibleDeadline();
    if (feasibleDeadline === undefined)
      return createError(`${minimumSentence}Lengthen the deadline, or loosen a target.`);
    const formatted = formatNumber(feasibleDeadline, 12);
    const suggestion =
      feasibleDeadline === shortest
        ? `The shortest deadline that allows them is ${formatted}.`
        : `A deadline of ${formatted} allows them.`;
    return createError(`${suggestion} Lengthen the deadline, or loosen a target.`, feasibleDeadline);
  } catch (error) {
    if (!(error instanceof UnsolvableProblemError)) throw error;
    return createError(`${minimumSentence}A longer one cannot be solved either. ${error.message}`);
  }
}
