import type { Batch } from '../../core/index';
import { median } from '../../numerics/median';
import { quoteCell, failValidation } from '../error';
import { createMissingValueFix } from '../quick-fixes';
import type { DataTable } from '../table/table';

/** Standard deviations from both hypotheses. The model gives such a row once in 10^23. */
const FAR = 10;
/** A row is isolated if its z-score is this many times its neighbors' median, unlike with understated noise. */
const ALONE = 8;
const NEIGHBOURS = 20;
/** What loggers write where they have no reading: all nines, or the end of a 16-bit range. */
const CODE = /^(?:-9{2,}|9{3,})(?:\.9*)?$|^(?:-32768|-?32767|65535)$/;

/**
 * Watches for a row that the verdict rests on, but that is no observation at all. Data that are far off throughout are
 * judged as they are, and so is a burst of events, unless it is a logger's code.
 */
export class OutlierDetector {
  private suspect: { row: number; cell: string; deviations: number } | null = null;
  /** Those before the suspect, as a ring, and then those after it. */
  private readonly neighbours: number[] = [];
  private seen = 0;
  private after = 0;

  constructor(private readonly table: DataTable) {}

  /** `value` is the number in the cell. */
  addBatch(batch: Batch, value: number, used: boolean): void {
    if (this.suspect ? this.after === NEIGHBOURS : !used) return;
    const deviations = computeBatchZScore(batch, this.table);
    if (this.suspect) this.neighbours[Math.min(this.seen, NEIGHBOURS) + this.after++] = deviations;
    else if (deviations > FAR) this.suspect = { row: batch.row, cell: String(value), deviations };
    else this.neighbours[this.seen++ % NEIGHBOURS] = deviations;
  }

  finish(): void {
    if (!this.suspect) return;
    const { request, mainColumn } = this.table;
    const { row, cell, deviations } = this.suspect;
    const isAlone = this.neighbours.length > 0 && deviations > ALONE * median(this.neighbours);
    const isCode = CODE.test(cell);
    if (!(request.measure === 'signal' ? isAlone || isCode : isAlone && isCode && this.after > 0)) return;
    const message = `${quoteCell(cell)} lies ${Math.round(deviations)} standard deviations from either hypothesis, and would decide the test by itself. If it stands for no observation, list it under data.missing.`;
    failValidation(request.asIs, 'outlier', message, {
      key: mainColumn.key,
      row,
      quickFixes: [createMissingValueFix(request, cell)],
      disableTitle: `${cell} was really observed`,
    });
  }
}

/** How many standard deviations a batch lies outside the stretch between the hypotheses. */
export function computeBatchZScore({ amount, length, intensity }: Batch, { request, expectation }: DataTable): number {
  const { minMean, maxMean, noise } = expectation;
  // The square root of a count has a standard deviation of a half.
  if (request.measure !== 'signal') return Math.max(2 * (Math.sqrt(amount) - Math.sqrt(maxMean * length)), 0);
  const effort = length * (Number.isNaN(intensity) ? expectation.intensity : intensity);
  const [one, other] = [amount - minMean * effort, amount - maxMean * effort];
  if (one * other <= 0 || length === 0) return 0;
  return Math.min(Math.abs(one), Math.abs(other)) / (noise * Math.sqrt(length));
}
