import { createLooks, type LimitRow, type StoppingPlan } from '../../core/index';

/** Limits that apply at every look from `time` to `endTime`. */
type LookRangeRow = LimitRow & { endTime: number };

/** Returns the first time at which the limits meet, otherwise the deadline, or null if there is none. */
export function getMaxStoppingTime({ boundary, model, schedule }: StoppingPlan): number | null {
  if (boundary.kind !== 'looks' && boundary.kind !== 'curves') return schedule.deadline;
  const { times, lower, upper } = boundary;
  return times.find((_, row) => lower[row] + Number(model.isDiscrete) >= upper[row]) ?? schedule.deadline;
}

/** Returns the time of the zero-based `look`, clamped to the last look, or 0 for a continuous-time plan. */
export function getLookTime({ schedule }: StoppingPlan, look: number): number {
  if (schedule.kind === 'continuous') return 0;
  const looks = createLooks(schedule);
  return looks.getTime(Math.min(look, looks.count - 1));
}

/** Merges consecutive rows that have equal limits. */
export function mergeEqualRows(rows: readonly LookRangeRow[]): LookRangeRow[] {
  const merged: LookRangeRow[] = [];
  for (const row of rows) {
    const last = merged.at(-1);
    if (last?.h0 === row.h0 && last.h1 === row.h1) last.endTime = row.endTime;
    else merged.push({ ...row });
  }
  return merged;
}
