import { create as createDate, dayOfWeek, diffDays } from 'temporal-polyfill/fns/PlainDate';
import type { DateOrder } from '../request';

/** Days since 1970 for each day/month order; NaN if the date is invalid in that order. */
export type DateCandidates = Record<DateOrder, number>;

export const DAY_SECONDS = 86_400;
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
/** As in POSIX: 68 is 2068, and 69 is 1969. */
const CENTURY_PIVOT = 69;
const MAX_DATE_LENGTH = 40;
const YEAR_FIRST = /^(\d{4})(?:([-/. ])(\d\d?)\2(\d\d?)|[-/](\d\d)|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)$/;
const WEEK = /^(\d{4})[- ]?W(\d\d?)(?:-([1-7]))?$/i;
const QUARTER = /^(?:(\d{4})[- ]?Q([1-4])|Q([1-4])[- /](\d{4}))$/i;

/** Returns null if `text` matches no date format. A month, a quarter or a week stands for its first day. */
export function parseDate(text: string): DateCandidates | null {
  if (text.length > MAX_DATE_LENGTH) return null;
  const [, first, separator, second, year] = YEAR_LAST.exec(text) ?? [];
  if (first === undefined) {
    const days = parseUnambiguousDate(text);
    return days === null ? null : { 'day-first': days, 'month-first': days };
  }
  // 2.1.10 is a version number.
  if (separator === '.' && year.length === 2 && first.length + second.length < 4) return null;
  return {
    'day-first': toEpochDays(expandYear(year), +second, +first),
    'month-first': toEpochDays(expandYear(year), +first, +second),
  };
}

function parseUnambiguousDate(text: string): number | null {
  let parts;
  if ((parts = YEAR_FIRST.exec(text)))
    return toEpochDays(+parts[1], +(parts[3] ?? parts[5] ?? parts[6]), +(parts[4] ?? parts[7] ?? 1));
  if ((parts = /^(\d\d?)[-/](\d{4})$/.exec(text))) return toEpochDays(+parts[2], +parts[1], 1);
  if ((parts = QUARTER.exec(text))) return toEpochDays(+(parts[1] ?? parts[4]), 3 * +(parts[2] ?? parts[3]) - 2, 1);
  if ((parts = WEEK.exec(text))) return getIsoWeekStart(+parts[1], +parts[2]) + +(parts[3] ?? 1) - 1;
  return parseDateWithMonthName(text);
}

/** Parses dates such as `05-Jan-25`, `Monday, January 5th, 2025`, `5. März 2025` or `Jan 2025`. */
function parseDateWithMonthName(text: string): number | null {
  const numbers = text.match(/\d+/g) ?? [];
  const yearIndex = numbers[0]?.length === 4 ? 0 : numbers.length - 1;
  const [year, day = '1'] = [numbers[yearIndex] ?? '', numbers[1 - yearIndex]];
  if (numbers.length > 2 || day.length > 2 || !(year.length === 4 || (year.length === 2 && yearIndex === 1)))
    return null;
  const words = text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  // The only other word allowed is a weekday, which comes first.
  const month = words.length <= 2 ? parseMonthName(words.at(-1) ?? '') : undefined;
  return month === undefined ? null : toEpochDays(expandYear(year), month, +day);
}

const monthNameCache = new Map<string, string[]>();

/** Returns the 1-based month. Accepts any prefix of a name, and Mrz, which German spreadsheets use for März. */
function parseMonthName(word: string): number | undefined {
  if (word === '') return undefined;
  for (const language of LANGUAGES) {
    const names = monthNameCache.get(language) ?? listMonthNames(language);
    monthNameCache.set(language, names);
    const index = names.findIndex((name) => name.startsWith(word === 'mrz' ? 'mär' : word));
    if (index >= 0) return index + 1;
  }
  return undefined;
}

function listMonthNames(language: string): string[] {
  const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
  return Array.from({ length: 12 }, (_, month) => format.format(Date.UTC(2000, month)).toLowerCase());
}

function expandYear(digits: string): number {
  return digits.length === 4 ? +digits : +digits + (+digits < CENTURY_PIVOT ? 2000 : 1900);
}

function toEpochDays(year: number, month: number, day: number): number {
  try {
    return diffDays(createDate(1970, 1, 1), createDate(year, month, day));
  } catch {
    return NaN;
  }
}

/** Returns the Monday of an ISO week in days since 1970, or NaN if there is no such week. Week 1 contains 4 January. */
function getIsoWeekStart(year: number, week: number): number {
  const getFirstMonday = (isoYear: number): number =>
    toEpochDays(isoYear, 1, 4) - dayOfWeek(createDate(isoYear, 1, 4)) + 1;
  const monday = getFirstMonday(year) + 7 * (week - 1);
  return week >= 1 && monday < getFirstMonday(year + 1) ? monday : NaN;
}
