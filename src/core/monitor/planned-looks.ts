import { getGridLimits, getLowerLimit, getUpperLimit, toGridBounds } from '../plan/boundary';
import { buildEventTable } from '../plan/limit-table';
import { createLooks } from '../plan/schedule';
import type { StoppingPlan } from '../plan/stopping-plan';
import type { MonitorStage } from './stage-merger';

/**
 * Yields the looks of `plan` up to time `until`. A count never decreases, so continuous-time monitoring is equivalent
 * to a look wherever a limit changes, and at the end.
 */
export function* generatePlannedLooks(plan: StoppingPlan, until: number): Iterable<Omit<MonitorStage, 'isExact'>> {
  const { model, boundary, schedule } = plan;
  if (schedule.kind !== 'continuous') {
    const looks = createLooks(schedule);
    for (let look = 0, count = looks.countUpTo(until); look < count; look++) {
      const time = looks.getTime(look);
      const limits = getGridLimits(model, boundary, time);
      yield { time, step: looks.getStep(look), limits };
    }
    return;
  }
  const changes = (buildEventTable(plan, schedule.deadline ?? until) ?? []).flatMap(({ h0, h1 }) => [h0 ?? 0, h1 ?? 0]);
  const times = [...new Set([0, ...changes.filter((time) => time < until), until])].sort((a, b) => a - b);
  for (let index = 1; index < times.length; index++) {
    const [before, time, after = time] = times.slice(index - 1, index + 2);
    // Read between the changes, clear of rounding: the upper limit that has held, and the lower one that begins.
    const [lower, upper] = [getLowerLimit(boundary, (time + after) / 2), getUpperLimit(boundary, (before + time) / 2)];
    yield { time, step: { length: time - before }, limits: toGridBounds(model, lower, upper, time) };
  }
}
