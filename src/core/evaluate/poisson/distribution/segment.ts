import { fillPoissonMasses } from '../../../../numerics/poisson-pmf';
import { poissonTails } from '../../../../numerics/poisson-tail';

/** The Poisson process that drives the recursion. */
export interface EventProcess {
  rate: number;
  /** The rate under which the rarest relevant paths are typical. It determines where a kernel is truncated. */
  truncationRate: number;
  /** The factor by which each event multiplies a path's probability: 1, except in a Laplace transform. */
  weight: number;
}

/** The distribution of the number of events N in a time segment, truncated at `size` − 1 or where it is negligible. */
export class SegmentKernel {
  /** P(N = j) */
  readonly masses: number[];
  /** P(N > j), weighted as for j + 1 events. */
  readonly tails: number[];

  constructor({ rate, truncationRate, weight }: EventProcess, duration: number, size: number) {
    const maxMean = truncationRate * duration;
    const last = Math.min(size - 1, Math.ceil(maxMean + 9 * Math.sqrt(maxMean) + 9));
    const mean = rate * duration;
    const masses = (this.masses = new Array<number>(last + 1).fill(0));
    const tails = (this.tails = masses.slice());
    fillPoissonMasses(masses, mean, 0, last + 1);
    tails[last] = last === 0 ? -Math.expm1(-mean) : poissonTails(last + 1, mean).atLeast;
    for (let count = last; count > 0; count--) tails[count - 1] = tails[count] + masses[count];
    for (let count = 0, factor = 1; count <= last; count++) {
      masses[count] *= factor;
      tails[count] *= factor *= weight;
    }
  }

  /** Advances `state`, the probabilities of consecutive counts, in place. Mass above the last count is dropped. */
  propagate(state: number[]): void {
    const { masses } = this;
    for (let count = state.length - 1; count >= 0; count--) state[count] = convolveAt(state, count, masses);
  }

  /** Returns the probability of exceeding the last count during this segment. */
  getUpperExit(state: readonly number[]): number {
    return convolveAt(state, state.length - 1, this.tails);
  }

  /** Returns the probability of the last count at the end of this segment. */
  getTopMass(state: readonly number[]): number {
    return convolveAt(state, state.length - 1, this.masses);
  }
}

function convolveAt(state: readonly number[], count: number, kernel: readonly number[]): number {
  let sum = 0;
  for (let lag = Math.min(count, kernel.length - 1); lag >= 0; lag--) sum += state[count - lag] * kernel[lag];
  return sum;
}
