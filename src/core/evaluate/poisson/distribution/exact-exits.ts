import type { NormalizedRate } from '../normalized-rate';
import type { StartDistances } from '../two-sided-exit';
import { BreakpointRecursion, createEventProcess, getContinuingMass } from './breakpoint-recursion';
import type { ExitTimeDistribution, PerLine } from './exit-times';
import { RecursiveExitTimes } from './recursive-exits';

/** Atoms are listed until the continuing mass is below this fraction of their total. */
const ATOM_TOLERANCE = 1e-17;

/** The exact distribution, for a region narrow enough to run the recursion to convergence. */
export class ExactExitTimes extends RecursiveExitTimes implements ExitTimeDistribution {
  constructor(
    private readonly start: StartDistances,
    private readonly normalized: NormalizedRate,
  ) {
    // At rate 0 only count 0 is reachable, however wide the region.
    super(new BreakpointRecursion(start, createEventProcess(normalized), normalized.rate > 0 ? Infinity : 0));
  }

  listLowerAtoms(atomCount: number): number[] {
    const probabilities: number[] = [];
    const state = this.recursion.createInitialState();
    while (state.atomCount < atomCount && getContinuingMass(state) > Math.max(ATOM_TOLERANCE * state.lower, 1e-290)) {
      const stopped = this.recursion.advance(state);
      if (state.atomCount > probabilities.length) probabilities.push(stopped);
    }
    return probabilities;
  }

  lowerDensity(): number {
    return 0;
  }

  /** Discounting at q is equivalent to events at rate μ + q, each of which weights its path by μ/(μ + q). */
  laplace(discount: number): PerLine {
    const rate = this.normalized.rate + discount;
    const truncationRate = rate + this.recursion.events.truncationRate;
    const events = { rate, truncationRate, weight: this.normalized.rate / rate };
    const discounted = new RecursiveExitTimes(new BreakpointRecursion(this.start, events, this.recursion.maxCount));
    return { lower: discounted.lowerCdf(Infinity), upper: discounted.upperCdf(Infinity) };
  }
}
