import {
  CONVOLUTION_PADDING,
  getKernelSize,
  MAX_KERNEL_SIZE,
  RECIPROCALS,
} from '../../../evaluate/poisson/deadline/kernel';
import type { Hypothesis } from '../../../model/model';
import { evaluateTimeCost, type StoppingCosts, type TimeCost } from './stopping-costs';

/**
 * The savings from continuing, at one `time`, for the counts from `min` to `max`. Each is relative to the risk of the
 * best decision allowed before the deadline, so it is small near the count's limit and locates that limit accurately.
 */
export class SavingsBand {
  min = 0;
  max = -1;
  time = NaN;
  /** Counts at or above this store their saving relative to deciding H1; the others, relative to H0. */
  private cutoff: number;
  /** Indexed by count − `base`. */
  private readonly values: Float64Array;
  private source = new Float64Array(2 * MAX_KERNEL_SIZE);

  /** If `stopsAbove` is false, paths that exceed `max` still incur the time cost. */
  constructor(
    private readonly costs: StoppingCosts,
    private readonly base: number,
    top: number,
    private readonly stopsAbove: boolean,
  ) {
    this.values = new Float64Array(Math.max(top - base + 1, 0));
    this.time = costs.deadline;
    this.cutoff = this.getCutoff(this.time);
  }

  getSaving(count: number): number {
    return this.values[count - this.base];
  }

  prependCount(saving: number): void {
    this.values[--this.min - this.base] = saving;
  }

  /** Copies the counts from `min` to `max`, and the time, from `other`. */
  copyRange(other: SavingsBand, min: number, max: number): void {
    this.values.set(other.values.subarray(min - this.base, max + 1 - this.base), min - this.base);
    this.time = other.time;
    this.cutoff = other.cutoff;
  }

  /** Returns the saving of a continuing `count`, relative to `decision`. */
  getSavingOver(decision: Hypothesis, count: number): number {
    if (count >= this.cutoff === (decision === 'h1')) return this.getSaving(count);
    const centered = this.costs.getCenteredLogOdds(count, this.time);
    const excess = Math.expm1(decision === 'h1' ? centered : -centered);
    return (1 + excess) * this.getSaving(count) - excess;
  }

  /**
   * Expands the rate at which continuing gains over deciding H0, for count `min` − 1, up to `maxSpan` earlier, assuming
   * that no count enters or leaves. Divided by the probability of no event, it is a power series in the elapsed
   * fraction of `maxSpan`. Writes the coefficients to `series`, and returns their number.
   */
  fillGainSeries(maxSpan: number, series: Float64Array): number {
    const { min, max, time, costs } = this;
    const { rate, timeCosts } = costs.decisions.h0;
    const size = getKernelSize(costs.maxRate * maxSpan, max - min);
    this.loadSavingsOverH0(min, size);
    const { source } = this;
    for (let order = 0, term = rate; order < size; term *= rate * maxSpan * RECIPROCALS[++order]) {
      series[order] = term * source[order];
    }
    const bandSize = this.stopsAbove ? max - min + 1 : size;
    for (const cost of timeCosts) {
      const mean = cost.theta * maxSpan;
      const current = evaluateTimeCost(cost, min - 1, time);
      const afterEvent = rate * maxSpan * evaluateTimeCost(cost, min, time);
      series[0] -= current;
      for (let order = 1, term = 1; order < size; term *= mean * RECIPROCALS[++order]) {
        series[order] -= term * (current * mean + afterEvent * Math.min(order, bandSize));
      }
    }
    return size;
  }

  /** Steps back by an exact Poisson convolution. No count may enter or leave the band during the step. */
  moveBackTo(time: number): void {
    const { min, max, base, values } = this;
    const { h0, h1 } = this.costs.decisions;
    const span = this.time - time;
    const cutoff = this.getCutoff(time);
    const split = Math.min(Math.max(cutoff, min), max + 1);
    const size = getKernelSize(h0.rate * span, max - min);
    if (split > min) {
      this.loadSavingsOverH0(min, split - min + size);
      h0.kernel.fill(h0.rate * span, size);
      h0.kernel.convolve(this.source, 0, split - min + size, values, min - base, split - min);
    }
    if (split <= max) {
      const source = this.getSourceBuffer(max + 1 - split);
      for (let count = split; count <= max; count++) {
        source[count - split] = count < this.cutoff ? this.getSavingOver('h1', count) : values[count - base];
      }
      h1.kernel.fill(h1.rate * span, size);
      h1.kernel.convolve(source, 0, max + 1 - split, values, split - base, max + 1 - split);
    }
    this.time = time;
    this.cutoff = cutoff;
    for (const cost of h0.timeCosts) this.subtractTimeCost(cost, span, min, split - 1);
    for (const cost of h1.timeCosts) this.subtractTimeCost(cost, span, split, max);
  }

  private getCutoff(time: number): number {
    const { stopEarly } = this.costs;
    return stopEarly === 'both' ? this.costs.getBreakEvenCount(time) : stopEarly === 'h0' ? Infinity : -Infinity;
  }

  private getSourceBuffer(length: number): Float64Array {
    if (this.source.length < length + CONVOLUTION_PADDING) this.source = new Float64Array(2 * length);
    for (let index = length; index < length + CONVOLUTION_PADDING; index++) this.source[index] = 0;
    return this.source;
  }

  /** Fills `source` with the savings relative to deciding H0, including those of counts above `max`. */
  private loadSavingsOverH0(from: number, length: number): void {
    const { costs, values, base, max, time } = this;
    const source = this.getSourceBuffer(length);
    const end = from + length;
    let count = from;
    for (const storedEnd = Math.min(this.cutoff, max + 1, end); count < storedEnd; count++) {
      source[count - from] = values[count - base];
    }
    if (this.cutoff === Infinity) {
      for (; count < end; count++) source[count - from] = costs.getDeadlineSaving('h0', count, time);
    }
    if (count >= end) return;
    const [gain, decay] = [-Math.expm1(-costs.jump), Math.exp(-costs.jump)];
    let h1Saving = -Math.expm1(-costs.getCenteredLogOdds(count, time));
    for (; count < end; h1Saving = h1Saving * decay + gain) {
      source[count - from] = count > max ? h1Saving : h1Saving + (1 - h1Saving) * values[count - base];
      count++;
    }
  }

  /** Returns the expected fraction of a step for which a path from `count` continues. */
  private getContinuedFraction({ theta, kernel }: TimeCost, span: number, count: number): number {
    const headroom = this.max - count;
    const size = getKernelSize(theta * span, this.max - this.min);
    if (!this.stopsAbove || headroom >= size) return 1;
    kernel.fill(theta * span, size);
    let fraction = 0;
    for (let events = 0; events <= headroom; events++) fraction += kernel.getOccupancy(events);
    return fraction;
  }

  /** Subtracts the step's time cost under one rate from the counts `from` to `to`. */
  private subtractTimeCost(cost: TimeCost, span: number, from: number, to: number): void {
    const { values, base, max, time } = this;
    const size = this.stopsAbove ? getKernelSize(cost.theta * span, max - this.min) : 0;
    const countRatio = cost.countRatio;
    let duration = from > to ? 0 : span * this.getContinuedFraction(cost, span, to);
    // `unitCost` is recomputed for each block of counts, so that the recurrence cannot overflow or underflow.
    for (let count = to; count >= from;) {
      let unitCost = evaluateTimeCost(cost, count, time);
      const last = Math.max(from, count - cost.blockSize) | 0;
      for (; count >= last && max - count + 1 < size; count--, unitCost *= countRatio) {
        values[count - base] -= unitCost * duration;
        duration += span * cost.kernel.getOccupancy(max - count + 1);
      }
      unitCost *= duration;
      for (let index = (count - base) | 0; index >= last - base; index--, unitCost *= countRatio)
        values[index] -= unitCost;
      count = last - 1;
    }
  }
}
