import type { Table } from '../summary';

/** Matches a cell that starts with a number, or the dash for a missing number. */
const NUMERIC_PREFIX = /^[-−+<>≤≥≈± ]*[\d∞]|^–$/;

/** Returns whether at least half of the cells in `column` are numeric. Such columns are right-aligned. */
export function isNumericColumn({ rows }: Pick<Table, 'rows'>, column: number): boolean {
  return 2 * rows.filter((cells) => NUMERIC_PREFIX.test(cells[column])).length >= rows.length;
}

/** Returns the first `maxRows` rows of `table`, with `fullTableHint` in the note if any are dropped. */
export function truncateTable(table: Table, maxRows: number, fullTableHint: string): Table {
  const { rows, note = '' } = table;
  if (rows.length <= maxRows) return table;
  const truncationNote = `These are the first ${maxRows} of ${rows.length} rows; ${fullTableHint}.`;
  return { ...table, rows: rows.slice(0, maxRows), note: `${truncationNote} ${note}`.trim() };
}
