import { findPartitionPoint } from '../../../../numerics/binary-search';
import type { Bounds } from '../../../model/bounds';
import type { CountBoundary } from '../../../plan/boundary';
import { isNegligible } from '../../looks/look-distribution';
import { chooseLongStepMean, CONVOLUTION_PADDING, getKernelSize, PoissonKernel } from './kernel';

/** Truncation of the unstopped count, in standard deviations plus counts for skew: the tail is below 1e-23. */
const TRUNCATION_SDS = 10;
const SKEW_ALLOWANCE = 30;

/** A time interval with a fixed band of continuing counts, in which an event can stop the test on the upper side. */
export interface UpperExitInterval {
  from: number;
  to: number;
  top: number;
  /** Index in the pass's `topMasses` of the probabilities, at time `from`, of the counts from `top` down. */
  offset: number;
  size: number;
}

/** A count that reaches its lower stopping time. */
export interface LowerExit {
  time: number;
  count: number;
  mass: number;
}

/** The probabilities of the counts from `min` to `top`, indexed by distance below the boundary's last count. */
interface MassBand {
  masses: Float64Array;
  min: number;
  top: number;
}

/**
 * Propagates the distribution of the count between boundary times, and records the masses at the edges. A path's
 * probability under another rate differs only by its final likelihood ratio, so one pass serves all of `rateRange`. In
 * a wide band, only the counts near an edge are updated at every boundary time; the interior takes long steps.
 */
export class CountForwardPass {
  readonly intervals: UpperExitInterval[] = [];
  topMasses = new Float64Array(256);
  readonly lowerExits: LowerExit[] = [];
  private readonly kernel = new PoissonKernel();
  private readonly stopped = { h0: 0, h1: 0 };
  private readonly last: number;
  private topMassCount = 0;
  private scratch: Float64Array | null = null;

  constructor(
    private readonly boundary: CountBoundary,
    readonly rate: number,
    private readonly rateRange: Bounds = { lower: rate, upper: rate },
  ) {
    const { upperTimes } = boundary;
    this.last = upperTimes.length - 1;
    const masses = new Float64Array(upperTimes.length + CONVOLUTION_PADDING);
    const band = { masses, min: 0, top: findPartitionPoint(upperTimes, (time) => time <= 0) - 1 };
    masses[this.last] = 1;
    for (let time = 0; band.min <= band.top && !this.isComplete(band);) time = this.takeLongStep(band, time);
  }

  private isComplete({ masses, min, top }: MassBand): boolean {
    let continuing = 0;
    for (let count = min; count <= top; count++) continuing += masses[this.last - count];
    return isNegligible(continuing, this.rateRange.lower < this.rateRange.upper ? { h0: 0, h1: 0 } : this.stopped);
  }

  /** Returns the time at the end of the step. */
  private takeLongStep(band: MassBand, time: number): number {
    const { last, rateRange } = this;
    const minMean = rateRange.lower * time;
    while (band.min < minMean - TRUNCATION_SDS * Math.sqrt(minMean) && band.min <= band.top) {
      band.masses[last - band.min++] = 0;
    }
    const { masses, min, top } = band;
    const mean = chooseLongStepMean(Math.min(top, this.getMaxCount(time)) - min);
    const until = time + mean / rateRange.upper;
    const kernelSize = getKernelSize(mean, Infinity);
    const crossedCount = findPartitionPoint(this.boundary.lowerTimes, (limit) => limit <= until);
    const nextMin = Math.max(crossedCount, min);
    if (top - nextMin < (nextMin > min ? 2 : 1) * kernelSize + 10) {
      this.sweepForward(band, time, until, true, true);
      return until;
    }

    // A count's probability depends only on lower counts, at most `kernelSize` away.
    const scratch = (this.scratch ??= new Float64Array(masses.length));
    const loadEdge = (from: number, to: number): MassBand => {
      scratch.set(masses.subarray(last - to, last - from + 1), last - to);
      return { masses: scratch.fill(0, last - from + 1, last - from + 1 + CONVOLUTION_PADDING), min: from, top: to };
    };
    const storeEdge = (from: number, to: number): void =>
      masses.set(scratch.subarray(last - to, last - from + 1), last - to);
    const upper = loadEdge(top - kernelSize, top);
    this.sweepForward(upper, time, until, false, true);
    const lower = nextMin > min ? loadEdge(min, nextMin + kernelSize) : null;
    if (lower) this.sweepForward(lower, time, until, true, false);
    this.propagateBand(band, time, until);
    storeEdge(top + 1, (band.top = upper.top));
    if (lower) storeEdge(min, lower.top);
    band.min = nextMin;
    return until;
  }

  /** Advances to `until`, pausing wherever the lowest count stops or a higher count enters the band. */
  private sweepForward(band: MassBand, time: number, until: number, stopsBelow: boolean, stopsAbove: boolean): void {
    const { lowerTimes, upperTimes, deadline } = this.boundary;
    while (band.min <= band.top) {
      const exitTime = stopsBelow ? (lowerTimes[band.min] ?? deadline) : Infinity;
      const entryTime = stopsAbove && band.top < this.last ? upperTimes[band.top + 1] : Infinity;
      const to = Math.min(exitTime, entryTime, until);
      if (to > time) {
        if (stopsAbove) this.recordInterval(band, time, to);
        this.propagateBand(band, time, to);
        time = to;
      }
      if (to === exitTime) this.stopMinCount(band, to);
      else if (to === entryTime) band.masses[this.last - ++band.top] = 0;
      else return;
    }
  }

  private stopMinCount(band: MassBand, time: number): void {
    const count = band.min++;
    const mass = band.masses[this.last - count];
    band.masses[this.last - count] = 0;
    this.stopped.h0 += mass;
    if (mass > 0) this.lowerExits.push({ time, count, mass });
  }

  private recordInterval({ masses, min, top }: MassBand, from: number, to: number): void {
    if (top > this.getMaxCount(to)) return;
    const { last, topMassCount: offset } = this;
    const size = Math.min(getKernelSize(this.rateRange.upper * (to - from), top - min), top - min + 1);
    this.intervals.push({ from, to, top, offset, size });
    if ((this.topMassCount += size) > this.topMasses.length) {
      const previous = this.topMasses;
      (this.topMasses = new Float64Array(2 * this.topMassCount)).set(previous);
    }
    const { topMasses } = this;
    for (let depth = 0; depth < size; depth++) topMasses[offset + depth] = masses[last - top + depth];
    // Only the order of magnitude matters here, so one path across the upper limit approximates the total.
    this.stopped.h1 += masses[last - top] * Math.min(this.rate * (to - from), 1) * 0.5;
  }

  private propagateBand({ masses, min, top }: MassBand, from: number, to: number): void {
    const highest = Math.min(top, this.getMaxCount(to));
    const [start, end] = [this.last - highest, this.last - min + 1];
    this.kernel.fill(this.rate * (to - from), getKernelSize(this.rateRange.upper * (to - from), top - min));
    this.kernel.convolve(masses, start, end, masses, start, end - start);
  }

  private getMaxCount(time: number): number {
    const mean = this.rateRange.upper * time;
    return Math.ceil(mean + TRUNCATION_SDS * Math.sqrt(mean)) + SKEW_ALLOWANCE;
  }
}
