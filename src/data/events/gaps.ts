import type { EventObserver } from '../../core/index';
import { CompensatedSum } from '../../numerics/compensated-sum';
import { checkWindowHasRows } from '../validation/observation-window';
import { DataError } from '../error';
import { readInTimeOrder } from '../rows/order';
import type { DataTable } from '../table/table';
import { RowCounts, type DataReadResult } from '../read-result';

/** Feeds an observer each event of a file of interarrival times, oldest first, and then the end of observation. */
export function readGaps<T extends EventObserver>(table: DataTable, createObserver: () => T): DataReadResult<T> {
  const { request, source } = table;
  const { key } = table.mainColumn;
  const end = Number(request.end ?? Infinity);
  const { consumer, ...ordering } = readInTimeOrder(table, () => {
    const [observer, rowCounts, sum] = [createObserver(), new RowCounts(), new CompensatedSum()];
    return {
      observer,
      rowCounts,
      addRow({ row, amount: gap }) {
        if (Number.isNaN(gap)) {
          const message = 'The gap is empty, so the time of every later event is unknown.';
          throw new DataError('data-missing', message, { key, row });
        }
        if (gap < 0) throw new DataError('data-negative', `The gap ${gap} is negative.`, { key, row });
        const time = sum.add(gap);
        // Gaps whose decimal sum equals `end` may exceed it by a rounding error.
        if (time > end * (1 + 1e-12)) rowCounts.afterEnd++;
        else rowCounts.countRow(row, observer.onEvent(Math.min(time, end)));
      },
    };
  });
  const { observer, rowCounts } = consumer;
  checkWindowHasRows(table, rowCounts, rowCounts.used + rowCounts.ignored);
  observer.onEnd(end < Infinity && !source.isGrowing ? end : null);
  const noClockTime = { clockTime: null, date: null };
  return { observer, rowCounts, ...ordering, needsSecondRow: false, unitCount: null, toClockTime: () => noClockTime };
}
