import { DataError, quoteCell, type DataQuickFix } from '../error';
import { getExposureKey, type DataRequest, type DataSource, type DataExpectation } from '../request';
import { DataColumn } from './column';
import { isEmptyRow, EMPTY_CELL_SENTINEL, readBlocks } from './csv';
import { HeaderRows } from './header-rows';
import { findColumnIndex, findLayout, type TableLayout } from './layout';
import { DistinctValues, compileColumnFilters, compileRowFilter, type RowPredicate } from './row-filter';

const MAX_ROWS = 20_000_000;
const MAX_BYTES = 4e9;
const SAMPLE_ROWS = 200;

/** Returns false to stop the iteration. */
type RowVisitor = (cells: string[], row: number) => boolean;
export type CellReader = (cells: readonly string[]) => number;

/** The rows of a data file that a spec selects, with their header. */
export class DataTable {
  readonly layout: TableLayout;
  /** The column that holds the observations. */
  readonly mainColumn: DataColumn;
  /** The number of the last row, if it has no line end. Set once the rows have been read. */
  unterminatedRow: number | null = null;
  /** The row number of the first empty line between two rows. */
  firstEmptyLine: number | null = null;
  /** Null unless the baseline arm has separate rows. */
  readonly isBaseline: RowPredicate | null;
  private readonly usedIndices: ReadonlySet<number>;
  private readonly headerRows: HeaderRows;
  private readonly isSelected: RowPredicate;
  private readonly isSkipped: RowPredicate;
  private cachedSample: string[][] | null = null;

  constructor(
    readonly source: DataSource,
    readonly request: DataRequest,
    readonly expectation: DataExpectation,
    private readonly onProgress?: (fraction: number) => void,
  ) {
    if (source.byteLength > MAX_BYTES) throw new DataError('data-limit', 'The file is over the limit of 4 GB.');
    const { kind, column, joinedColumns, where, baselineWhere, skip } = request;
    this.layout = findLayout(source, column, kind === 'event' ? `data.event.${column}` : `data.${kind}`);
    this.mainColumn = this.getColumn([column, ...joinedColumns], `data.${kind}`);
    this.usedIndices = new Set(listUsedColumns(request).map(([name, key]) => findColumnIndex(this.layout, name, key)));
    const hasMainCell: RowPredicate = (cells) => kind !== 'event' && this.mainColumn.readText(cells) !== '';
    this.headerRows = new HeaderRows(this.layout, hasMainCell);
    const matchesWhere = compileRowFilter(this.layout, where, 'data.where');
    const isBaseline = baselineWhere && compileRowFilter(this.layout, baselineWhere, 'data.baseline.where');
    this.isBaseline = isBaseline;
    this.isSelected = isBaseline ? (cells) => matchesWhere(cells) || isBaseline(cells) : matchesWhere;
    const skipFilters = compileColumnFilters(this.layout, skip, 'data.skip');
    this.isSkipped = skipFilters.length === 0 ? () => false : (cells) => skipFilters.some((matches) => matches(cells));
  }

  getColumn(names: string | readonly string[], key: string): DataColumn {
    const indices = [names].flat().map((name) => findColumnIndex(this.layout, name, key));
    return new DataColumn(this, indices, key);
  }

  /** The named columns that the spec does not read, though it may filter on them. */
  get otherColumns(): DataColumn[] {
    const indices = this.layout.names.flatMap((name, index) => (name && !this.usedIndices.has(index) ? [index] : []));
    return indices.map((index) => new DataColumn(this, [index], this.mainColumn.key));
  }

  /** The first `SAMPLE_ROWS` selected rows. */
  get sample(): string[][] {
    if (this.cachedSample) return this.cachedSample;
    const rows: string[][] = [];
    this.forEachRow((cells) => rows.push(cells) < SAMPLE_ROWS);
    return (this.cachedSample = rows);
  }

  /** Returns the non-empty cells of `column` in the sample. */
  getSampleCells(column: DataColumn): string[] {
    return this.sample.map((cells) => column.readText(cells)).filter(Boolean);
  }

  /** Returns the first `maxCount` distinct values of `column`. */
  listDistinctValues(column: DataColumn, maxCount: number, scope: 'selected' | 'all' = 'selected'): string[] {
    const distinct = new DistinctValues(maxCount);
    this.scanRows((cells) => (scope === 'selected' && !this.isSelected(cells)) || distinct.add(column.readText(cells)));
    return distinct.values;
  }

  /** Returns the quick fix that skips rows with `cells[index]`, or none if that cell or its column name is empty. */
  createSkipFixes(cells: readonly string[], index: number): DataQuickFix[] {
    const [name, cell] = [this.layout.names[index], cells[index].trim()];
    const { skip } = this.request;
    const values = [...(Object.hasOwn(skip, name) ? skip[name] : []), cell];
    if (!name || !cell) return [];
    return [{ title: `Leave out the row ${quoteCell(cell)}`, set: { 'data.skip': { ...skip, [name]: values } } }];
  }

  /** Visits each selected row. Sets `row` on a `DataError` that `visit` throws. */
  forEachRow(visit: RowVisitor): void {
    this.scanRows(visit, this.isSelected);
  }

  /** Like `forEachRow`, but filters by `isSelected` instead of `data.where`. */
  scanRows(visit: RowVisitor, isSelected: RowPredicate = () => true): void {
    const { rowsAbove, names } = this.layout;
    const isSingleColumn = names.length === 1;
    let row = rowsAbove;
    let previousRow = 0;
    try {
      for (const { rows, fraction, isUnterminated } of readBlocks(this.source, this.layout)) {
        if (isUnterminated) this.unterminatedRow = row + 1;
        if (isUnterminated && this.source.isGrowing) return;
        for (const cells of rows) {
          row++;
          if (isEmptyRow(cells) && !(isSingleColumn && cells[0] === EMPTY_CELL_SENTINEL)) continue;
          if (previousRow > 0 && row > previousRow + 1) this.firstEmptyLine ??= previousRow + 1;
          previousRow = row;
          if (this.headerRows.includes(cells) || this.isSkipped(cells)) continue;
          if (cells.length !== names.length) this.checkCellCount(cells, isUnterminated);
          if (isSelected(cells) && !visit(cells, row)) return;
        }
        if (row - rowsAbove > MAX_ROWS) throw new DataError('data-limit', 'The limit is 20 million rows.');
        this.onProgress?.(fraction);
      }
    } catch (error) {
      if (error instanceof DataError && error.code !== 'data-file') error.row ??= row;
      throw error;
    }
  }

  /** Throws if the cell count differs from the header's, unless no cell can have shifted into another column. */
  private checkCellCount(cells: string[], isUnterminated: boolean): void {
    const { names, sample, separator } = this.layout;
    const mismatch = `The row has ${cells.length} ${cells.length === 1 ? 'cell' : 'cells'}, but the header has ${names.length}.`;
    if (cells.length < names.length) {
      const usesFirstColumnOnly =
        this.usedIndices.size === 1 && this.usedIndices.has(0) && Object.keys(this.request.where).length === 0;
      if (isEmptyRow(names.slice(cells.length)) || (usesFirstColumnOnly && !isUnterminated)) return;
      const hint = isUnterminated ? 'Is it still being written?' : 'Keep the separators around empty cells.';
      const quickFixes = cells.length === 1 && !isUnterminated ? this.createSkipFixes(cells, 0) : [];
      throw new DataError('data-ragged', `${mismatch} ${hint}`, { quickFixes });
    }
    // Some programs end every row but the header with a separator.
    if (cells.length === sample[this.headerRows.unitRowCount]?.length && isEmptyRow(cells.slice(names.length))) return;
    const cause = separator === ',' ? 'a comma, even a decimal one,' : 'the separator';
    throw new DataError('data-ragged', `${mismatch} A cell that holds ${cause} needs quotation marks.`);
  }
}

/** Returns each column that `request` reads, with the spec key that names it. */
function listUsedColumns(request: DataRequest): [name: string, key: string][] {
  const { kind, joinedColumns, baseline, clock, intensity, units, event } = request;
  const entries = [request, ...(baseline ? [baseline] : [])].flatMap((series): [unknown, string][] => [
    [series.column, `${series.section}.${series.kind}`],
    [series.exposure, getExposureKey(series)],
  ]);
  entries.push([intensity, 'data.intensity'], [units, 'data.units']);
  for (const name of joinedColumns) entries.push([name, `data.${kind}`]);
  for (const name of clock ?? []) entries.push([name, 'data.clock']);
  for (const name of Object.keys(event ?? {})) entries.push([name, `data.event.${name}`]);
  return entries.filter((entry): entry is [string, string] => typeof entry[0] === 'string');
}
