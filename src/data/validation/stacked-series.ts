import { quoteCell, quoteCells, failValidation } from '../error';
import { createWhereFix } from '../quick-fixes';
import type { DataColumn } from '../table/column';
import { parseLenientNumber } from '../table/numbers';
import type { DataTable } from '../table/table';
import { classifyTimestamp } from '../time/timestamp';

const MAX_SERIES = 50;
const MAX_QUICK_FIXES = 8;
/** Names under which a number tells series apart, and measures nothing. */
const LABEL_NAME = /(\b|_)(id|no|series|group|arm|version|release|build|channel|sensor|unit|line|host|code|status)$/i;

/** Where time repeats or starts again between two rows: refuses the file if another column shows a second series. */
export function checkSingleSeries(table: DataTable, clock: DataColumn, rows: readonly [number, number]): boolean {
  const pair: string[][] = [];
  table.forEachRow((cells, row) => !rows.includes(row) || pair.push(cells) < 2);
  const isSplitColumn = (column: DataColumn): boolean => {
    const [one, other] = pair.map((cells) => column.readText(cells));
    const isLabel = (Number.isNaN(parseLenientNumber(one)) && !classifyTimestamp(one)) || LABEL_NAME.test(column.name);
    return one !== other && one !== '' && other !== '' && isLabel && isSeriesLabel(table, column, clock);
  };
  const [found] = table.otherColumns
    .filter(isSplitColumn)
    .map((column) => ({ column, values: table.listDistinctValues(column, MAX_SERIES + 1).filter(Boolean) }))
    .sort((one, other) => one.values.length - other.values.length);
  if (!found || found.values.length > MAX_SERIES) return false;
  const { column, values } = found;
  const message = `${quoteCell(clock.name)} goes over the same time again, so the file seems to hold a series for each ${quoteCell(column.name)}: ${quoteCells(values)}. Choose one with data.where.`;
  const quickFixes = values
    .slice(0, MAX_QUICK_FIXES)
    .map((value) => createWhereFix(table.request, `Read only the rows of ${quoteCell(value)}`, column.name, [value]));
  const disableTitle = 'Judge all the rows together';
  failValidation(table.request.asIs, 'repeated-times', message, { row: Math.max(...rows), quickFixes, disableTitle });
  return true;
}

/** A series has each time once, and more than one row: a part's number or an operator's name is no series. */
function isSeriesLabel({ sample }: DataTable, column: DataColumn, clock: DataColumn): boolean {
  const countDistinct = (textOf: (cells: string[]) => string): number => new Set(sample.map(textOf)).size;
  const names = countDistinct((cells) => column.readText(cells));
  const pairCount = countDistinct((cells) => `${column.readText(cells)}\n${clock.readText(cells)}`);
  // Clocks that go back, or a row that was sent twice, repeat a few times even within a series.
  return 1.5 * names <= sample.length && pairCount > 0.9 * sample.length;
}
