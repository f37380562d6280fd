import { findPartitionPoint } from '../../../../numerics/binary-search';
import { type BreakpointRecursion, type BreakpointState, copyState, getContinuingMass } from './breakpoint-recursion';
import { SegmentKernel } from './segment';

/** Periods between checkpoints. A period has one breakpoint of each line. */
const BLOCK_PERIODS = 4;
/** The shape has converged once a block changes no normalized mass by more than this relative amount. */
const SHAPE_TOLERANCE = 2e-14;
/** Probabilities below this have lost precision to underflow, and are dropped. */
const MIN_PROBABILITY = 1e-290;

/** Once only the leading mode remains, each block is the previous one multiplied by `ratio`. */
interface GeometricTail {
  ratio: number;
  /** The probability of exit at each line after the last checkpoint. */
  lower: number;
  upper: number;
}

/** A state whose masses, and whose exit probabilities since the last checkpoint, must be multiplied by `factor`. */
interface Cursor {
  state: BreakpointState;
  factor: number;
  /** The exit probabilities accumulated before those of `state`. */
  lower: number;
  upper: number;
  /** The number of periods by which `state.time` lags the true time. */
  skipped: number;
}

/**
 * The exact distribution, to about 1e-11, from a recursion that is extended on demand with a checkpoint per block. It
 * converges after about 2w² periods, and later blocks are scaled copies of one block, so any time costs O(w³).
 */
export class RecursiveExitTimes {
  private readonly checkpoints: BreakpointState[];
  /** The time and the atom count of each checkpoint, for binary search. */
  private readonly searchKeys = { time: [0], atomCount: [0] };
  private tail: GeometricTail | null = null;

  constructor(protected readonly recursion: BreakpointRecursion) {
    this.checkpoints = [recursion.createInitialState()];
  }

  lowerCdf(atomCount: number): number {
    const { state, factor, lower, skipped } = this.seekBlock('atomCount', atomCount);
    while (factor > 0 && state.atomCount + skipped < atomCount && state.masses.length > 0)
      this.recursion.advance(state);
    return lower + factor * state.lower;
  }

  upperCdf(time: number): number {
    const cursor = this.seekBlock('time', time);
    const { state, factor, upper } = cursor;
    if (factor === 0) return upper;
    const upperExit = this.advanceTo(cursor, time).getUpperExit(state.masses);
    return upper + factor * (state.upper + upperExit);
  }

  upperDensity(time: number): number {
    const cursor = this.seekBlock('time', time);
    if (cursor.factor === 0) return 0;
    return cursor.factor * this.recursion.events.rate * this.advanceTo(cursor, time).getTopMass(cursor.state.masses);
  }

  /** Advances to the last breakpoint before `time`, and returns the kernel of the remaining segment. */
  private advanceTo({ state, skipped }: Cursor, time: number): SegmentKernel {
    const until = time - skipped;
    while (state.time + Math.min(state.toLowerBreak, state.toUpperBreak) < until) this.recursion.advance(state);
    return new SegmentKernel(this.recursion.events, Math.max(until - state.time, 0), Math.max(state.masses.length, 1));
  }

  /** Returns the start of the block in which `key` reaches `target`. */
  private seekBlock(key: 'time' | 'atomCount', target: number): Cursor {
    const { checkpoints } = this;
    while (!this.tail && checkpoints[checkpoints.length - 1][key] < target) this.addCheckpoint();
    const index = Math.max(findPartitionPoint(this.searchKeys[key], (value) => value < target) - 1, 0);
    const from = checkpoints[index];
    const state = { ...copyState(from), lower: 0, upper: 0 };
    if (!this.tail || index < checkpoints.length - 1) {
      return { state, factor: 1, lower: from.lower, upper: from.upper, skipped: 0 };
    }
    const blocks = Math.floor((target - from[key]) / BLOCK_PERIODS);
    const factor = this.tail.ratio > 0 ? this.tail.ratio ** blocks : 0;
    const lower = from.lower + (1 - factor) * this.tail.lower;
    const upper = from.upper + (1 - factor) * this.tail.upper;
    return { state, factor, lower, upper, skipped: blocks * BLOCK_PERIODS };
  }

  private addCheckpoint(): void {
    const previous = this.checkpoints[this.checkpoints.length - 1];
    const state = { ...copyState(previous), lower: 0, upper: 0 };
    for (let steps = 0; steps < 2 * BLOCK_PERIODS; steps++) this.recursion.advance(state);
    const { lower, upper } = state;
    state.lower += previous.lower;
    state.upper += previous.upper;
    this.checkpoints.push(state);
    this.searchKeys.time.push(state.time);
    this.searchKeys.atomCount.push(state.atomCount);

    const continuing = getContinuingMass(state);
    const ratio = continuing / getContinuingMass(previous);
    if (!(continuing > MIN_PROBABILITY)) this.tail = { ratio: 0, lower: 0, upper: 0 };
    else if (hasSameShape(previous, state, ratio)) {
      const laterBlocks = ratio / (1 - ratio);
      this.tail = { ratio, lower: lower * laterBlocks, upper: upper * laterBlocks };
    }
  }
}

function hasSameShape(previous: BreakpointState, next: BreakpointState, ratio: number): boolean {
  return (
    next.atomCount === previous.atomCount + BLOCK_PERIODS &&
    next.toLowerBreak === previous.toLowerBreak &&
    next.toUpperBreak === previous.toUpperBreak &&
    next.masses.length === previous.masses.length &&
    next.masses.every(
      (mass, index) => Math.abs(mass - ratio * previous.masses[index]) <= SHAPE_TOLERANCE * mass + MIN_PROBABILITY,
    )
  );
}
