import { buildEventTable, getSideHypotheses, toPerHypothesis } from '../../core/index';
import type { Hypothesis, PerHypothesis, StoppingPlan } from '../../core/index';
import { MAX_DIGITS } from '../rounding';
import type { Terminology } from '../terminology';
import { formatGrouped, toSingular } from '../text-format';
import { roundEventTime } from './precision';

/** The event counts that a sentence lists to show the pattern. */
const COUNT_WORDS = ['no', 'one', 'two'];

/** Lists when the first counts reach the lower limit: "at 2,794 hours with no failure, 4,392 with one". */
export function describeLowerCrossings(plan: StoppingPlan, times: readonly number[], terms: Terminology): string {
  return times
    .slice(0, COUNT_WORDS.length)
    .map((time) => roundEventTime(plan, time))
    .map((time, count) =>
      count === 0
        ? `at ${terms.formatDuration(time, MAX_DIGITS)} with no ${toSingular(terms.eventNoun ?? '')}`
        : `${formatGrouped(time, MAX_DIGITS)} with ${COUNT_WORDS[count]}`,
    )
    .join(', ');
}

/** Returns the stopping condition of each verdict, for counts in continuous time with a deadline. */
export function describeEventConditions(
  plan: StoppingPlan,
  deadline: number,
  terms: Terminology,
): PerHypothesis<string> {
  const { lower, upper } = getSideHypotheses(plan);
  const rows = buildEventTable(plan, deadline) ?? [];
  const listCrossings = (side: Hypothesis): { events: number; time: number }[] =>
    rows.flatMap((row) => (row[side] === null ? [] : [{ events: row.events, time: row[side] }]));
  const getSuffix = (side: Hypothesis): string =>
    listCrossings(side).length > COUNT_WORDS.length ? ', and so on as in the plan' : '';
  const eventName = toSingular(terms.eventNoun ?? '');
  const upperPhrases = listCrossings(upper)
    .slice(0, COUNT_WORDS.length)
    .map(({ events, time }, index) => {
      const rounded = roundEventTime(plan, time);
      return index === 0
        ? `if ${eventName} ${events} comes by ${terms.formatDuration(rounded, MAX_DIGITS)}`
        : `${eventName} ${events} by ${formatGrouped(rounded, MAX_DIGITS)}`;
    });
  const lowerTimes = listCrossings(lower).map(({ time }) => time);
  const lowerCondition = describeLowerCrossings(plan, lowerTimes, terms) + getSuffix(lower);
  return toPerHypothesis(plan, lowerCondition, upperPhrases.join(', or ') + getSuffix(upper));
}
