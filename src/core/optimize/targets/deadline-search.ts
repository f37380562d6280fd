import type { Bounds } from '../../model/bounds';
import { createLooks, type Looks, type LookSchedule, withDeadline } from '../../plan/schedule';
import { computeFixedSampleSize } from '../fixed-sample-size';
import { createTableCandidate } from '../look-solver';
import type { SelectedPlan } from '../plan-optimizer';
import { searchHorizon } from './horizon-search';
import { findHullVertex, type IntegerSearchResult } from './integer-search';
import { evaluateLagrangian, type TargetSearch } from './target-search';

/** As a fraction of the mean time: about what one horizon gains on the previous one. */
const GAIN_PER_HORIZON = 1e-3;
/** Measured: a deadline of r times the minimum adds about e^(−DECAY·√(r − 1)) of the mean time. */
const DECAY = 5.6;
/** As a fraction of the minimum deadline. */
const MIN_HORIZON_SPACING = 1e-3;
/** Below the fixed-sample size a search can fail, and then every horizon is tried. */
const MAX_HORIZONS_BELOW_FIXED = 40;

/**
 * Yields the horizons (numbers of looks) at which a plan may end, in increasing order: every look while a later
 * deadline gains much, and then ever fewer. They do not depend on the deadline, and include the fixed-sample test's.
 */
export function* generateHorizons(search: TargetSearch, schedule: LookSchedule, minTime: number): Generator<number> {
  const looks = createLooks(schedule.kind === 'periodic' ? { ...schedule, deadline: null } : schedule);
  const fixedLookCount = countFixedSampleLooks(search, looks);
  const last = Math.min(createLooks(schedule).count, Number.MAX_SAFE_INTEGER);
  const spacingBelowFixed =
    schedule.kind === 'periodic' ? (looks.getTime(fixedLookCount - 1) - minTime) / MAX_HORIZONS_BELOW_FIXED : 0;
  const unit = Math.max(minTime, looks.getTime(0));
  for (let horizon = countLooksToReach(looks, minTime); horizon <= last;) {
    yield horizon;
    const time = looks.getTime(horizon - 1);
    const root = Math.sqrt(Math.max(time / unit - 1, 0));
    const spacing =
      unit * Math.max((GAIN_PER_HORIZON * 2 * root * Math.exp(DECAY * root)) / DECAY, MIN_HORIZON_SPACING);
    const next = countLooksToReach(looks, time + Math.max(spacing, horizon < fixedLookCount ? spacingBelowFixed : 0));
    horizon = Math.max(horizon < fixedLookCount ? Math.min(next, fixedLookCount) : next, horizon + 1);
  }
}

/** Returns the fewest looks after which a fixed-sample test meets the targets. */
export function countFixedSampleLooks({ optimizer: { model }, targets }: TargetSearch, looks: Looks): number {
  const roundUp = (time: number): number => looks.getTime(countLooksToReach(looks, time) - 1) ?? Infinity;
  return countLooksToReach(looks, computeFixedSampleSize(model, targets, roundUp));
}

function countLooksToReach(looks: Looks, time: number): number {
  return looks.countUpTo(time * (1 - 1e-9)) + 1;
}

/** Returns the same search for plans that end after `horizon` looks. */
export function truncateSearch(search: TargetSearch, schedule: LookSchedule, horizon: number): TargetSearch {
  return search.derive({}, withDeadline(schedule, createLooks(schedule).getTime(horizon - 1)));
}

/**
 * For counts at looks. A plan for one deadline is a plan for every later one, so this returns the fastest found at any
 * horizon up to the deadline: a later deadline is never rejected and never slower. Horizons are searched in decreasing
 * order until the dual bound excludes shorter plans. With `stopEarly` only the full deadline is searched.
 */
export function findFastestByDeadline(search: TargetSearch, minDeadline: number): SelectedPlan | null {
  const { optimizer, priorLogOdds } = search;
  const schedule = optimizer.schedule as LookSchedule;
  const looks = createLooks(schedule);
  const horizons =
    optimizer.criterion.stopEarly === 'both' ? [...generateHorizons(search, schedule, minDeadline)] : [looks.count];
  let best: IntegerSearchResult | null = null;
  let previous: IntegerSearchResult | null = null;
  let meanTimeLowerBound: number | null = null;
  for (const horizon of horizons.reverse()) {
    const incumbentTime: number = best?.fastest?.meanTime ?? Infinity;
    if (previous && previous.bound > Math.min(incumbentTime, looks.getTime(horizon - 1))) break;
    if (previous && computeBound(previous, schedule, horizon) > incumbentTime) break;
    previous = searchHorizon(truncateSearch(search, schedule, horizon), minDeadline, incumbentTime);
    meanTimeLowerBound ??= horizon === looks.count ? previous.bound : computeBound(previous, schedule, looks.count);
    if (previous.fastest && previous.fastest.meanTime < incumbentTime) best = previous;
  }
  if (!best?.fastest) return null;
  const { limits, characteristics, multipliers, meanTime } = best.fastest;
  const { costs } = search.toCosts(multipliers ?? best.multipliers);
  const endsEarly = limits.length < looks.count;
  let { candidate } = best.fastest;
  if (endsEarly) candidate = createTableCandidate(optimizer.model, looks, extendLimits(search, looks, limits));
  const isAdjusted = multipliers === null || endsEarly;
  meanTimeLowerBound = Math.min(meanTimeLowerBound ?? 0, meanTime);
  return { candidate, characteristics, costs, randomization: null, priorLogOdds, isAdjusted, meanTimeLowerBound };
}

/** Returns the dual bound that a search's multipliers give for plans that end after `horizon` looks. */
function computeBound({ search, multipliers }: IntegerSearchResult, schedule: LookSchedule, horizon: number): number {
  const truncated = truncateSearch(search, schedule, horizon);
  const looks = createLooks(truncated.optimizer.schedule as LookSchedule);
  return evaluateLagrangian(findHullVertex(truncated, looks, multipliers), multipliers);
}

/** Pads `limits` to all `looks`. No path reaches the added looks, whose limits keep the same likelihood ratio. */
function extendLimits({ optimizer: { model } }: TargetSearch, looks: Looks, limits: readonly Bounds[]): Bounds[] {
  const last = limits.length - 1;
  return Array.from({ length: looks.count }, (_, look) => {
    if (look <= last) return limits[look];
    const upper = limits[last].upper + Math.round(model.llr.slope * (looks.getTime(look) - looks.getTime(last)));
    return { lower: upper - 1, upper };
  });
}
