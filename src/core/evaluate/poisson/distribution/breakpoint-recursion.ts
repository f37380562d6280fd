import type { NormalizedRate } from '../normalized-rate';
import type { StartDistances } from '../two-sided-exit';
import { type EventProcess, SegmentKernel } from './segment';

/** The paths that continue at a breakpoint: a time at which one of the lines crosses an integer count. */
export interface BreakpointState {
  time: number;
  /** The number of counts that the lower line has crossed, which is also the smallest continuing count. */
  atomCount: number;
  /** The probabilities of count `atomCount` and of each higher count below the upper line. */
  masses: number[];
  /** The time until the lower line, and the upper line, next crosses an integer. */
  toLowerBreak: number;
  toUpperBreak: number;
  /** The cumulative probability of exit at each line. */
  lower: number;
  upper: number;
}

/**
 * Propagates the distribution of the count from one breakpoint to the next. The continuing counts are fixed between
 * breakpoints, so a step is one Poisson convolution: all terms are positive, and the result is exact up to rounding.
 */
export class BreakpointRecursion {
  private readonly kernelCache = new Map<number, SegmentKernel>();
  private readonly size: number;

  /** The upper line is capped at `maxCount`, so the results are valid only for exits with at most that many events. */
  constructor(
    private readonly start: StartDistances,
    readonly events: EventProcess,
    readonly maxCount: number,
  ) {
    this.size = Math.min(Math.floor(start.toUpper + start.toLower) + 2, maxCount + 1);
  }

  createInitialState(): BreakpointState {
    const { toUpper, toLower } = this.start;
    const top = Math.min(Math.floor(toUpper), this.maxCount);
    const masses = new Array<number>(top + 1).fill(0);
    masses[0] = 1;
    const toUpperBreak = top < this.maxCount ? top + 1 - toUpper : Infinity;
    return { time: 0, atomCount: 0, masses, toLowerBreak: toLower, toUpperBreak, lower: 0, upper: 0 };
  }

  /** Advances `state` to the next breakpoint, in place. Returns the probability of a lower exit there. */
  advance(state: BreakpointState): number {
    const { masses } = state;
    const duration = Math.min(state.toLowerBreak, state.toUpperBreak);
    const kernel = this.getKernel(duration);
    state.upper += kernel.getUpperExit(masses);
    kernel.propagate(masses);
    if (state.toLowerBreak > state.toUpperBreak) {
      const top = state.atomCount + masses.push(0) - 1;
      state.time = top - this.start.toUpper;
      state.toLowerBreak -= duration;
      state.toUpperBreak = top < this.maxCount ? 1 : Infinity;
      return 0;
    }
    const stopped = masses.shift() ?? 0;
    state.time = this.start.toLower + state.atomCount++;
    state.toUpperBreak -= duration;
    state.toLowerBreak = 1;
    state.lower += stopped;
    return stopped;
  }

  /** The same two durations recur in every period. */
  private getKernel(duration: number): SegmentKernel {
    let kernel = this.kernelCache.get(duration);
    if (!kernel) this.kernelCache.set(duration, (kernel = new SegmentKernel(this.events, duration, this.size)));
    return kernel;
  }
}

/** Paths that reach the upper line against the drift are typical of the conjugate rate. */
export function createEventProcess({ rate, excess, logRatio }: NormalizedRate): EventProcess {
  return { rate, truncationRate: excess > 0 || rate === 0 ? rate : rate + logRatio, weight: 1 };
}

export function copyState(state: BreakpointState): BreakpointState {
  return { ...state, masses: state.masses.slice() };
}

export function getContinuingMass({ masses }: BreakpointState): number {
  return masses.reduce((sum, mass) => sum + mass, 0);
}
