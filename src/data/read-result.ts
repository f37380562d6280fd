/** The number of a file's rows in each category. */
export class RowCounts {
  used = 0;
  /** Rows after the verdict. */
  ignored = 0;
  /** Rows with no observation. */
  empty = 0;
  beforeStart = 0;
  afterEnd = 0;
  /** The 1-based number of the last row used. */
  lastRow: number | null = null;

  countRow(row: number, isUsed: boolean): void {
    if (isUsed) {
      this.used++;
      this.lastRow = row;
    } else this.ignored++;
  }
}

export interface DataReadResult<Observer> {
  /** The observer that received all the data. */
  observer: Observer;
  rowCounts: RowCounts;
  /** False if the rows were not processed top to bottom, so that an appended row may change earlier results. */
  isInFileOrder: boolean;
  /** The column from which newest-first order was inferred, if the spec gives no order. */
  reversedBy: string | null;
  /** True if the file has one row so far, and a second is needed to infer the row length. */
  needsSecondRow: boolean;
  unitCount: number | null;
  /** Converts the test's stopping time, or its current time, to elapsed clock time and a date. */
  toClockTime(time: number): { clockTime: number | null; date: string | null };
}
