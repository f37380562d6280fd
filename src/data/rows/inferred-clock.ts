import { formatNumber } from '../../numerics/format';
import { getSecondsPerUnit } from '../../numerics/time-units';
import { checkSingleSeries } from '../validation/stacked-series';
import { DataError, quoteCell, type DataQuickFix } from '../error';
import { COMMON_TIME_UNITS, createOrderFix, UNIT_EXPOSURE_FIX } from '../quick-fixes';
import { usesElapsedTime } from '../request';
import type { CellReader, DataTable } from '../table/table';
import { STEP_TOLERANCE, detectTimeColumns, type TimeColumn } from './time-columns';

/** An unparsable time is far slower than a valid one, so the column is abandoned after this many. */
const MAX_PARSE_FAILURES = 1000;

/**
 * Without `data.clock`, rows are read top to bottom, each with length 1. This class checks that assumption against a
 * detected time column. Its only inference is that evenly spaced descending dates mean newest first.
 */
export class InferredClock {
  readonly reversedBy: string | null = null;
  private readonly readCell: CellReader;
  /** The column's step for a row of length 1; null if row lengths are not checked. */
  private readonly unitStep: number | null;
  private previous = { time: NaN, row: 0 };
  private shouldCheckOrder: boolean;
  private hasRepeated = false;
  private parseFailures = 0;

  private constructor(
    private readonly table: DataTable,
    private readonly timeColumn: TimeColumn,
    directionsAgree: boolean,
  ) {
    const { order, kind } = table.request;
    this.readCell = timeColumn.createReader();
    this.shouldCheckOrder = kind !== 'gaps' && kind !== 'event';
    if (order === null && timeColumn.direction < 0) {
      const isClock = timeColumn.isDated && timeColumn.isEvenlySpaced && directionsAgree && kind !== 'gaps';
      if (!isClock || (table.sample.length <= 2 && !hasUnitStep(table, timeColumn))) this.rejectDescendingOrder();
      this.reversedBy = timeColumn.column.name;
    }
    const matchesOrder = order === null || timeColumn.direction === (order === 'oldest-first' ? 1 : -1);
    this.unitStep = matchesOrder ? getUnitStep(table, timeColumn) : null;
  }

  /** Returns null if the table has no time column. */
  static detect(table: DataTable): InferredClock | null {
    const timeColumns = detectTimeColumns(table);
    const computeRank = (column: TimeColumn): number =>
      8 * +column.isDated + 4 * +column.isEvenlySpaced + 2 * +(column.direction > 0) + +hasUnitStep(table, column);
    const [best] = timeColumns.toSorted((a, b) => computeRank(b) - computeRank(a));
    const directionsAgree = timeColumns.every(({ isDated, direction }) => !isDated || direction === best.direction);
    return best ? new InferredClock(table, best, directionsAgree) : null;
  }

  /** Whether the column puts the first row at time 0. */
  get startsAtZero(): boolean {
    return !this.timeColumn.isDated && this.timeColumn.firstTime === 0;
  }

  /** Returns a row's time in multiples of `unitStep`. Call in file order. */
  readTime(cells: readonly string[], row: number): number {
    if ((!this.shouldCheckOrder && this.unitStep === null) || this.parseFailures > MAX_PARSE_FAILURES) return NaN;
    const time = this.readCell(cells);
    if (Number.isNaN(time)) this.parseFailures++;
    else {
      const delta = this.timeColumn.direction * (time - this.previous.time);
      if (this.shouldCheckOrder && delta <= 0) this.checkRepeat(row, delta);
      this.previous.time = time;
      this.previous.row = row;
    }
    return time / (this.unitStep ?? NaN);
  }

  /** Call for each row that the verdict depends on. `elapsed` is the time since the previous row. */
  checkSpacing(elapsed: number, row: number): void {
    if (!(elapsed > 1.5 || (elapsed < 0.5 && elapsed >= 0 && this.shouldCheckOrder))) return;
    // A missing measurement is uninformative, but an omitted count may be 0.
    if (elapsed > 1 && ['values', 'means'].includes(this.table.request.kind)) return;
    const cause = elapsed > 1 ? 'Are rows left out, or did the clocks change?' : 'Is a row there twice?';
    const message = `this row comes ${formatNumber(elapsed)} rows' time after the one before. ${cause}`;
    throw this.createSpacingError(message, row);
  }

  /** Call after the last row, so that stacked series are reported first. */
  checkMedianSpacing(): void {
    const { timeColumn, unitStep, table } = this;
    if (unitStep === null || isSameStep(timeColumn.step, unitStep)) return;
    const spacingText = `${formatNumber(timeColumn.step / unitStep)} ${table.request.timeUnit ?? 'units of time'}`;
    throw this.createSpacingError(`the rows are ${spacingText} apart, but with no exposure each counts as 1.`, null);
  }

  private get quotedName(): string {
    return quoteCell(this.timeColumn.column.name);
  }

  private rejectDescendingOrder(): void {
    const message = `${this.quotedName} falls down the file, so the newest row may come first. Say which way the rows run with data.order.`;
    const quickFixes = [createOrderFix('newest-first'), createOrderFix('oldest-first')];
    throw new DataError('data-order', message, { quickFixes });
  }

  private checkRepeat(row: number, delta: number): void {
    const { table, timeColumn } = this;
    const isStacked = !this.hasRepeated && checkSingleSeries(table, timeColumn.column, [this.previous.row, row]);
    this.hasRepeated = true;
    // Numbers that are not dates may wrap around, as hours of the day do.
    if (isStacked || !timeColumn.isDated || table.request.order !== null) this.shouldCheckOrder = false;
    if (!this.shouldCheckOrder || delta === 0) return;
    const message = `${this.quotedName} turns back here, so the rows are out of order, or the clocks changed. Give data.clock, with data.time_zone if they did, or data.order.`;
    const orderFix = createOrderFix(timeColumn.direction > 0 ? 'oldest-first' : 'newest-first');
    const quickFixes = [this.createClockFix(`Sort the rows by ${this.quotedName}`), orderFix];
    throw new DataError('data-order', message, { row, quickFixes });
  }

  private createSpacingError(description: string, row: number | null): DataError {
    const { mainColumn, request } = this.table;
    const quickFixes: DataQuickFix[] = [this.createClockFix(`Take each row's length from ${this.quotedName}`)];
    if (request.kind === 'values') {
      const title = `The same, with ${quoteCell(mainColumn.name)} as the mean over the row`;
      quickFixes.push({ ...this.createClockFix(title), rename: { 'data.values': 'means' } });
    }
    quickFixes.push(UNIT_EXPOSURE_FIX);
    const message = `By ${this.quotedName}, ${description} Give data.clock or data.exposure.`;
    return new DataError('data-spacing', message, { key: mainColumn.key, row, quickFixes });
  }

  private createClockFix(title: string): DataQuickFix {
    const { table, timeColumn } = this;
    const names = timeColumn.column.indices.map((index) => table.layout.names[index]);
    const unit = COMMON_TIME_UNITS.find((name) => isSameStep(timeColumn.step, Number(getSecondsPerUnit(name))));
    const needsUnit = timeColumn.isDated && table.request.timeUnit === null && unit !== undefined;
    return { title, set: { 'data.clock': names, ...(needsUnit && { time_unit: unit }) } };
  }
}

function isSameStep(step: number, expectedStep: number): boolean {
  return Math.abs(step / expectedStep - 1) <= STEP_TOLERANCE;
}

function hasUnitStep({ request }: DataTable, { isDated, step }: TimeColumn): boolean {
  const units = request.timeUnit === null ? COMMON_TIME_UNITS : [request.timeUnit];
  return units.some((unit) => isSameStep(step, isDated ? Number(getSecondsPerUnit(unit)) : 1));
}

/** Returns the column's step for a row of length 1, or null if row lengths are explicit or not given by the column. */
function getUnitStep({ request }: DataTable, { column, isDated, isCoarse, step }: TimeColumn): number | null {
  const seconds = getSecondsPerUnit(request.timeUnit);
  if (!usesElapsedTime(request) || isCoarse || (request.timeUnit !== null && seconds === null)) return null;
  if (isDated) return seconds ?? step;
  const columnSeconds = getSecondsPerUnit(column.name);
  if (columnSeconds !== null) return seconds === null ? step : seconds / columnSeconds;
  return /^(?:t|time|elapsed)\b/i.test(column.name) ? 1 : null;
}
