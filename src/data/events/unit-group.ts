import { findPartitionPoint } from '../../numerics/binary-search';
import { DataError, quoteCell } from '../error';
import { normalizeCell } from '../table/layout';
import type { DataTable } from '../table/table';
import { createTimeline } from '../time/timeline';

/** Units that start together. Their total time on test grows at a rate equal to the number still running. */
export interface UnitGroup {
  size: number;
  /** The clock time at which the last unit is removed; Infinity if none is. */
  end: number;
  toTimeOnTest(clockTime: number): number;
  toClockTime(timeOnTest: number): number;
}

export function createUnitGroup(table: DataTable): UnitGroup {
  const { units } = table.request;
  if (typeof units === 'string') return createGroupWithRemovals(readRemovalTimes(table, units));
  const size = units ?? 1;
  return { size, end: Infinity, toTimeOnTest: (time) => size * time, toClockTime: (total) => total / size };
}

/** Returns the time of each unit's last row, in ascending order. */
function readRemovalTimes(table: DataTable, columnName: string): number[] {
  const unitColumn = table.getColumn(columnName, 'data.units');
  const timeline = createTimeline(table, table.mainColumn);
  const lastTimes = new Map<string, number>();
  table.forEachRow((cells) => {
    const [unit, time] = [normalizeCell(unitColumn.readText(cells)), timeline.readTime(cells)];
    if (Number.isNaN(time)) return true;
    if (unit === '') {
      const message = `${quoteCell(columnName)} is empty, so the row is of no unit.`;
      throw new DataError('data-missing', message, { key: unitColumn.key });
    }
    lastTimes.set(unit, Math.max(lastTimes.get(unit) ?? 0, Math.min(time, timeline.end)));
    return true;
  });
  return [...lastTimes.values()].sort((a, b) => a - b);
}

function createGroupWithRemovals(removalTimes: readonly number[]): UnitGroup {
  const size = removalTimes.length;
  /** Entry k is the total time on test of the first k units removed. */
  const prefixSums = [0];
  for (const time of removalTimes) prefixSums.push(prefixSums[prefixSums.length - 1] + time);
  const computeTotalTime = (time: number, removedCount: number): number =>
    prefixSums[removedCount] + (size - removedCount) * time;
  const totalsAtRemoval = removalTimes.map(computeTotalTime);
  return {
    size,
    end: removalTimes.at(-1) ?? 0,
    toTimeOnTest: (time) => computeTotalTime(time, countBelow(removalTimes, time)),
    toClockTime(total) {
      const removedCount = Math.min(countBelow(totalsAtRemoval, total), size - 1);
      return size === 0 ? 0 : (total - prefixSums[removedCount]) / (size - removedCount);
    },
  };
}

function countBelow(sortedValues: readonly number[], limit: number): number {
  return findPartitionPoint(sortedValues, (value) => value < limit);
}
