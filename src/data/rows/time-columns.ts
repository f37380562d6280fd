// Detects columns that the spec does not use but that appear to hold times.
import { median } from '../../numerics/median';
import { DataError } from '../error';
import type { DateOrder } from '../request';
import { DataColumn } from '../table/column';
import { parseLenientNumber } from '../table/numbers';
import type { CellReader, DataTable } from '../table/table';
import { DateParser } from '../time/date-parser';
import { TimestampParser } from '../time/timestamp-parser';
import { detectEpochFormat, guessDateFormat } from '../time/numeric-dates';
import { classifyTimestamp } from '../time/timestamp';

const TIME_COLUMN_NAME =
  /(?:^|[^a-z])(?:t|ts|time|timestamp|date|datetime|epoch|elapsed|period|second|minute|hour|day|week|yearweek|month|year|zeit|datum|tag|woche|kw|monat|jahr)(?:$|[^a-z])|^(?:s|sec|seconds|min|minutes|hours|days|weeks)$/i;
const PERIOD_PREFIX = /^(?:w|wk|kw|week|woche|day|tag|month|q) ?(?=\d+$)/i;
/** Relative tolerance within which two steps are equal: samplers jitter, and months have 28 to 31 days. */
export const STEP_TOLERANCE = 0.11;

/** The properties of a time column, estimated from the table's sample. */
export interface TimeColumn {
  column: DataColumn;
  /** True for dates and times, which are read in seconds; false for numbers under a name such as "minute". */
  isDated: boolean;
  /** Returns a reader for one pass, which gives NaN for an unparsable cell. */
  createReader(): CellReader;
  firstTime: number;
  /** The sign of the median step. */
  direction: 1 | -1;
  /** The magnitude of the median nonzero step. */
  step: number;
  /** Whether every step is within `STEP_TOLERANCE` of `step`. */
  isEvenlySpaced: boolean;
  /** Whether most rows have the same time as the previous row, as with dates that have no time of day. */
  isCoarse: boolean;
}

/** Excludes columns that are constant or have no consistent direction. */
export function detectTimeColumns(table: DataTable): TimeColumn[] {
  return listCandidateColumns(table).flatMap((column) => {
    const orders: DateOrder[] = table.request.dates ? [table.request.dates] : ['day-first', 'month-first'];
    const timeColumns = orders.flatMap((order) => analyzeTimeColumn(table, column, order) ?? []);
    return timeColumns.sort((a, b) => +b.isEvenlySpaced - +a.isEvenlySpaced || a.step - b.step).slice(0, 1);
  });
}

/** Whether the first row has a date or a time that the spec does not use. */
export function hasUnusedDates(table: DataTable): boolean {
  return listCandidateColumns(table).some((column) => classifyTimestamp(table.getSampleCells(column)[0]) !== null);
}

/** A date column and a time-of-day column are merged into one candidate. */
function listCandidateColumns(table: DataTable): DataColumn[] {
  const columns = table.otherColumns.flatMap((column) => {
    const [first = ''] = table.getSampleCells(column);
    const [format, value] = [classifyTimestamp(addDefaultYear(first)), parsePeriodNumber(first)];
    const hasTimeName = TIME_COLUMN_NAME.test(column.name) || PERIOD_PREFIX.test(first);
    return format || detectEpochFormat(value) || (hasTimeName && !Number.isNaN(value)) ? [{ column, format }] : [];
  });
  const [day, time] = ['day', 'time'].map((expected) => columns.find(({ format }) => format === expected)?.column);
  const singleColumns = columns.map(({ column }) => column);
  if (!day || !time) return singleColumns;
  const joinedColumn = new DataColumn(table, [...day.indices, ...time.indices], day.key);
  return [joinedColumn, ...singleColumns.filter((column) => column !== day && column !== time)];
}

function analyzeTimeColumn(table: DataTable, column: DataColumn, order: DateOrder): TimeColumn | null {
  const texts = table.getSampleCells(column);
  const isTextual = classifyTimestamp(addDefaultYear(texts[0])) !== null;
  const isDated = isTextual || guessDateFormat(table.request, column.name, texts) !== null;
  const createReader = (): CellReader =>
    isDated ? createDateReader(table, column, order) : (cells) => parsePeriodNumber(column.readText(cells));
  const times = table.sample.map(createReader()).filter((time) => !Number.isNaN(time));
  const allSteps = times.slice(1).map((time, index) => time - times[index]);
  const steps = allSteps.filter((step) => step !== 0);
  // One unparsable row may be a footer. More mean that the format is wrong.
  if (steps.length === 0 || times.length < texts.length - (texts.length > 3 ? 1 : 0)) return null;
  const direction = median(steps.map((step) => -step)) > 0 ? -1 : 1;
  const step = Math.abs(median(steps.map((delta) => direction * delta)));
  const regularCount = steps.filter((delta) => Math.abs(direction * delta - step) <= STEP_TOLERANCE * step).length;
  const forwardCount = steps.filter((delta) => direction * delta > 0).length;
  const isEvenlySpaced = regularCount === allSteps.length;
  const isRegular = regularCount > steps.length / 2;
  const isNamedOrTextual = TIME_COLUMN_NAME.test(column.name) || isTextual;
  if (!isRegular && !(isDated && isNamedOrTextual && forwardCount >= 0.75 * steps.length)) return null;
  const isCoarse = steps.length < allSteps.length / 2;
  return { column, isDated, createReader, firstTime: times[0], direction, step, isEvenlySpaced, isCoarse };
}

function createDateReader(table: DataTable, column: DataColumn, order: DateOrder): CellReader {
  const texts = table.getSampleCells(column);
  const format = guessDateFormat(table.request, column.name, texts);
  const dateParser = new DateParser(order, () => order);
  const parser = new TimestampParser({ ...table.request, asIs: ['repeated-hour'] }, dateParser, true);
  const lacksYear = classifyTimestamp(texts[0]) === null;
  return (cells) => {
    const text = column.readText(cells);
    if (text === '') return NaN;
    try {
      if (format) return parser.parseNumber(parseLenientNumber(text), format, column.key);
      return parser.parseText(lacksYear ? addDefaultYear(text) : text, column.key);
    } catch (error) {
      if (error instanceof DataError) return NaN;
      throw error;
    }
  };
}

/** Parses "Week 12" as 12. */
function parsePeriodNumber(text: string): number {
  return parseLenientNumber(text.replace(PERIOD_PREFIX, ''));
}

/** Adds an arbitrary year to a date that has none, such as `Mar 14` or `03/14 10:05`. Only differences matter. */
function addDefaultYear(text: string): string {
  if (classifyTimestamp(text) !== null) return text;
  return text
    .replace(/^\d\d?\/\d\d?(?= |$)/, '$&/2001')
    .replace(/^(?:\d\d?[ -]\p{L}{3,9}|\p{L}{3,9}[ -]\d\d?|\p{L}{3})(?=,? \d+:|$)/u, '$& 2001');
}
