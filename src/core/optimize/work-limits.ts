import { formatNumber } from '../../numerics/format';
import { UnsolvableProblemError } from '../errors';
import { FREQUENT_LOOKS_PER_EVENT, hasFrequentLooks } from '../evaluate/looks/linear-plan';
import { estimateSupportSize } from '../model/count-distribution';
import { type Model, orientModel, type StopEarly } from '../model/model';
import { createLooks, type LookSchedule, type Schedule } from '../plan/schedule';
import { computeInformationRates, estimateMaxStoppingTime } from './information';
import type { Costs } from './problem';
import { computeWaldLimits } from './wald-limits';

/** A look costs far less on the integer grid. */
const MAX_LOOKS = { signal: 20_000, counts: 200_000 };
const MAX_EVENTS_PER_LOOK = 1e9;
/** Multiplications in one pass over a plan for counts. */
const MAX_WORK = 1e9;
/** The same for a discrete search for targets, which takes dozens of passes. */
const MAX_SEARCH_WORK = 1.5e8;
/** The same for the open-ended comparison, which the user did not request. */
const MAX_COMPARISON_WORK = 2e6;
/** Looks until an open-ended test of counts has almost surely ended: its distribution stores an entry for each. */
const MAX_OPEN_ENDED_LOOKS = 5e6;
/** The width of the continuation region of a signal, in standard deviations of one step. */
const MAX_WIDTH_SDS = 2000;

/** What the cost of one pass depends on, besides the model. */
export interface ProblemSize {
  /** The width of the open-ended continuation region, in log odds. */
  width: number;
  /** The deadline or, for an open-ended plan, the time by which it has almost surely ended. */
  span: number;
  /** If a verdict cannot stop early: the distance at which its side is truncated, in log odds. Otherwise 0. */
  truncationWidth: number;
}

export interface WorkEstimator {
  /** Estimates the multiplications in one backward induction. Throws if `size` exceeds the solver's limits. */
  estimateWork(model: Model, size: ProblemSize): number;
}

export function estimateProblemSize(model: Model, schedule: Schedule, costs: Costs, stopEarly: StopEarly): ProblemSize {
  const rates = computeInformationRates(model);
  const { lower, upper } = computeWaldLimits(rates, costs);
  const every = schedule.kind === 'periodic' ? schedule.every : 0;
  const span = schedule.deadline ?? estimateMaxStoppingTime(rates, upper - lower, every);
  const truncationWidth = stopEarly === 'both' ? 0 : rates.information * span + 10 * Math.sqrt(rates.variance * span);
  return { width: upper - lower, span, truncationWidth };
}

/** Estimates the multiplications in one pass, for a model with H1 above. Throws if that exceeds the work limit. */
export function checkWorkLimit(model: Model, schedule: Schedule, size: ProblemSize, solver?: WorkEstimator): number {
  if (schedule.kind !== 'continuous') checkStepLimits(model, schedule, size);
  const work =
    schedule.kind === 'continuous' ? (solver?.estimateWork(model, size) ?? 0) : estimateLookWork(model, schedule, size);
  if (work <= MAX_WORK || !(model.isDiscrete || size.truncationWidth)) return work;
  const key = schedule.kind === 'listed' ? 'looks' : 'deadline';
  if (!model.isDiscrete) {
    const message = `With stop_early, runs must be followed to ${formatNumber(size.span)}, which is too far. End sooner, or look less often.`;
    throw createPlanTooLargeError(key, message);
  }
  const events = model.getMeanRate(model.hypotheses.h1) * size.span;
  throw schedule.deadline === null
    ? createTooManyEventsError('look_every', events, 'in a long run of the test')
    : createTooManyEventsError(key, events, 'by the deadline');
}

/** Throws if a search for targets among plans for counts at looks would exceed the work limit. */
export function checkSearchWorkLimit(work: number, { kind }: Schedule): void {
  if (work <= MAX_SEARCH_WORK) return;
  const message = `A plan for these targets has about ${formatNumber(work / MAX_SEARCH_WORK, 2)} times as many counts and looks as can be searched. Look less often, shorten the deadline or loosen a target.`;
  throw createPlanTooLargeError(kind === 'listed' ? 'looks' : 'look_every', message);
}

export function isCheapToSolve(model: Model, schedule: LookSchedule, costs: Costs): boolean {
  const orientedModel = orientModel(model);
  const size = estimateProblemSize(orientedModel, schedule, costs, 'both');
  return size.span < MAX_OPEN_ENDED_LOOKS && estimateLookWork(orientedModel, schedule, size) < MAX_COMPARISON_WORK;
}

export function estimateLookWork(model: Model, schedule: LookSchedule, size: ProblemSize): number {
  const { width, span, truncationWidth } = size;
  const lookCount = schedule.kind === 'listed' ? schedule.times.length : span / schedule.every;
  const usesBlocks = schedule.deadline === null && hasFrequentLooks(model, span / lookCount);
  const blockCount = usesBlocks ? 2 * (1 + model.llr.slope * span) + FREQUENT_LOOKS_PER_EVENT : Infinity;
  const stepCount = Math.min(lookCount, blockCount);
  const sd = Math.sqrt((model.getVarianceRate(model.hypotheses.h1) * span) / stepCount);
  const llrSd = model.llr.perUnit * sd;
  const widthSds = Math.min(width / llrSd, 20 * Math.sqrt(stepCount)) + truncationWidth / llrSd;
  // Panels are at most a few units of log odds wide, however long the step.
  const panelFactor = truncationWidth > 0 ? Math.max(llrSd / 2, 1) ** 2 * (1 + llrSd / 17) : 1;
  if (!model.isDiscrete) return stepCount * (2e4 + 200 * widthSds * panelFactor);
  const minSd = Math.min(Math.sqrt((model.getVarianceRate(model.hypotheses.h0) * span) / stepCount), sd);
  const counts = widthSds * sd;
  const nodeCount = 1 + Math.min(counts, 20 + (5 * counts) / minSd);
  const maxEvents = model.getMaxCount(Math.ceil(span / stepCount));
  const bandwidth = Math.min(nodeCount, estimateSupportSize(Math.min(sd, 5)), maxEvents + 1);
  return estimateSupportSize(sd) + stepCount * (200 + nodeCount * (8 + bandwidth));
}

function checkStepLimits(model: Model, schedule: LookSchedule, { width, span }: ProblemSize): void {
  const looks = createLooks(schedule);
  const key = schedule.kind === 'listed' ? 'looks' : 'look_every';
  const maxLooks = MAX_LOOKS[model.isDiscrete ? 'counts' : 'signal'];
  if (schedule.deadline !== null && looks.count > maxLooks) {
    const message = `That makes ${formatNumber(looks.count)} looks by the deadline, and the limit is ${maxLooks}. Look less often, or shorten the deadline or leave it out.`;
    throw createPlanTooLargeError(key, message);
  }
  for (let look = 0; look < (schedule.kind === 'listed' ? looks.count : 1); look++) {
    const { length } = looks.getStep(look);
    const sd = model.llr.perUnit * Math.sqrt(model.getVarianceRate(model.hypotheses.h1) * length);
    const widthSds = Math.min(width / sd, 10 * Math.sqrt(span / length));
    const hasTooManyLooks = looks.count === Infinity && span > MAX_OPEN_ENDED_LOOKS * length;
    if (model.isDiscrete ? hasTooManyLooks : widthSds > MAX_WIDTH_SDS) {
      const alternative = ', or leave out look_every: watching continuously is then nearly the same test';
      const suggestion = model.hasContinuousTime && key === 'look_every' ? alternative : '';
      const message = `A step of ${formatNumber(length, 3)} adds so little evidence that the test cannot be solved look by look. Look less often${suggestion}.`;
      throw createPlanTooLargeError(key, message);
    }
    const events = model.isDiscrete ? model.getMeanRate(model.hypotheses.h1) * length : 0;
    if (events > MAX_EVENTS_PER_LOOK) throw createTooManyEventsError(key, events, 'between looks');
  }
}

type SizeKey = 'deadline' | 'look_every' | 'looks';

function createPlanTooLargeError(key: SizeKey, message: string): UnsolvableProblemError {
  return new UnsolvableProblemError('plan-too-large', message, key);
}

export function createTooManyEventsError(key: SizeKey, events: number, period: string): UnsolvableProblemError {
  const shortening = key === 'deadline' ? 'Shorten the deadline, look less often' : 'Look less often';
  const suggestion = period === 'between looks' ? 'Look more often' : shortening;
  const message = `Up to ${formatNumber(events, 3)} events are expected ${period}, too many to plan count by count. ${suggestion}, or treat the count as a signal, with model: wiener.`;
  return createPlanTooLargeError(key, message);
}
