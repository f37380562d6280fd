import { findPartitionPoint } from '../../numerics/binary-search';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import type { Step } from '../model/model';

/** When the data are observed, and the deadline for a decision. */
export type Schedule = { kind: 'continuous'; deadline: number | null } | LookSchedule;

export type LookSchedule =
  | { kind: 'periodic'; every: number; deadline: number | null }
  /** The last of the times is the deadline. */
  | { kind: 'listed'; times: readonly number[]; deadline: number };

export const OPEN_ENDED: Schedule = { kind: 'continuous', deadline: null };

/** Looks, indexed from 0. Equal steps are one object, so that they share cached increments. */
export interface Looks {
  /** Infinity where there is no deadline. */
  count: number;
  getTime(look: number): number;
  /** Returns the step that ends at `look`. */
  getStep(look: number): Step;
  /** Returns the number of looks at or before `time`. */
  countUpTo(time: number): number;
}

/** Lets a time typed as 0.3 include the look at 3 × 0.1. */
const TIME_ROUNDING_FACTOR = 1 + 1e-12;

export function createLooks(schedule: LookSchedule): Looks {
  if (schedule.kind === 'listed') {
    const { times } = schedule;
    const steps = times.map((time, look) => ({ length: time - (times[look - 1] ?? 0) }));
    return {
      count: times.length,
      getTime: (look) => times[look],
      getStep: (look) => steps[look],
      countUpTo: (time) => findPartitionPoint(times, (look) => look <= time * TIME_ROUNDING_FACTOR),
    };
  }
  const { every, deadline } = schedule;
  const [step, count] = [{ length: every }, Math.round((deadline ?? Infinity) / every)];
  return {
    count,
    getTime: (look) => (look + 1) * every,
    getStep: () => step,
    countUpTo: (time) => Math.min(Math.max(Math.floor((time / every) * TIME_ROUNDING_FACTOR), 0), count),
  };
}

/** Returns `schedule` with another deadline. A list of looks can only be truncated. */
export function withDeadline(schedule: Schedule, deadline: number): Schedule {
  if (schedule.kind !== 'listed') return { ...schedule, deadline };
  return { kind: 'listed', times: schedule.times.filter((time) => time <= deadline), deadline };
}

/** Rounds a multiple of the look interval to 15 significant digits, so that 3 × 0.1 is 0.3. */
export function roundLookTime(time: number): number {
  return Number.isInteger(time) ? time : roundToSignificantDigits(time, 15);
}

/** Returns the earliest possible stopping time: 0 in continuous time. */
export function getFirstLookTime(schedule: Schedule): number {
  return schedule.kind === 'continuous' ? 0 : createLooks(schedule).getTime(0);
}
