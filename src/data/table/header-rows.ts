import { isUnit, normalizeCell, startsLikeNumber, type TableLayout } from './layout';

/** Loggers write up to this many rows of units and processing labels below the header. */
const MAX_UNIT_ROWS = 3;
const MAX_TITLE_ROWS = 4;

/** Recognizes a table's title, header and unit rows, wherever they recur in the file. */
export class HeaderRows {
  /** The number of unit rows below the header. */
  readonly unitRowCount: number;
  private readonly firstCells: string[];
  private readonly rowKeys: Set<string>;

  /** `hasMainCell` returns whether a row has text in the column of observations. */
  constructor({ names, titles, sample }: TableLayout, hasMainCell: (cells: string[]) => boolean) {
    const firstDataIndex = sample.findIndex(hasNumbers);
    const candidates = sample.slice(0, firstDataIndex < 0 ? sample.length : firstDataIndex);
    // A data row with a mistyped observation would still have a date or a number in another column.
    const dataHasOtherNumbers = firstDataIndex >= 0 && sample[firstDataIndex].filter(startsLikeNumber).length > 1;
    const isUnitRow = (cells: string[]): boolean => hasMainCell(cells) && (dataHasOtherNumbers || cells.some(isUnit));
    this.unitRowCount = candidates.length <= MAX_UNIT_ROWS && candidates.some(isUnitRow) ? candidates.length : 0;
    const rows = [...titles.slice(-MAX_TITLE_ROWS), names, ...candidates.slice(0, this.unitRowCount)];
    this.firstCells = rows.map(([first]) => first.trim());
    this.rowKeys = new Set(rows.map(toRowKey));
  }

  includes(cells: readonly string[]): boolean {
    return this.firstCells.includes(cells[0].trim()) && this.rowKeys.has(toRowKey(cells));
  }
}

function hasNumbers(cells: string[]): boolean {
  return cells.some((cell) => startsLikeNumber(cell) || /\d\d/.test(cell));
}

function toRowKey(cells: readonly string[]): string {
  return cells.map(normalizeCell).join('\n');
}
