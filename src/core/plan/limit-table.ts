import type { Hypothesis, PerHypothesis } from '../model/model';
import { getLowerCrossingTime, getLowerLimit, getUpperLimit, toGridBounds } from './boundary';
import { createLooks, roundLookTime } from './schedule';
import type { StoppingPlan } from './stopping-plan';

/** The limits for X at one time. Null: nothing stops on that side. */
export interface LimitRow extends PerHypothesis<number | null> {
  time: number;
  /** For a signal at looks: the same as z-values against H0. */
  zH0?: number | null;
  zH1?: number | null;
}

/** For one event count, the time limit of each decision. Null: that decision cannot be reached. */
export interface EventRow extends PerHypothesis<number | null> {
  events: number;
}

/** Keys a lower and an upper value by the hypotheses that they decide. */
export function toPerHypothesis<T>({ h1Side }: StoppingPlan, lower: T, upper: T): PerHypothesis<T> {
  return h1Side === 'above' ? { h0: lower, h1: upper } : { h0: upper, h1: lower };
}

export function getSideHypotheses({ h1Side }: StoppingPlan): { lower: Hypothesis; upper: Hypothesis } {
  return h1Side === 'above' ? { lower: 'h0', upper: 'h1' } : { lower: 'h1', upper: 'h0' };
}

/** Returns the limits at each time up to `until` at which they are tested or change, subsampled to `maxRows`. */
export function buildLimitTable(plan: StoppingPlan, until: number, maxRows = Infinity): LimitRow[] {
  const { boundary, model, schedule } = plan;
  const hasLooks = schedule.kind !== 'continuous';
  const hasIntegerLimits = model.isDiscrete && (boundary.kind !== 'lines' || hasLooks);
  return listLimitTimes(plan, until, maxRows).map((time) => {
    const lower = getLowerLimit(boundary, time);
    // A count's upper limit holds up to and including the time at which it rises; a row gives the limit from then on.
    const upper = getUpperLimit(boundary, boundary.kind === 'counts' ? time * (1 + Number.EPSILON) : time);
    const limits = hasIntegerLimits
      ? toCountLimits(plan, time, lower, upper)
      : toPerHypothesis(plan, toFiniteOrNull(lower), toFiniteOrNull(upper));
    if (model.isDiscrete || !hasLooks || plan.controlPolicy) return { time, ...limits };
    const { h0 } = model.hypotheses;
    const toZ = (x: number | null): number | null =>
      x === null ? null : (x - model.getMeanRate(h0) * time) / Math.sqrt(model.getVarianceRate(h0) * time);
    return { time, ...limits, zH0: toZ(limits.h0), zH1: toZ(limits.h1) };
  });
}

/** Returns the limits for X at a look, with null where nothing can stop. */
export function buildLimitRow(plan: StoppingPlan, time: number, lower: number, upper: number): LimitRow {
  if (plan.model.isDiscrete) return { time, ...toCountLimits(plan, time, lower, upper) };
  return { time, ...toPerHypothesis(plan, toFiniteOrNull(lower), toFiniteOrNull(upper)) };
}

function toFiniteOrNull(limit: number): number | null {
  return Number.isFinite(limit) ? limit : null;
}

function toCountLimits(plan: StoppingPlan, time: number, below: number, above: number): PerHypothesis<number | null> {
  const { lower, upper } = toGridBounds(plan.model, below, above, time);
  const maxCount = plan.model.getMaxCount(time);
  const upperLimit = upper > maxCount ? null : toFiniteOrNull(Math.max(upper, 0));
  return toPerHypothesis(plan, lower < 0 ? null : Math.min(lower, maxCount), upperLimit);
}

/**
 * For counts in continuous time, and each count possible by `until`: the time at which it stops on the lower side, and
 * the time by which it must occur to stop on the upper side. Null for other plans, or beyond `maxRows`.
 */
export function buildEventTable(plan: StoppingPlan, until: number, maxRows = Infinity): EventRow[] | null {
  const { boundary, model, schedule } = plan;
  if (boundary.kind === 'looks' || boundary.kind === 'curves') return null;
  if (!model.isDiscrete || schedule.kind !== 'continuous') return null;
  const last = Math.max(Math.ceil(getUpperLimit(boundary, until)), 1);
  if (last >= maxRows) return null;
  return Array.from({ length: last + 1 }, (_, events) => {
    const upperTime =
      boundary.kind === 'lines'
        ? (events - boundary.upper) / boundary.slope
        : (boundary.upperTimes[events] ?? boundary.deadline);
    const lowerTime = upperTime === schedule.deadline ? null : getLowerCrossingTime(boundary, events);
    return { events, ...toPerHypothesis(plan, lowerTime, events > 0 && upperTime > 0 ? upperTime : null) };
  });
}

function listLimitTimes({ boundary, schedule }: StoppingPlan, until: number, maxRows: number): number[] {
  if (schedule.kind !== 'continuous') {
    const looks = createLooks(schedule);
    const count = Math.min(looks.countUpTo(until * (1 - 1e-9)) + 1, looks.count);
    return subsample(count, maxRows, (look) => roundLookTime(looks.getTime(look)));
  }
  if (boundary.kind !== 'counts' && boundary.kind !== 'curves') return [0, until];
  const changes = boundary.kind === 'curves' ? boundary.times : [...boundary.lowerTimes, ...boundary.upperTimes];
  const end = Math.min(until, boundary.deadline);
  const times = [...new Set([0, ...changes.filter((time) => time > 0 && time < end), end])].sort((a, b) => a - b);
  return subsample(times.length, maxRows, (index) => times[index]);
}

function subsample(count: number, maxRows: number, getValue: (index: number) => number): number[] {
  const length = Math.min(count, maxRows);
  const toIndex = (row: number): number => (length === count ? row : Math.round((row * (count - 1)) / (length - 1)));
  return Array.from({ length }, (_, row) => getValue(toIndex(row)));
}
