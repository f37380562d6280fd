import type { Batch } from '../../core/index';
import { DataError, quoteCell, type DataQuickFix } from '../error';
import { createBaselineFix, createMissingValueFix, createOrderFix } from '../quick-fixes';
import { getExposureKey, type CumulativeKind, type DataRequest, type DataSeries } from '../request';

/** `baseline` is a row that gives only the starting value of a counter or a clock. */
export type RowStatus = 'observed' | 'empty' | 'baseline';

/** A counter with at least this many decreases, and more decreases than increases, is rejected (heuristic). */
const MIN_SUSPECT_DECREASES = 2;

/** Converts the values of a cumulative column to increments. */
class Differencer {
  private previous: number;
  private increases = 0;
  private decreases = 0;

  constructor(
    kind: CumulativeKind,
    private readonly onDecrease: 'allow' | 'reset' | 'error',
    private readonly errorContext: { name: string; key: string; quickFixes: DataQuickFix[] },
  ) {
    this.previous = kind === 'totals' ? 0 : NaN;
  }

  /** Returns NaN for a counter's first value, which is its baseline. */
  computeIncrement(total: number, row: number): number {
    const { previous } = this;
    this.previous = total;
    if (total > previous) this.increases++;
    if (!(total < previous) || this.onDecrease === 'allow') return total - previous;
    if (this.onDecrease === 'reset' && (++this.decreases < MIN_SUSPECT_DECREASES || this.decreases <= this.increases))
      return total;
    const { name, key, quickFixes } = this.errorContext;
    const manner = this.onDecrease === 'reset' ? 'more often than it rises' : `from ${previous} to ${total}`;
    const message = `${quoteCell(name)} falls ${manner}, which a running total does not.`;
    throw new DataError('data-falling', message, { key, row, quickFixes });
  }
}

/** Computes the amount and the exposure that each row adds to one series. */
export class SeriesReader {
  /** The amount and the exposure of the row last added. */
  amount = NaN;
  length = NaN;
  /** The part of `length` that comes from earlier rows with a missing value. */
  private unobservedLength = 0;
  /** The mean intensity over `length`. */
  private intensity = NaN;
  readonly isCumulative: boolean;
  private readonly key: string;
  private readonly isCount: boolean;
  private readonly amountDifferencer: Differencer | null;
  private readonly exposureDifferencer: Differencer | null;
  private carriedLength = 0;
  /** ∫u dt over `carriedLength`, the exposure of the rows since the last value. */
  private carriedIntegral = 0;

  constructor(
    private readonly series: DataSeries,
    private readonly request: DataRequest,
  ) {
    const { kind, column, section, exposure, cumulativeExposure } = series;
    const key = (this.key = `${section}.${kind}`);
    this.isCount = request.measure !== 'signal';
    const reverseFixes = request.clock || request.order ? [] : [createOrderFix('newest-first')];
    const quickFixes = [
      ...(kind === 'totals' ? [{ title: 'A fall is a restart from 0', rename: { [key]: 'counter' } }] : []),
      { title: 'Each row holds its own count', rename: { [key]: 'counts' } },
      ...reverseFixes,
    ];
    const onDecrease = !this.isCount ? 'allow' : kind === 'counter' ? 'reset' : 'error';
    const isCumulative = kind === 'totals' || kind === 'counter';
    this.amountDifferencer = isCumulative ? new Differencer(kind, onDecrease, { name: column, key, quickFixes }) : null;
    this.isCumulative = isCumulative;
    const name = String(exposure);
    const perRowExposureFix = { title: 'Each row holds its own length', set: { [`${section}.exposure`]: name } };
    // An hour meter never resets, but a request counter resets together with its error counter.
    const onExposureDrop = cumulativeExposure === 'counter' && onDecrease === 'reset' ? 'reset' : 'error';
    const errorContext = { name, key: getExposureKey(series), quickFixes: [perRowExposureFix, ...reverseFixes] };
    this.exposureDifferencer = cumulativeExposure && new Differencer(cumulativeExposure, onExposureDrop, errorContext);
  }

  /** `elapsed` is the row's length if the series has no exposure. */
  addRow(value: number, exposure: number, elapsed: number, intensity: number, row: number): RowStatus {
    const length = this.computeLength(exposure, elapsed, row);
    if (Number.isNaN(value)) {
      // A cumulative column keeps accumulating over a missing value, so carry this row's length to the next.
      if (this.isCumulative && length > 0) {
        this.carriedLength += length;
        this.carriedIntegral += intensity * length;
      }
      return 'empty';
    }
    if (this.isCount) this.checkCount(value, row);
    const { carriedLength, carriedIntegral } = this;
    this.carriedLength = this.carriedIntegral = 0;
    if (Number.isNaN(carriedIntegral) && !Number.isNaN(intensity)) {
      const message = 'The total includes an earlier row that has an exposure but no intensity.';
      throw new DataError('data-missing', message, { key: 'data.intensity', row });
    }
    this.unobservedLength = carriedLength;
    this.length = carriedLength + length;
    // The likelihood of a sum of increments depends on u only through its mean.
    this.intensity = carriedLength > 0 ? (carriedIntegral + intensity * length) / this.length : intensity;
    if (this.amountDifferencer) this.amount = this.amountDifferencer.computeIncrement(value, row);
    else this.amount = this.series.kind === 'means' ? value * length : value;
    if (Number.isNaN(this.amount + this.length)) return 'baseline';
    this.checkAgainstLength(row);
    return 'observed';
  }

  /** Returns the row last added, as a batch. */
  toBatch(row: number): Batch {
    const { amount, length, intensity } = this;
    return { row, amount, length, unobservedLength: this.unobservedLength, intensity, share: NaN };
  }

  private computeLength(exposure: number, elapsed: number, row: number): number {
    if (this.series.exposure === null) return elapsed;
    if (!this.exposureDifferencer) return exposure;
    if (!Number.isNaN(exposure)) return this.exposureDifferencer.computeIncrement(exposure, row);
    if (this.isCumulative) return NaN;
    const message = `${quoteCell(String(this.series.exposure))} is empty, so the length of the next row is unknown.`;
    throw new DataError('data-missing', message, { key: getExposureKey(this.series), row });
  }

  private checkCount(count: number, row: number): void {
    const { key } = this;
    if (count < 0) {
      const quickFixes = [createMissingValueFix(this.request, String(count))];
      throw new DataError('data-negative', `The count ${count} is negative.`, { key, row, quickFixes });
    }
    if (!Number.isInteger(count)) throw new DataError('data-count', `The count ${count} is not whole.`, { key, row });
  }

  private checkAgainstLength(row: number): void {
    const { amount, length, series, request } = this;
    if (request.measure === 'trials' && (amount > length || !Number.isInteger(length))) {
      const message = Number.isInteger(length)
        ? `The row has ${amount} events in ${length} ${length === 1 ? 'trial' : 'trials'}. data.exposure gives the number of trials in a row.`
        : `The number of trials, ${length}, is not whole.`;
      const key = series.exposure === null ? this.key : getExposureKey(series);
      throw new DataError('data-count', message, { key, row });
    }
    if (length > 0 || amount === 0) return;
    const description = this.isCount ? `The count is ${amount}` : `The signal moves by ${amount}`;
    const reason = series.exposure === null ? 'no time has passed since the row before' : 'the exposure is 0';
    const key = series.exposure === null ? 'data.clock' : getExposureKey(series);
    const quickFixes = series.kind === 'totals' ? [createBaselineFix([series.section])] : [];
    throw new DataError('data-no-exposure', `${description}, but ${reason}.`, { key, row, quickFixes });
  }
}
