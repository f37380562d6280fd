import { getSecondsPerUnit } from '../../numerics/time-units';
import { DataError, quoteCell, type DataQuickFix } from '../error';
import { COMMON_TIME_UNITS, UNIT_EXPOSURE_FIX } from '../quick-fixes';
import type { DateOrder } from '../request';
import type { DataColumn } from '../table/column';
import { parseLenientNumber } from '../table/numbers';
import type { DataTable } from '../table/table';
import { DAY_SECONDS, parseDate } from './calendar';
import { DateParser, detectDateOrder } from './date-parser';
import { TimestampParser, createTimeZoneFix } from './timestamp-parser';
import { detectDateFormat, detectEpochFormat, detectEpochInUnit, detectSerialFormat } from './numeric-dates';
import { trimDatePart, classifyTimestamp, splitTimestamp } from './timestamp';
import { TimeZone } from './zone';

/** The tolerated difference between two computers' clocks. */
const MAX_CLOCK_SKEW_SECONDS = 60;
/** A number is a spreadsheet serial date only within this distance of the start; otherwise it may be an hour meter. */
const MAX_SERIAL_DISTANCE_SECONDS = 5 * 365 * DAY_SECONDS;
const MIXED_TYPES_MESSAGE = 'data.start and data.end must both be numbers or both be dates.';

/** Reads a time column in `time_unit` since `data.start`, or else since an arbitrary origin. Valid for one pass. */
export interface Timeline {
  /** Returns NaN for an empty cell. */
  readTime(cells: readonly string[]): number;
  /** Infinity if the spec has no `data.end`. */
  end: number;
  /** Whether the cells are times of day with no date. */
  isTimeOnly: boolean;
  formatDate(time: number): string | null;
  /** Call after the last row. */
  finish(): void;
}

/** With `isOrderOnly` the times only sort the rows, so dates need no `time_unit`. */
export function createTimeline(table: DataTable, column: DataColumn, isOrderOnly = false): Timeline {
  const factory = isDated(table, column) ? createDateTimeline : createNumericTimeline;
  const timeline = factory(table, column, isOrderOnly);
  if (table.request.start === null || !(timeline.end < 0)) return timeline;
  throw createEndError('data.end comes before the start of watching.');
}

function isDated(table: DataTable, column: DataColumn): boolean {
  const { start, timeUnit } = table.request;
  const texts = table.getSampleCells(column);
  if (typeof start === 'string' || (start !== null && detectEpochInUnit(start, timeUnit))) return true;
  return detectDateFormat(table.request, column.name, texts) !== null || classifyTimestamp(texts[0] ?? '') !== null;
}

function createNumericTimeline({ request: { start, end } }: DataTable, column: DataColumn): Timeline {
  if (typeof end === 'string') throw createEndError(MIXED_TYPES_MESSAGE);
  const origin = Number(start ?? 0);
  return {
    readTime: (cells) => column.readNumber(cells) - origin,
    end: (end ?? Infinity) - origin,
    isTimeOnly: false,
    formatDate: () => null,
    finish: () => undefined,
  };
}

function createDateTimeline(table: DataTable, column: DataColumn, isOrderOnly: boolean): Timeline {
  const { request } = table;
  const { start, end, timeUnit, kind } = request;
  const texts = table.getSampleCells(column);
  const [firstCell, format] = [texts[0] ?? '', detectDateFormat(request, column.name, texts)];
  const unitSeconds = isOrderOnly ? 1 : requireUnitSeconds(timeUnit, column.key);
  // With a single day and no start, end or zone, the day/month order affects only the displayed date.
  let isDateKnown = true;
  const inferOrder = (): DateOrder | null => {
    const { order, dayCount } = scanDateOrder(table, column);
    isDateKnown = order !== null || dayCount > 1 || start !== null || end !== null || request.timeZone !== null;
    return isDateKnown ? order : 'day-first';
  };
  const parser = new TimestampParser(request, new DateParser(request.dates, inferOrder), kind !== 'times');
  const parseSpecTime = (value: string | number, key: string): number =>
    parser.parseOutOfSequence(() => {
      if (typeof value === 'string') return parser.parseText(value, key);
      const valueFormat = detectEpochFormat(value) ?? (format?.kind === 'serial' ? detectSerialFormat(value) : null);
      if (valueFormat) return parser.parseNumber(value, valueFormat, key);
      if (value === 0 && classifyTimestamp(firstCell) === 'time') return parser.parseText('0:00', key);
      if (key === 'data.end') throw createEndError(MIXED_TYPES_MESSAGE);
      const message = `${quoteCell(column.name)} holds dates such as ${quoteCell(firstCell)}, so data.start must be a date too.`;
      throw new DataError('data-date', message, { key });
    });
  const readSeconds = (cells: readonly string[]): number => {
    if (format) {
      const value = column.readNumber(cells);
      return Number.isNaN(value) ? NaN : parser.parseNumber(value, format, column.key);
    }
    const text = column.readText(cells);
    return text === '' ? NaN : parser.parseText(text, column.key);
  };
  const firstRow = table.sample.find((cells) => column.readText(cells) !== '');
  if (start !== null) parseSpecTime(start, 'data.start');
  else if (end !== null && firstRow) readSeconds(firstRow);
  if (firstRow && !Number.isNaN(parseLenientNumber(firstCell))) {
    const readDistance = (): number => Math.abs(parser.parseOutOfSequence(() => readSeconds(firstRow)));
    if (!format || (format.kind === 'serial' && readDistance() > MAX_SERIAL_DISTANCE_SECONDS)) {
      const message = `data.start is a date, but ${quoteCell(column.name)} holds numbers such as ${firstCell}, which are no epoch or spreadsheet times near it.`;
      const quickFixes = [{ title: 'Take them for the time since the start', set: { 'data.start': '0' } }];
      throw new DataError('data-date', message, { key: 'data.start', quickFixes });
    }
  }
  const endTime = end === null ? Infinity : resolveEnd(parser, end === 'now' ? null : parseSpecTime(end, 'data.end'));
  return {
    readTime: (cells) => readSeconds(cells) / unitSeconds,
    end: endTime / unitSeconds,
    isTimeOnly: classifyTimestamp(firstCell) === 'time',
    formatDate: (time) => (isDateKnown ? parser.formatDate(time * unitSeconds) : null),
    finish: () => parser.finish(),
  };
}

/** Returns `specEnd`, which must not be in the future, or the current time if it is null. */
function resolveEnd(parser: TimestampParser, specEnd: number | null): number {
  if (parser.isTimeOnly) {
    if (specEnd !== null) return specEnd;
    throw createEndError('With end: now, the times need their dates.');
  }
  const nowEpoch = Date.now() / 1000;
  const now = parser.parseOutOfSequence(() => parser.toElapsed(nowEpoch));
  if (specEnd !== null && specEnd <= now + MAX_CLOCK_SKEW_SECONDS) return specEnd;
  const localZone = parser.firstWithoutOffset === null ? null : TimeZone.getLocal();
  const utcOffset = localZone?.getOffset(nowEpoch) ?? 0;
  if (specEnd === null && localZone && utcOffset !== 0) {
    const message = `${quoteCell(parser.firstWithoutOffset ?? '')} has no offset, so the time from it to now is not known. Say which zone it is in with data.time_zone.`;
    const quickFixes = [localZone.id, 'UTC'].map(createTimeZoneFix);
    throw new DataError('data-time-zone', message, { key: 'data.end', quickFixes });
  }
  if (specEnd === null) return now;
  if (specEnd <= now + utcOffset + MAX_CLOCK_SKEW_SECONDS) return specEnd;
  const reason = 'data.end lies in the future, and time that has not passed is no evidence.';
  const quickFix = { title: 'Watch until now', set: { 'data.end': 'now' } };
  throw createEndError(`${reason} To plan an end, use deadline.`, [quickFix]);
}

function requireUnitSeconds(timeUnit: string | null, key: string): number {
  const seconds = getSecondsPerUnit(timeUnit);
  if (seconds !== null) return seconds;
  const message = 'Dates need a time_unit to convert to: seconds, minutes, hours, days, weeks or years.';
  const fixes = COMMON_TIME_UNITS.map((unit) => ({ title: `The hypotheses are in ${unit}`, set: { time_unit: unit } }));
  if (timeUnit === null) throw new DataError('data-time-unit', message, { key, quickFixes: fixes });
  const quickFixes = key === 'data.clock' ? [UNIT_EXPOSURE_FIX] : [];
  throw new DataError('data-time-unit', message, { key: 'time_unit', quickFixes });
}

/** Returns the day/month order of the first unambiguous cell, and the number of days scanned up to it. */
function scanDateOrder(table: DataTable, column: DataColumn): { order: DateOrder | null; dayCount: number } {
  let order: DateOrder | null = null;
  let dayCount = 0;
  let previousDay = '';
  table.scanRows((cells) => {
    const day = splitTimestamp(column.readText(cells))?.datePart ?? '';
    if (day === previousDay || day === '') return true;
    dayCount++;
    order = detectDateOrder(parseDate(trimDatePart((previousDay = day))));
    return order === null;
  });
  return { order, dayCount };
}

function createEndError(message: string, quickFixes?: DataQuickFix[]): DataError {
  return new DataError('data-end', message, { key: 'data.end', quickFixes });
}
