import { quoteCell, failValidation } from '../error';
import type { DataTable } from '../table/table';

export const SUMMARY_LABEL_PATTERN =
  /^\s*(?:(?:sub-?|grand )?totals?|sum|average|avg|mean|median|min(?:imum)?|max(?:imum)?|st(?:d|andard)?.?dev\w*|count|summe|gesamt\w*|(?:teil)?ergebnis|mittelwert|anzahl|totale|totaal|somme|moyenne)\b/i;
/** Never the name of a category. */
const SURELY_SUMMARY = /^\s*(?:sub-?|grand )total|:\s*$/i;
/** With this many positive rows above it, a row does not equal their sum by chance. */
const CONVINCING_ROWS = 10;

/**
 * Watches a column for a spreadsheet's rows of totals, which are no observations. A word such as "Total" is not
 * enough, since it may be one of the data's own categories: something else must set the row apart.
 */
export class SummaryRowDetector {
  private first: readonly string[] | null = null;
  private last: readonly string[] = [];
  private lastRow = 0;
  private rowBefore = 0;
  private lastValue = 0;
  private sumAbove = 0;
  private rowsAbove = -1;
  private positiveRows = 0;
  private anyNegative = false;

  constructor(private readonly table: DataTable) {}

  /** `value` is the observation as the cell has it; NaN for a date. */
  addRow(cells: readonly string[], row: number, value: number): void {
    this.first ??= cells;
    this.sumAbove += this.lastValue;
    this.rowsAbove++;
    if (value > 0) this.positiveRows++;
    if (value < 0) this.anyNegative = true;
    const isNewWord = cells[0] > '9' && cells[0] !== this.first[0];
    this.last = cells;
    this.rowBefore = this.lastRow;
    this.lastRow = row;
    this.lastValue = value;
    if (isNewWord) this.checkLabel(0);
  }

  /** Examines the last row that was seen. */
  finish(): void {
    const { first, last, table } = this;
    last.forEach((_, column) => this.checkLabel(column));
    if (first === null || this.rowsAbove < 2) return;
    const isApart = this.followsOnlyEmptyLine || (last[0].trim() === '' && first[0].trim() !== '');
    const isUnlikely = this.positiveRows > CONVINCING_ROWS && !this.anyNegative && table.request.kind !== 'times';
    if (this.isSum && (isApart || (isUnlikely && this.sumAbove > this.positiveRows))) {
      this.failCheck('The last row is the sum of those above it', 0);
    } else if (this.followsOnlyEmptyLine && last.length > 1 && this.lastValue === this.rowsAbove) {
      this.failCheck('The last row stands apart and holds the number of those above it', 0);
    }
  }

  private get isSum(): boolean {
    return Math.abs(this.lastValue - this.sumAbove) < 1e-9 * Math.abs(this.lastValue);
  }

  private get followsOnlyEmptyLine(): boolean {
    const { firstEmptyLine } = this.table;
    return firstEmptyLine !== null && firstEmptyLine > this.rowBefore && firstEmptyLine < this.lastRow;
  }

  private checkLabel(column: number): void {
    const label = this.last[column];
    if (!SUMMARY_LABEL_PATTERN.test(label) || this.rowsAbove < 1) return;
    const above = this.first?.[column] ?? '';
    if (SUMMARY_LABEL_PATTERN.test(above)) return;
    const isMean = Math.abs(this.lastValue * this.rowsAbove - this.sumAbove) <= 0.01 * Math.abs(this.sumAbove);
    const sumsUp = this.isSum || this.lastValue === this.rowsAbove || (isMean && /av|mean|mittel|moy/i.test(label));
    const leads = this.last.slice(0, column).every((cell) => cell.trim() === '');
    const amongFigures = leads && (/\d/.test(above) || above.trim().length === 1);
    if (sumsUp || amongFigures || this.followsOnlyEmptyLine || SURELY_SUMMARY.test(label)) {
      this.failCheck(`The row is labelled ${quoteCell(label.trim())}`, column);
    }
  }

  private failCheck(sign: string, column: number): void {
    const { table } = this;
    const message = `${sign}, so it looks like a summary and not an observation. Remove it.`;
    failValidation(table.request.asIs, 'total-row', message, {
      row: this.lastRow,
      quickFixes: /\p{L}/u.test(this.last[column]) ? table.createSkipFixes(this.last, column) : [],
      disableTitle: 'The row is an observation',
    });
  }
}
