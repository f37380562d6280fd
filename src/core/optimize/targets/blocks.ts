import type { Bounds } from '../../model/bounds';
import type { Model, StopEarly } from '../../model/model';
import { createLooks, type Looks, type LookSchedule } from '../../plan/schedule';

/** Of events, or for trials the rarer outcome. Limits that move only between blocks then cost under 0.1% in time. */
const EVENTS_PER_BLOCK = 0.08;
const MIN_BLOCKS = 200;

/** Returns how many looks a search for targets may merge into one. With rare events, most looks see no new event. */
export function chooseBlockSize(model: Model, schedule: LookSchedule): number {
  if (schedule.kind === 'listed') return 1;
  const rareEventsPerLook = Math.min(model.llr.slope, model.getMaxCount(1) - model.llr.slope) * schedule.every;
  const maxSize = createLooks(schedule).count / MIN_BLOCKS;
  return Math.max(Math.floor(Math.min(EVENTS_PER_BLOCK / rareEventsPerLook, maxSize)), 1);
}

/** Returns every `size`th of some evenly spaced looks, and the last. */
export function groupLooks(looks: Looks, size: number): Looks {
  if (size === 1) return looks;
  const count = Math.ceil(looks.count / size);
  const { length } = looks.getStep(0);
  const fullStep = { length: size * length };
  const lastStep = { length: (looks.count - (count - 1) * size) * length };
  return {
    count,
    getTime: (block) => looks.getTime(Math.min((block + 1) * size, looks.count) - 1),
    getStep: (block) => (block === count - 1 ? lastStep : fullStep),
    countUpTo: (time) => (looks.countUpTo(time) === looks.count ? count : Math.floor(looks.countUpTo(time) / size)),
  };
}

/** Expands per-block `limits` to every look, stopping once a block's verdict is certain. The errors are unchanged. */
export function curtailLimits(
  model: Model,
  looks: Looks,
  size: number,
  limits: readonly Bounds[],
  stopEarly: StopEarly,
): Bounds[] {
  return Array.from({ length: looks.count }, (_, look) => {
    const block = Math.floor(look / size);
    const end = Math.min((block + 1) * size, looks.count) - 1;
    if (look === end) return limits[block];
    const time = looks.getTime(look);
    const lower = Math.max(limits[block].lower - model.getMaxCount(looks.getTime(end) - time), -1);
    const upper = Math.min(limits[block].upper, model.getMaxCount(time) + 1);
    return {
      lower: stopEarly === 'h1' ? -Infinity : Math.min(lower, upper - 1),
      upper: stopEarly === 'h0' ? Infinity : upper,
    };
  });
}
