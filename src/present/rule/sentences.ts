import { getSideHypotheses, toPerHypothesis } from '../../core/index';
import type { Hypothesis, LinearBoundary, LookSchedule, PerHypothesis, StoppingPlan } from '../../core/index';
import { formatList } from '../../numerics/format';
import { formatAllDigits } from '../rounding';
import type { Terminology } from '../terminology';
import { capitalize, formatGrouped, toSingular } from '../text-format';
import { describeEventConditions, describeLowerCrossings } from './event-sentences';
import { getMaxStoppingTime } from './look-rows';
import { SCHEDULE_DIGITS } from './precision';
import { roundLines } from './rounded-lines';

const MAX_LOOKS_LISTED = 8;

interface RuleOptions {
  /** The decision d that is reported with each verdict. By default, 0 for H0 and 1 for H1. */
  decisions?: PerHypothesis;
  /** The only verdict that can come before the deadline. By default, both can. */
  stopEarly?: Hypothesis | 'both';
  /** See `roundLines`. */
  meanTime?: number;
}

/** Returns `plan` as a list of instructions. */
export function describePlan(plan: StoppingPlan, terms: Terminology, options: RuleOptions = {}): string[] {
  const { decisions = { h0: 0, h1: 1 }, stopEarly = 'both', meanTime } = options;
  const { boundary, schedule } = plan;
  const { sampleSize, unit } = terms;
  const maxTime = getMaxStoppingTime(plan);
  const conditions = describeConditions(plan, terms, meanTime);
  const { lower, upper } = getSideHypotheses(plan);
  const order = stopEarly === upper ? [upper, lower] : [lower, upper];
  if (stopEarly !== 'both') conditions[order[1]] = 'only at the deadline, if the other limit has not been reached';
  const symbolNote = `; ${sampleSize.symbol} is the ${sampleSize.noun}${sampleSize.qualifier} since the start${unit ? `, in ${unit}` : ''}`;
  return [
    schedule.kind !== 'continuous' && describeSchedule(schedule, terms),
    ...order.map((side) => `${capitalize(terms.describeDecision(decisions[side]))} ${conditions[side]}.`),
    boundary.kind === 'lines' && `Until then, keep watching${boundary.slope === 0 ? '' : symbolNote}.`,
    boundary.kind === 'curves' && 'Between two rows of the plan, each limit runs in a straight line.',
    maxTime !== null &&
      `You will have decided after ${terms.formatDuration(maxTime, SCHEDULE_DIGITS)} at the latest${terms.formatClockTime(maxTime)}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

function describeSchedule(schedule: LookSchedule, terms: Terminology): string {
  if (schedule.kind === 'periodic') {
    const every = terms.formatDuration(schedule.every, SCHEDULE_DIGITS).replace(/^1 /, '');
    return `Look at the data ${terms.sampleSize.countNoun ? 'after ' : ''}every ${every}.`;
  }
  if (schedule.times.length > MAX_LOOKS_LISTED) return "Look at the data at each of the plan's rows.";
  const interimTimes = schedule.times.slice(0, -1).map((time) => formatGrouped(time, SCHEDULE_DIGITS));
  return `Look at the data after ${formatList([...interimTimes, terms.formatDuration(schedule.deadline, SCHEDULE_DIGITS)])}.`;
}

/** Returns the stopping condition of each verdict. */
function describeConditions(plan: StoppingPlan, terms: Terminology, meanTime?: number): PerHypothesis<string> {
  const { boundary } = plan;
  if (boundary.kind === 'lines') return toPerHypothesis(plan, ...describeLines(plan, boundary, terms, meanTime));
  if (boundary.kind === 'counts') return describeEventConditions(plan, boundary.deadline, terms);
  const prefix = `${boundary.kind === 'looks' ? 'at a look where' : 'as soon as'} ${terms.model.statistic} is`;
  const hasCounts = boundary.kind === 'looks' && plan.model.isDiscrete;
  const zeroCountTime = hasCounts && boundary.times[boundary.lower.findIndex((limit) => limit >= 0)];
  const noEvents = `no ${toSingular(terms.eventNoun ?? '')}${terms.model.eventQualifier ?? ''}`;
  const zeroCountNote = zeroCountTime
    ? `. With ${noEvents}, that is after ${terms.formatDuration(zeroCountTime, SCHEDULE_DIGITS)}`
    : '';
  const lowerCondition = `${prefix} at or below the plan's lower limit${zeroCountNote}`;
  return toPerHypothesis(plan, lowerCondition, `${prefix} at or above the plan's upper limit`);
}

type Conditions = [lower: string, upper: string];

function describeLines(plan: StoppingPlan, lines: LinearBoundary, terms: Terminology, meanTime?: number): Conditions {
  const rounded = roundLines(plan, lines, meanTime);
  const [lower, upper] = [rounded.lower, rounded.upper].map((intercept) => {
    if (rounded.slope === 0) return formatAllDigits(intercept);
    const offset = intercept === 0 ? '' : ` ${intercept < 0 ? '−' : '+'} ${formatAllDigits(Math.abs(intercept))}`;
    return `${formatAllDigits(rounded.slope)}·${terms.sampleSize.symbol}${offset}`.replace(/^(−?)1·/, '$1');
  });
  const hasLooks = plan.schedule.kind !== 'continuous';
  const prefix = `${hasLooks ? 'at a look where' : 'as soon as'} ${terms.model.statistic}`;
  if (hasLooks) return [`${prefix} is at most ${lower}`, `${prefix} is at least ${upper}`];
  if (!terms.eventNoun) return [`${prefix} falls to ${lower}`, `${prefix} rises to ${upper}`];
  const lowerTimes = [0, 1, 2].map((count) => (count - lines.lower) / lines.slope);
  const crossings = describeLowerCrossings(plan, lowerTimes, terms);
  return [`${crossings}, and so on: ${prefix} is no more than ${lower}`, `${prefix} reaches ${upper} or more`];
}
