import { createAddEventFix, checkEventSpelling } from '../validation/filters';
import { DataError, quoteCell, quoteCells, failValidation } from '../error';
import { createWhereFix } from '../quick-fixes';
import { normalizeCell } from '../table/layout';
import { EventClassifier } from '../table/event-classifier';
import type { CellReader, DataTable } from '../table/table';

/** Returns a reader for one trial per row, which gives 1 for an event, 0 for the other outcome and NaN for no trial. */
export function createTrialReader(table: DataTable): { read: CellReader; finish(): void } {
  const classifier = new EventClassifier(table);
  // A column whose outcomes are listed in `data.where` needs no validation.
  const filteredNames = Object.keys(table.request.where).map(normalizeCell);
  const unfilteredColumns = classifier.columns.filter(({ name }) => !filteredNames.includes(normalizeCell(name)));
  let hasEvent = false;
  return {
    read(cells) {
      const isEvent = classifier.isEvent(cells);
      hasEvent ||= isEvent;
      if (isEvent) return 1;
      return unfilteredColumns.some(({ column }) => column.readText(cells) === '') ? NaN : 0;
    },
    finish() {
      for (const { name, otherValues } of unfilteredColumns) {
        checkTwoOutcomes(table, name, otherValues.values);
        // If the event occurs, a similar value is the other outcome, such as "unsuccessful" or "response: none".
        if (!hasEvent) checkEventSpelling(table, name, otherValues.values);
      }
    },
  };
}

function checkTwoOutcomes(table: DataTable, name: string, otherValues: readonly string[]): void {
  const { request } = table;
  const events = request.event?.[name] ?? [];
  const sample = table.getSampleCells(table.getColumn(name, 'data.event')).map(normalizeCell);
  const countInSample = (value: string): number => sample.filter((cell) => cell === normalizeCell(value)).length;
  const outcomes = otherValues.filter(Boolean).sort((a, b) => countInSample(b) - countInSample(a));
  if (outcomes.length > 1) {
    const [mostFrequent, ...rare] = outcomes;
    const message = `${quoteCell(name)} holds ${quoteCells(outcomes)} beside the event, but a trial has two outcomes. List those that count under data.where.`;
    const quickFixes = [
      createWhereFix(request, `Leave out ${quoteCells(rare)}`, name, [...events, mostFrequent]),
      createWhereFix(request, `Count ${quoteCells(outcomes)} as trials with no event`, name, [...events, ...outcomes]),
      createAddEventFix(table, name, rare[0]),
    ];
    throw new DataError('data-outcome', message, { key: 'data.event', quickFixes });
  }
  if (outcomes.length > 0 || otherValues.length === 0) return;
  const message = `${quoteCell(name)} is empty in every row but the events, so an empty cell may be a trial with no event, or no trial.`;
  failValidation(request.asIs, 'empty-cells', message, {
    key: 'data.event',
    quickFixes: [createWhereFix(request, 'An empty cell is a trial with no event', name, [...events, ''])],
    disableTitle: 'An empty cell is no trial',
    isTransient: true,
  });
}
