import { getSecondsPerUnit } from '../../numerics/time-units';
import type { DataRequest } from '../request';
import { parseLenientNumber } from '../table/numbers';
import { DAY_SECONDS, parseDate } from './calendar';

/** How a number encodes a date: as a Unix timestamp, a spreadsheet serial date, or digits such as 20250314. */
export type NumericDateFormat =
  | { kind: 'epoch'; perSecond: number }
  | { kind: 'serial' }
  /** `toDateText` rewrites the digits in a format that `parseDate` accepts. */
  | { kind: 'code'; toDateText(digits: string): string };

/** Seconds since 1970, from September 2001 to 2096. `max / min` is below 1000, so at most one unit fits. */
const EPOCH_RANGE = { min: 1e9, max: 4e9 };
/** A spreadsheet counts days from 30 December 1899. */
export const SERIAL_AT_1970 = 25_569;
/** Serial dates from 1982 to 2064. */
const SERIAL_RANGE = { min: 30_000, max: 60_000 };

/** Returns the date format of a time column that the spec names, or null if its numbers are in `time_unit`. */
export function detectDateFormat(request: DataRequest, columnName: string, texts: string[]): NumericDateFormat | null {
  const { start, timeUnit, kind } = request;
  const [first, unitSeconds] = [parseLenientNumber(texts[0] ?? ''), getSecondsPerUnit(timeUnit)];
  const serial = unitSeconds === null ? null : detectSerialColumn(columnName, texts);
  const code = first > 9999 && unitSeconds !== null ? detectDateCodeFormat(first, unitSeconds) : null;
  if (typeof start === 'string') return detectEpochFormat(first) ?? code ?? detectSerialFormat(first);
  const allowsCode = kind !== 'times' && (unitSeconds ?? 0) >= DAY_SECONDS;
  if (start === null) return detectEpochInUnit(first, timeUnit) ?? serial ?? (allowsCode ? code : null);
  return (detectEpochInUnit(start, timeUnit) && detectEpochFormat(first)) ?? (detectSerialFormat(start) && serial);
}

/** Like `detectDateFormat`, for a column that the spec does not name: `columnName` is used instead of `data.start`. */
export function guessDateFormat(request: DataRequest, columnName: string, texts: string[]): NumericDateFormat | null {
  const first = parseLenientNumber(texts[0]);
  const unit = /week|woche|kw/i.test(columnName) ? 'week' : /month|monat/i.test(columnName) ? null : request.timeUnit;
  const mayBeCode = (first > 9999 || /year|jahr/i.test(columnName)) && texts.every((text) => /^\d+$/.test(text));
  const code = mayBeCode ? detectDateCodeFormat(first, getSecondsPerUnit(unit)) : null;
  return detectEpochFormat(first) ?? code ?? detectSerialColumn(columnName, texts);
}

export function detectEpochFormat(value: number): (NumericDateFormat & { kind: 'epoch' }) | null {
  const { min, max } = EPOCH_RANGE;
  const perSecond = [1, 1e3, 1e6, 1e9].find((scale) => value >= min * scale && value < max * scale);
  return perSecond ? { kind: 'epoch', perSecond } : null;
}

/** Returns the epoch format of `value`, if it would be an implausible duration of 1e9 seconds or more. */
export function detectEpochInUnit(value: number, timeUnit: string | null): NumericDateFormat | null {
  const format = detectEpochFormat(value);
  const unitSeconds = getSecondsPerUnit(timeUnit);
  if (!format || unitSeconds === null) return timeUnit === null && format && format.perSecond > 1 ? format : null;
  return unitSeconds * format.perSecond >= 1 ? format : null;
}

export function detectSerialFormat(value: number): NumericDateFormat | null {
  return value >= SERIAL_RANGE.min && value < SERIAL_RANGE.max ? { kind: 'serial' } : null;
}

/** Whether `value` is in the range of the first cell's `format`. The lower limit is `min / 10`, for old rows. */
export function matchesDateFormat(value: number, format: NumericDateFormat): boolean {
  if (format.kind === 'code') return true;
  const [scaled, range] = format.kind === 'epoch' ? [value / format.perSecond, EPOCH_RANGE] : [value, SERIAL_RANGE];
  return scaled >= range.min / 10 && scaled < range.max;
}

/** Like `detectSerialFormat`, but requires a date-like `columnName`, or a time-like one and 5 decimals in a cell. */
function detectSerialColumn(columnName: string, texts: readonly string[]): NumericDateFormat | null {
  const hasPreciseTimes = /time|zeit/i.test(columnName) && texts.some((text) => /[.,]\d{5}/.test(text));
  const looksLikeDates = hasPreciseTimes || /dat[eu]|stamp/i.test(columnName);
  return looksLikeDates ? detectSerialFormat(parseLenientNumber(texts[0] ?? '')) : null;
}

/** Detects 20250314, 202503 or 2025. Six digits are a year and week if the unit is weeks, else a year and month. */
function detectDateCodeFormat(value: number, unitSeconds: number | null): NumericDateFormat | null {
  if (!/^(19|20)(\d\d){1,3}$/.test(String(value))) return null;
  const weekPrefix = unitSeconds === 7 * DAY_SECONDS ? 'W' : '';
  const toDateText = (digits: string): string => {
    if (digits.length === 6) return `${digits.slice(0, 4)}-${weekPrefix}${digits.slice(4)}`;
    return digits.length === 4 ? `${digits}-01` : digits;
  };
  return Number.isFinite(parseDate(toDateText(String(value)))?.['day-first']) ? { kind: 'code', toDateText } : null;
}
