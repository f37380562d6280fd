import type { EventObserver } from '../../core/index';
import { checkEventSpelling } from '../validation/filters';
import { checkNoUnusedTimeOfDay } from '../validation/time-of-day';
import { SummaryRowDetector } from '../validation/summary-rows';
import { checkSharedClock } from '../validation/unit-clocks';
import {
  checkWindowHasRows,
  checkNoLateStart,
  checkEventPrecedesStart,
  rejectEventWithoutTime,
} from '../validation/observation-window';
import { RowStore } from '../row-store';
import { EventClassifier } from '../table/event-classifier';
import type { DataTable } from '../table/table';
import { RowCounts, type DataReadResult } from '../read-result';
import { createTimeline, type Timeline } from '../time/timeline';
import { createUnitGroup, type UnitGroup } from './unit-group';

/** Returns false to stop the iteration. */
type EventVisitor = (time: number, row: number) => boolean;

/** The result of one pass over a file of event times. */
interface PassResult {
  rowCounts: RowCounts;
  timeline: Timeline;
  /** The time of the latest row in the observation window, whether or not it is an event. */
  latestTime: number;
}

/**
 * Feeds an observer each event, oldest first, and then the end of observation. Streams the file in constant memory; if
 * a time is out of order, sorts the times and replays them to a new observer.
 */
export function readEventTimes<T extends EventObserver>(table: DataTable, createObserver: () => T): DataReadResult<T> {
  const { request, source } = table;
  checkNoUnusedTimeOfDay(table, table.mainColumn);
  const units = createUnitGroup(table);
  let observer = createObserver();
  const orderedPass = readInOrder(table, units, observer);
  if (!orderedPass) checkSharedClock(table);
  const { rowCounts, timeline, latestTime } = orderedPass ?? readSorted(table, units, (observer = createObserver()));
  // In a growing file, rows not yet written may precede `data.end`.
  const end = timeline.end < Infinity && !source.isGrowing ? timeline.end : latestTime;
  observer.onEnd(units.toTimeOnTest(Math.min(end, units.end)));
  return {
    observer,
    rowCounts,
    isInFileOrder: orderedPass !== null && typeof request.units !== 'string',
    reversedBy: null,
    needsSecondRow: false,
    unitCount: request.units === null ? null : units.size,
    toClockTime: (time) => ({
      clockTime: request.units === null ? null : units.toClockTime(time),
      date: timeline.formatDate(units.toClockTime(time)),
    }),
  };
}

/** Returns null at the first event that is out of order. */
function readInOrder(table: DataTable, units: UnitGroup, observer: EventObserver): PassResult | null {
  const rowCounts = new RowCounts();
  let previousTime = 0;
  return scanEvents(table, rowCounts, (time, row) => {
    if (time < previousTime) return false;
    rowCounts.countRow(row, observer.onEvent(units.toTimeOnTest((previousTime = time))));
    return true;
  });
}

function readSorted(table: DataTable, units: UnitGroup, observer: EventObserver): PassResult {
  const rowCounts = new RowCounts();
  const store = new RowStore(2);
  const pass = scanEvents(table, rowCounts, (time, row) => {
    store.add(time, row);
    return true;
  }) as PassResult;
  // A typed array sorts many times faster than pairs, and only the last event used needs its row number.
  const times = new Float64Array(store.length).map((_, index) => store.get(index, 0)).sort();
  while (rowCounts.used < times.length && observer.onEvent(units.toTimeOnTest(times[rowCounts.used]))) rowCounts.used++;
  rowCounts.ignored = times.length - rowCounts.used;
  const lastTime = times[rowCounts.used - 1];
  for (let index = 0, tieCount = rowCounts.used && rowCounts.used - times.indexOf(lastTime); tieCount > 0; index++) {
    if (store.get(index, 0) === lastTime && --tieCount === 0) rowCounts.lastRow = store.get(index, 1);
  }
  return pass;
}

/** Visits the events in the observation window and counts the other rows. Returns null if `visit` returns false. */
function scanEvents(table: DataTable, rowCounts: RowCounts, visit: EventVisitor): PassResult | null {
  const { mainColumn, request } = table;
  const timeline = createTimeline(table, mainColumn);
  const classifier = new EventClassifier(table);
  const summaryRows = new SummaryRowDetector(table);
  const origin = typeof request.start === 'number' ? request.start : NaN;
  let [earliestTime, latestTime, rowsInWindow, shouldContinue] = [Infinity, 0, 0, true];
  table.forEachRow((cells, row) => {
    const isEvent = classifier.isEvent(cells);
    const time = timeline.readTime(cells);
    if (Number.isNaN(time)) {
      if (isEvent) rejectEventWithoutTime(table, cells);
      rowCounts.empty++;
      return true;
    }
    summaryRows.addRow(cells, row, time + origin);
    if (time < 0) {
      if (isEvent) checkEventPrecedesStart(table, timeline, mainColumn.readText(cells), time);
      if (isEvent) rowCounts.beforeStart++;
    } else if (isEvent && time > timeline.end) rowCounts.afterEnd++;
    else {
      rowsInWindow++;
      earliestTime = Math.min(earliestTime, time);
      latestTime = Math.max(latestTime, Math.min(time, timeline.end));
      if (isEvent) shouldContinue = visit(time, row);
    }
    return shouldContinue;
  });
  if (!shouldContinue) return null;
  timeline.finish();
  summaryRows.finish();
  for (const { name, otherValues } of classifier.columns) checkEventSpelling(table, name, otherValues.values);
  checkWindowHasRows(table, rowCounts, rowsInWindow);
  if (rowsInWindow > 0) checkNoLateStart(table, earliestTime, latestTime, rowsInWindow);
  return { rowCounts, timeline, latestTime };
}
