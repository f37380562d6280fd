import { checkNoUnusedTimeOfDay } from '../validation/time-of-day';
import { DataError } from '../error';
import type { DataReadResult } from '../read-result';
import { usesElapsedTime } from '../request';
import { RowStore } from '../row-store';
import type { DataColumn } from '../table/column';
import type { DataTable } from '../table/table';
import { createTimeline, type Timeline } from '../time/timeline';
import { createEmptyCellError, createRowParser, type ParsedRow } from './row-parser';
import { InferredClock } from './inferred-clock';

/** Receives rows oldest first. */
export interface RowConsumer {
  addRow(row: ParsedRow): void;
}

/** The source of row times: `data.clock`, or else an inferred time column that is used only for checks. */
export interface RowClocks {
  timeline: Timeline | null;
  inferredClock: InferredClock | null;
}

type ConsumerFactory<T> = (clocks: RowClocks) => T;
type OrderedRead<T> = { consumer: T } & Pick<DataReadResult<unknown>, 'isInFileOrder' | 'reversedBy'>;

/** Streams sorted rows in constant memory. Unsorted rows are buffered, and replayed in order to a new consumer. */
export function readInTimeOrder<T extends RowConsumer>(table: DataTable, factory: ConsumerFactory<T>): OrderedRead<T> {
  if (table.request.clock) return readByClock(table, factory);
  const inferredClock = InferredClock.detect(table);
  const consumer = factory({ timeline: null, inferredClock });
  const reversedBy = inferredClock?.reversedBy ?? null;
  const buffer = table.request.order === 'newest-first' || reversedBy !== null ? new RowBuffer() : null;
  streamRows(table, (cells, row) => inferredClock?.readTime(cells, row) ?? NaN, buffer ?? consumer);
  inferredClock?.checkMedianSpacing();
  for (let index = (buffer?.length ?? 0) - 1; buffer && index >= 0; index--) consumer.addRow(buffer.getRow(index));
  return { consumer, isInFileOrder: buffer === null, reversedBy };
}

function readByClock<T extends RowConsumer>(table: DataTable, factory: ConsumerFactory<T>): OrderedRead<T> {
  const clock = table.getColumn(table.request.clock ?? [], 'data.clock');
  const isOrderOnly = !usesElapsedTime(table.request);
  if (!isOrderOnly) checkNoUnusedTimeOfDay(table, clock);
  const createClockTimeline = (): Timeline => createTimeline(table, clock, isOrderOnly);
  const readAll = (timeline: Timeline, consumer: RowConsumer, mustAscend: boolean): boolean => {
    const isComplete = streamRows(table, (cells) => timeline.readTime(cells), consumer, { clock, mustAscend });
    if (isComplete) timeline.finish();
    return isComplete;
  };
  if (isSampleSorted(table, createClockTimeline())) {
    const timeline = createClockTimeline();
    const consumer = factory({ timeline, inferredClock: null });
    if (readAll(timeline, consumer, true)) return { consumer, isInFileOrder: true, reversedBy: null };
  }
  const [timeline, buffer] = [createClockTimeline(), new RowBuffer()];
  readAll(timeline, buffer, false);
  const consumer = factory({ timeline, inferredClock: null });
  for (const index of buffer.sortIndicesByTime()) consumer.addRow(buffer.getRow(index));
  return { consumer, isInFileOrder: false, reversedBy: null };
}

/** Checked first, since a consumer may reject an out-of-order row before the order is detected. */
function isSampleSorted(table: DataTable, timeline: Timeline): boolean {
  try {
    const times = table.sample.map((cells) => timeline.readTime(cells));
    return !times.some((time, index) => time < times[index - 1]);
  } catch (error) {
    // The error recurs, with its row number, when the file is read.
    if (error instanceof DataError) return false;
    throw error;
  }
}

/** Parses each row and passes it to `consumer`. Returns false if it stopped at an out-of-order row. */
function streamRows(
  table: DataTable,
  readTime: (cells: readonly string[], row: number) => number,
  consumer: RowConsumer,
  clockOptions?: { clock: DataColumn; mustAscend: boolean },
): boolean {
  const parser = createRowParser(table);
  let previousTime = -Infinity;
  let isInOrder = true;
  table.forEachRow((cells, row) => {
    const parsed = parser.parseRow(cells, row);
    parsed.time = readTime(cells, row);
    if (clockOptions && Number.isNaN(parsed.time)) {
      if (Number.isNaN(parsed.amount)) return true;
      throw createEmptyCellError(clockOptions.clock.name, 'data.clock');
    }
    isInOrder = !(clockOptions?.mustAscend && parsed.time < previousTime);
    previousTime = parsed.time;
    if (isInOrder) consumer.addRow(parsed);
    return isInOrder;
  });
  if (isInOrder) parser.finish();
  return isInOrder;
}

/** Buffers rows for reordering. */
class RowBuffer extends RowStore implements RowConsumer {
  constructor() {
    super(8);
  }

  addRow({ row, time, amount, exposure, intensity, baselineAmount, baselineExposure, isBaseline }: ParsedRow): void {
    this.add(row, time, amount, exposure, intensity, baselineAmount, baselineExposure, +isBaseline);
  }

  getRow(index: number): ParsedRow {
    const getField = (fieldIndex: number): number => this.get(index, fieldIndex);
    return {
      row: getField(0),
      time: getField(1),
      amount: getField(2),
      exposure: getField(3),
      intensity: getField(4),
      baselineAmount: getField(5),
      baselineExposure: getField(6),
      isBaseline: getField(7) === 1,
    };
  }

  /** Rows with equal times keep the file's overall direction. */
  sortIndicesByTime(): number[] {
    const getTime = (index: number): number => this.get(index, 1);
    const indices = Array.from({ length: this.length }, (_, index) => index);
    if (this.length > 0 && getTime(0) > getTime(this.length - 1)) indices.reverse();
    return indices.sort((a, b) => getTime(a) - getTime(b));
  }
}
