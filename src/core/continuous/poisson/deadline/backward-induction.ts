import { findRootNewton } from '../../../../numerics/roots';
import {
  chooseLongStepMean,
  getKernelSize,
  MAX_KERNEL_SIZE,
  MAX_STEP_MEAN,
} from '../../../evaluate/poisson/deadline/kernel';
import type { Hypothesis } from '../../../model/model';
import type { CountBoundary } from '../../../plan/boundary';
import { SavingsBand } from './savings-band';
import { evaluateTimeCost, type StoppingCosts } from './stopping-costs';

/** A side with no early stopping is truncated at this many standard deviations of the count. */
const TRUNCATION_SDS = 6;
/** The truncation is at least this many counts from the other side's limit. */
const MIN_BAND_WIDTH = 40;

/** Scratch buffer, filled before every use. */
const series = new Float64Array(MAX_KERNEL_SIZE);

/**
 * Continuous-time backward induction for counts, from the deadline to time 0. Each count continues during one time
 * interval. Between interval endpoints the band of continuing counts is fixed, and its savings follow an exact Poisson
 * convolution, so there is no time discretization. In a wide band, only the counts near an edge are updated at every
 * endpoint; the interior takes long steps.
 */
export class DeadlineInduction {
  /** Both are indexed by count − `base`. */
  private readonly lowerTimes: Float64Array;
  private readonly upperTimes: Float64Array;
  private readonly band: SavingsBand;
  private edges: { lower: SavingsBand; upper: SavingsBand } | null = null;
  private readonly canStop: { lower: boolean; upper: boolean };
  /** Caches the time at which the highest count leaves the band. */
  private nextExit = { count: NaN, time: 0 };

  /** `base` is the smallest count, and never stops on the upper side. Counts above `top` decide H1. */
  constructor(
    private readonly costs: StoppingCosts,
    private readonly base: number,
    private readonly top: number,
  ) {
    const { stopEarly, deadline } = costs;
    this.canStop = { lower: stopEarly !== 'h1', upper: stopEarly !== 'h0' };
    const size = Math.max(top - base + 1, 0);
    this.lowerTimes = new Float64Array(size).fill(deadline);
    this.upperTimes = new Float64Array(size).fill(-Infinity);
    const band = (this.band = new SavingsBand(costs, base, top, this.canStop.upper));
    [band.min, band.max] = [top + 1, top];
    while (band.time > 0 && size > 0) this.takeLongStep();
  }

  /** Requires a `base` of 0. Returns null if count 0 does not continue at time 0. */
  getBoundary(): CountBoundary | null {
    const { deadline } = this.costs;
    if (this.band.min > 0 || this.lowerTimes[0] === 0 || (this.top < 0 && this.canStop.upper)) return null;
    const [lowerTimes, upperTimes] = [Array.from(this.lowerTimes), Array.from(this.upperTimes)];
    return { kind: 'counts', deadline, lowerTimes, upperTimes, ...(!this.canStop.upper && { defersUpperStop: true }) };
  }

  /** Returns the saving from continuing at time 0, relative to the risk of `baseline`, or null if `count` stops. */
  getSaving(baseline: Hypothesis, count: number): number | null {
    return count < this.band.min || count > this.band.max ? null : this.band.getSavingOver(baseline, count);
  }

  /** Returns the rate at which continuing gains over deciding H0 at time 0, for a `count` that is about to stop. */
  getContinuationGain(count: number): number {
    const stopSaving = -Math.expm1(-this.costs.getCenteredLogOdds(count + 1, 0));
    const afterEvent = count >= this.band.max ? stopSaving : (this.getSaving('h0', count + 1) ?? 0);
    return this.costs.decisions.h0.rate * afterEvent - this.costs.getTimeCost('h0', count, 0);
  }

  private takeLongStep(): void {
    const { band, canStop, costs, base, top } = this;
    const mean = chooseLongStepMean(band.max - band.min);
    const until = Math.max(band.time - Math.min(mean / costs.slope, MAX_STEP_MEAN / costs.maxRate), 0);
    this.truncateOpenSide(until);
    const { min, max } = band;
    const kernelSize = getKernelSize(costs.decisions.h0.rate * (band.time - until), Infinity);
    const maxExits = Math.ceil(1.5 * mean);
    const edgeWidth = (canStop.lower ? kernelSize : 0) + (canStop.upper ? kernelSize + maxExits : 0);
    if (max - min < edgeWidth + 10) return this.sweepBack(band, until, canStop.lower, canStop.upper);

    // A count's saving depends only on higher counts, at most `kernelSize` away.
    const createBand = (isUpper: boolean): SavingsBand => new SavingsBand(costs, base, top, isUpper);
    const { lower, upper } = (this.edges ??= { lower: createBand(false), upper: createBand(true) });
    const loadEdge = (edge: SavingsBand, from: number, to: number): SavingsBand => {
      edge.copyRange(band, from, to);
      [edge.min, edge.max] = [from, to];
      return edge;
    };
    if (canStop.upper) this.sweepBack(loadEdge(upper, max - maxExits - kernelSize, max), until, false, true, maxExits);
    const reachedTime = canStop.upper ? upper.time : until;
    if (canStop.lower) this.sweepBack(loadEdge(lower, min, min + kernelSize), reachedTime, true, false);
    band.moveBackTo(reachedTime);
    if (canStop.upper) band.copyRange(upper, upper.min, (band.max = upper.max));
    if (canStop.lower) band.copyRange(lower, (band.min = lower.min), Math.max(min, lower.min) - 1);
  }

  /** On a side with no early stopping, counts of negligible probability are assumed to continue to the deadline. */
  private truncateOpenSide(until: number): void {
    const { band, costs, canStop } = this;
    if (!canStop.lower) {
      const mean = costs.minRate * until;
      const min = Math.max(Math.min(mean - TRUNCATION_SDS * Math.sqrt(mean), band.max - 2 * MIN_BAND_WIDTH), this.base);
      while (band.min > min) {
        band.prependCount(Math.max(costs.getDeadlineSaving('h1', band.min - 1, band.time), 0));
      }
    } else if (!canStop.upper) {
      const mean = costs.maxRate * band.time;
      const max = Math.max(Math.ceil(mean + TRUNCATION_SDS * Math.sqrt(mean)), band.min) + MIN_BAND_WIDTH;
      band.max = Math.min(band.max, max);
    }
  }

  /** Steps back to `until`, or until `maxExits`, pausing wherever a count enters at the bottom or exits at the top. */
  private sweepBack(band: SavingsBand, until: number, canEnter: boolean, canExit: boolean, maxExits = Infinity): void {
    const { costs, base } = this;
    for (let exits = 0; band.time > until && exits < maxExits;) {
      const exitTime = canExit ? this.findExitTime(band) : -Infinity;
      const earliest = Math.max(until, exitTime, canEnter ? band.time - 1.5 / costs.slope : -Infinity);
      const entryTime = canEnter ? this.findEntryTime(band, earliest) : -Infinity;
      const time = Math.max(earliest, entryTime);
      if (time < band.time) {
        band.moveBackTo(time);
        if (canEnter && this.dropNegativeSavings(band)) continue;
      }
      if (time === entryTime) {
        band.prependCount(0);
        this.lowerTimes[band.min - base] = time;
      } else if (time === exitTime) {
        this.upperTimes[band.max-- - base] = time;
        exits++;
      }
    }
  }

  /** With H1 deferred, a count that continues near the deadline may stop earlier, so no path reaches it later. */
  private dropNegativeSavings(band: SavingsBand): boolean {
    const { min } = band;
    while (!this.canStop.upper && band.min <= band.max && band.getSaving(band.min) < 0) band.min++;
    return band.min > min;
  }

  /** The next event stops the highest count on the upper side, so stepping back only reduces its saving over H1. */
  private findExitTime(band: SavingsBand): number {
    const { max, time } = band;
    if (max < band.min || max === this.base) return -Infinity;
    if (this.nextExit.count !== max) this.nextExit = { count: max, time: time - this.findTimeToZeroSaving(band) };
    return Math.min(this.nextExit.time, time);
  }

  private findTimeToZeroSaving(band: SavingsBand): number {
    const saving = band.getSavingOver('h1', band.max);
    if (!(saving > 0)) return 0;
    const { timeCosts } = this.costs.decisions.h1;
    const costRates = timeCosts.map((cost) => evaluateTimeCost(cost, band.max, band.time) / saving);
    let maxTime = Infinity;
    timeCosts.forEach(({ theta }, index) => {
      maxTime = Math.min(maxTime, theta > 0 ? Math.log1p(theta / costRates[index]) / theta : 1 / costRates[index]);
    });
    if (timeCosts.length === 1 || !(maxTime > 0 && maxTime < Infinity)) return maxTime;
    const computeStep = (fraction: number): number => {
      let total = 0;
      let slope = 0;
      for (let index = 0; index < costRates.length; index++) {
        const { theta } = timeCosts[index];
        const growth = Math.expm1(theta * maxTime * fraction);
        total += costRates[index] * (theta > 0 ? growth / theta : maxTime * fraction);
        slope += costRates[index] * (1 + growth) * maxTime;
      }
      return (total - 1) / slope;
    };
    return maxTime * findRootNewton(computeStep, 1, 0, 1);
  }

  /** A count stops on the lower side when its gain from continuing is 0, but not while H1 is the better decision. */
  private findEntryTime(band: SavingsBand, earliest: number): number {
    const { time } = band;
    const count = band.min - 1;
    if (count < this.base) return -Infinity;
    const latest =
      this.canStop.upper && count > this.base ? Math.min(this.costs.getBreakEvenTime(count), time) : -Infinity;
    const maxSpan = time - Math.max(earliest, latest);
    const fraction = findSeriesRoot(band.fillGainSeries(maxSpan, series));
    if (fraction < Infinity) return Math.max(time - fraction * maxSpan, earliest);
    return latest >= earliest ? latest : -Infinity;
  }
}

/** Returns where the first `size` terms of `series` rise to 0 in [0, 1], or Infinity if they do not. */
function findSeriesRoot(size: number): number {
  if (series[0] >= 0) return 0;
  let atEnd = 0;
  for (let order = 0; order < size; order++) atEnd += series[order];
  if (!(atEnd > 0)) return Infinity;
  const computeStep = (x: number): number => {
    let value = 0;
    let slope = 0;
    for (let order = size - 1; order >= 0; order--) {
      slope = slope * x + value;
      value = value * x + series[order];
    }
    return value / Math.max(slope, Number.MIN_VALUE);
  };
  return findRootNewton(computeStep, series[0] / (series[0] - atEnd), 0, 1);
}
