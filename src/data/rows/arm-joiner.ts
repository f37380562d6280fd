import { DataError, failValidation } from '../error';
import type { DataRequest } from '../request';
import type { ParsedRow } from './row-parser';

/** Joins the two arms' rows that have the same time, in files with separate rows for each arm. */
export class ArmJoiner {
  /** Includes the latest row, which is no error: the other arm's row may not have been written yet. */
  unpairedCount = 0;
  private unpaired: ParsedRow | null = null;
  private lastPairedTime = NaN;

  constructor(private readonly request: DataRequest) {}

  /** Returns the joined row, or null until the other arm's row has arrived. */
  joinRow(row: ParsedRow): ParsedRow | null {
    const { unpaired } = this;
    if (row.time === this.lastPairedTime || (row.time === unpaired?.time && row.isBaseline === unpaired.isBaseline)) {
      const message =
        'An arm has two rows for this time. Choose one series of it with where, or add them up in the export.';
      throw new DataError('data-repeated-times', message, { key: 'data.clock', row: row.row });
    }
    if (row.time !== unpaired?.time) {
      if (unpaired) this.checkUnpaired(unpaired);
      this.unpaired = row;
      this.unpairedCount++;
      return null;
    }
    this.unpairedCount--;
    [this.unpaired, this.lastPairedTime] = [null, row.time];
    const [newArm, baseline] = row.isBaseline ? [unpaired, row] : [row, unpaired];
    return { ...newArm, baselineAmount: baseline.amount, baselineExposure: baseline.exposure };
  }

  /** With an exposure, a missing row means an idle arm. Without one, it may be a count of 0 that a query omitted. */
  private checkUnpaired({ row }: ParsedRow): void {
    const { exposure, kind, asIs } = this.request;
    if (exposure !== null || kind !== 'counts') return;
    const message = 'The other arm has no row for this time. If it had no events, export a row with 0.';
    const disableTitle = 'Leave out times that lack an arm';
    failValidation(asIs, 'empty-cells', message, { key: 'data.baseline', row, disableTitle });
  }
}
