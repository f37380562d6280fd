import type { DataColumn } from './column';
import { DistinctValues, compileRowFilter, type RowPredicate } from './row-filter';
import type { DataTable } from './table';

const MAX_OUTCOMES = 50;

/** Classifies rows by `data.event`, and records the values of non-events. Without that key, every row is an event. */
export class EventClassifier {
  readonly columns: { name: string; column: DataColumn; matches: RowPredicate; otherValues: DistinctValues }[];

  constructor(table: DataTable) {
    this.columns = Object.entries(table.request.event ?? {}).map(([name, values]) => ({
      name,
      column: table.getColumn(name, `data.event.${name}`),
      matches: compileRowFilter(table.layout, { [name]: values }, 'data.event'),
      otherValues: new DistinctValues(MAX_OUTCOMES),
    }));
  }

  isEvent(cells: readonly string[]): boolean {
    for (const { column, matches, otherValues } of this.columns) {
      if (matches(cells)) continue;
      otherValues.add(column.readText(cells));
      return false;
    }
    return true;
  }
}
