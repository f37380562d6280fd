import type { BatchObserver, EventObserver } from '../core/index';
import { checkWhereMatches } from './validation/filters';
import { readGaps } from './events/gaps';
import { readEventTimes } from './events/times';
import { readBatches } from './rows/batches';
import type { DataTable } from './table/table';
import type { DataReadResult } from './read-result';

/** A file that turns out to be unsorted is replayed to a new observer, so the reader takes factories. */
export interface ObserverFactories<ForEvents, ForBatches> {
  createEventObserver(): ForEvents;
  createBatchObserver(): ForBatches;
}

/** Feeds `table` to an observer in time order. Throws a `DataError` if the data do not match the spec. */
export function readObservations<ForEvents extends EventObserver, ForBatches extends BatchObserver>(
  table: DataTable,
  { createEventObserver, createBatchObserver }: ObserverFactories<ForEvents, ForBatches>,
): DataReadResult<ForEvents | ForBatches> {
  checkWhereMatches(table);
  const { kind } = table.request;
  if (kind === 'times') return readEventTimes(table, createEventObserver);
  return kind === 'gaps' ? readGaps(table, createEventObserver) : readBatches(table, createBatchObserver);
}
