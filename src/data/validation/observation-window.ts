// Checks that event times are consistent with the observation window, from `data.start` to `data.end`.
import { formatNumber } from '../../numerics/format';
import { getSecondsPerUnit } from '../../numerics/time-units';
import { DataError, quoteCell, failValidation } from '../error';
import type { DataTable } from '../table/table';
import type { RowCounts } from '../read-result';
import { detectEpochFormat } from '../time/numeric-dates';
import { classifyTimestamp } from '../time/timestamp';
import type { Timeline } from '../time/timeline';
import { DAY_SECONDS } from '../time/calendar';
import { SUMMARY_LABEL_PATTERN } from './summary-rows';

/** Events expected at the lower rate. The model gives so long a wait once in a million. */
const LONG_WAIT = 14;
/** The rows crowd together if they span less than this share of the wait for the first. */
const CROWDED = 0.01;

export function checkWindowHasRows({ request }: DataTable, rowCounts: RowCounts, rowsInWindow: number): void {
  const { beforeStart, afterEnd } = rowCounts;
  if (rowsInWindow > 0 || beforeStart + afterEnd === 0) return;
  const message = `No event lies between the start and the end of watching: ${beforeStart} before it, ${afterEnd} after. Are data.start and data.end in the terms of the file's times?`;
  failValidation(request.asIs, 'nothing-watched', message, {
    key: beforeStart > 0 ? 'data.start' : 'data.end',
    disableTitle: 'Nothing happened while it was watched',
    isTransient: true,
  });
}

/** `first` and `last` are the times of the rows in the watch, since its start. */
export function checkNoLateStart({ request, expectation }: DataTable, first: number, last: number, rows: number): void {
  const isEpoch = detectEpochFormat(first) !== null;
  if (first * expectation.minMean < LONG_WAIT || !(isEpoch || (rows > 2 && last - first < CROWDED * first))) return;
  const cause = isEpoch ? 'The times seem to count from 1970' : 'The times seem to count from some earlier moment';
  const message = `The first row comes ${formatNumber(first)} after data.start, and the others close behind. ${cause}: give data.start as the moment when watching really began.`;
  const disableTitle = 'It really was quiet for so long';
  failValidation(request.asIs, 'late-start', message, { key: 'data.start', disableTitle });
}

/** For an event before the start: refuses it if its cell is too coarse to tell. */
export function checkEventPrecedesStart(table: DataTable, timeline: Timeline, cell: string, time: number): void {
  const { request, mainColumn } = table;
  if (timeline.isTimeOnly) {
    const message = `${quoteCell(cell)} may be before data.start or on the next day. The times need their dates, joined as in [Date, Time].`;
    throw new DataError('data-date', message, { key: mainColumn.key });
  }
  const secondsBeforeStart = -time * (getSecondsPerUnit(request.timeUnit) ?? Infinity);
  if (secondsBeforeStart >= DAY_SECONDS * (1 - 1e-9) || classifyTimestamp(cell) !== 'day') return;
  const message = `${quoteCell(cell)} has no time of day, so it may lie before or after data.start.`;
  const disableTitle = 'Take each day at midnight';
  failValidation(request.asIs, 'time-of-day', message, { key: mainColumn.key, disableTitle });
}

export function rejectEventWithoutTime(table: DataTable, cells: readonly string[]): void {
  const message = 'The event has no time, and leaving it out would flatter the result. Fill it in.';
  failValidation(table.request.asIs, 'empty-cells', message, {
    key: table.mainColumn.key,
    quickFixes: SUMMARY_LABEL_PATTERN.test(cells[0]) ? table.createSkipFixes(cells, 0) : [],
    disableTitle: 'A row with no time is no event',
  });
}
