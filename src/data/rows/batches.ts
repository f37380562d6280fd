import type { Batch, BatchObserver } from '../../core/index';
import { checkExposureStartsFromZero, checkTotalsStartFromZero } from '../validation/first-row';
import { OutlierDetector } from '../validation/outliers';
import { checkAmountsNotCumulative, checkExposureNotCumulative } from '../validation/cumulative';
import { checkSingleSeries } from '../validation/stacked-series';
import { checkWindowHasRows } from '../validation/observation-window';
import { DataError, quoteCell } from '../error';
import type { DataTable } from '../table/table';
import { usesElapsedTime } from '../request';
import { RowCounts, type DataReadResult } from '../read-result';
import { ArmJoiner } from './arm-joiner';
import type { ParsedRow } from './row-parser';
import { readInTimeOrder, type RowClocks, type RowConsumer } from './order';
import { SeriesReader, type RowStatus } from './series';
import { hasUnusedDates } from './time-columns';

/** The maximum number of leading batches kept for validation, and of zeros at their start. */
const MAX_LEADING_BATCHES = 200;
const MAX_LEADING_ZEROS = 50;

/** Feeds an observer each row of counts, trials or a signal, oldest first. */
export function readBatches<T extends BatchObserver>(table: DataTable, createObserver: () => T): DataReadResult<T> {
  const { consumer, ...order } = readInTimeOrder(table, (clocks) => new BatchBuilder(table, clocks, createObserver()));
  return { ...order, ...consumer.finish() };
}

/** Converts rows, received in time order, to batches. */
class BatchBuilder<T extends BatchObserver> implements RowConsumer {
  private readonly rowCounts = new RowCounts();
  private readonly series: SeriesReader;
  private readonly baseline: SeriesReader | null;
  private readonly armJoiner: ArmJoiner | null;
  private readonly outliers: OutlierDetector;
  /** With two arms these are the baseline arm's, which has more events and does not grow during a rollout. */
  private readonly leadingBatches: Batch[] = [];
  private readonly usesElapsedTime: boolean;
  private previous: ParsedRow | null = null;
  /** A first row that takes its length from the second, and is deferred until that arrives. */
  private deferredRow: ParsedRow | null = null;
  private firstTime = NaN;
  private lastTimeUsed = NaN;
  private shouldCheckRepeats: boolean;

  constructor(
    private readonly table: DataTable,
    private readonly clocks: RowClocks,
    private readonly observer: T,
  ) {
    const { request } = table;
    this.series = new SeriesReader(request, request);
    this.baseline = request.baseline && new SeriesReader(request.baseline, request);
    this.armJoiner = request.baselineWhere && new ArmJoiner(request);
    this.outliers = new OutlierDetector(table);
    this.usesElapsedTime = usesElapsedTime(request);
    this.shouldCheckRepeats = clocks.timeline !== null && request.kind !== 'event';
  }

  addRow(inputRow: ParsedRow): void {
    const row = this.armJoiner ? this.armJoiner.joinRow(inputRow) : inputRow;
    if (row === null) return;
    const { previous, deferredRow } = this;
    const { start, clock } = this.table.request;
    this.previous = row;
    if (previous === null) this.firstTime = row.time;
    else if (this.shouldCheckRepeats && row.time === previous.time) {
      this.shouldCheckRepeats = false;
      checkSingleSeries(this.table, this.table.getColumn(clock ?? [], 'data.clock'), [previous.row, row.row]);
    }
    const elapsed = row.time - (previous?.time ?? (start === null ? NaN : Math.min(row.time, 0)));
    if (!this.usesElapsedTime) return this.emitBatch(row, 1, start !== null && row.time < 0, NaN);
    if (!this.clocks.timeline) return this.emitBatch(row, 1, false, elapsed);
    if (deferredRow) this.emitBatch(deferredRow, elapsed, false, NaN);
    this.deferredRow = Number.isNaN(elapsed) && this.table.request.kind !== 'counter' ? row : null;
    // A row whose interval began before `data.start` includes observations from before it.
    const isBeforeStart = start !== null && (row.time <= 0 || (previous?.time ?? 0) < 0);
    if (!this.deferredRow) this.emitBatch(row, isBeforeStart ? NaN : elapsed, isBeforeStart, NaN);
  }

  finish(): Omit<DataReadResult<T>, 'isInFileOrder' | 'reversedBy'> {
    const { table, leadingBatches, rowCounts, observer } = this;
    const { timeline, inferredClock } = this.clocks;
    const startsAtZero = timeline
      ? table.request.start === null && this.firstTime === 0 && timeline.formatDate(0) === null
      : inferredClock?.startsAtZero;
    rowCounts.empty += this.armJoiner?.unpairedCount ?? 0;
    checkExposureStartsFromZero(table, leadingBatches);
    checkTotalsStartFromZero(table, leadingBatches, this.usesElapsedTime && (startsAtZero ?? false));
    checkExposureNotCumulative(table, leadingBatches);
    checkAmountsNotCumulative(table, leadingBatches);
    this.outliers.finish();
    if (rowCounts.afterEnd > 0) checkWindowHasRows(table, rowCounts, rowCounts.used + rowCounts.ignored);
    if (rowCounts.empty > 0 && rowCounts.used + rowCounts.ignored + rowCounts.beforeStart + rowCounts.afterEnd === 0) {
      const message = this.armJoiner
        ? 'No time has a row of each arm. Are data.where and data.baseline.where right?'
        : `The file has rows, but no observation in ${quoteCell(table.mainColumn.name)}. Is that the right column?`;
      throw new DataError('data-missing', message, { key: table.mainColumn.key, isTransient: true });
    }
    const isSpacingUnchecked = table.source.isGrowing && this.usesElapsedTime && !timeline && table.sample.length === 1;
    const needsSecondRow = this.deferredRow !== null || (isSpacingUnchecked === true && hasUnusedDates(table));
    const date = rowCounts.used > 0 && timeline ? timeline.formatDate(this.lastTimeUsed) : null;
    return { observer, rowCounts, needsSecondRow, unitCount: null, toClockTime: () => ({ clockTime: null, date }) };
  }

  /** `length` applies if there is no exposure. `spacing` is the time since the previous row by the inferred clock. */
  private emitBatch(row: ParsedRow, length: number, isBeforeStart: boolean, spacing: number): void {
    const { rowCounts, series, baseline } = this;
    const status = baseline
      ? this.addBothArms(row, baseline)
      : series.addRow(row.amount, row.exposure, length, row.intensity, row.row);
    if (status === 'empty') rowCounts.empty++;
    else if (status === 'baseline' || isBeforeStart) rowCounts.beforeStart++;
    else if (row.time > (this.clocks.timeline?.end ?? Infinity)) rowCounts.afterEnd++;
    else {
      const seriesBatch = series.toBatch(row.row);
      const batch = baseline ? this.combineArms(seriesBatch, baseline) : seriesBatch;
      const isUsed = this.observer.onBatch(batch);
      rowCounts.countRow(row.row, isUsed);
      if (this.armJoiner) rowCounts.countRow(row.row, isUsed);
      if (isUsed) {
        this.lastTimeUsed = row.time;
        this.clocks.inferredClock?.checkSpacing(spacing, row.row);
      }
      if (!baseline) this.outliers.addBatch(batch, row.amount, isUsed);
      const usesBaseline = baseline?.isCumulative === series.isCumulative;
      this.recordLeadingBatch(usesBaseline ? baseline.toBatch(row.row) : seriesBatch);
    }
  }

  /** A row is informative about the rate ratio only if it has both arms. */
  private addBothArms(row: ParsedRow, baseline: SeriesReader): RowStatus {
    const hasBothArms = !Number.isNaN(row.amount + row.baselineAmount);
    if (!hasBothArms && this.series.isCumulative !== baseline.isCumulative) {
      const message =
        'A count is missing, and only one arm is a running total, so the next row would cover two stretches.';
      throw new DataError('data-missing', message, { row: row.row });
    }
    const status = this.series.addRow(hasBothArms ? row.amount : NaN, row.exposure, 1, NaN, row.row);
    const baselineAmount = hasBothArms ? row.baselineAmount : NaN;
    const baselineStatus = baseline.addRow(baselineAmount, row.baselineExposure, 1, NaN, row.row);
    return status === 'observed' ? baselineStatus : status;
  }

  /** If one arm has no exposure, the other's events carry no information about the rate ratio. */
  private combineArms(batch: Batch, baseline: SeriesReader): Batch {
    const share = this.table.request.exposure === null ? NaN : batch.length / (batch.length + baseline.length);
    if (batch.length === 0 || baseline.length === 0) return { ...batch, amount: 0, length: 0, unobservedLength: 0 };
    return { ...batch, length: batch.amount + baseline.amount, unobservedLength: 0, share };
  }

  private recordLeadingBatch(batch: Batch): void {
    const { leadingBatches } = this;
    if (leadingBatches.length >= MAX_LEADING_BATCHES || batch.length === 0) return;
    const mayBeExcessZero = batch.amount === 0 && leadingBatches.length === MAX_LEADING_ZEROS;
    if (mayBeExcessZero && leadingBatches.every(({ amount }) => amount === 0)) return;
    // Copy the batch: if the first ones survived a garbage collection, V8 would pretenure all later ones.
    leadingBatches.push({ ...batch });
  }
}
