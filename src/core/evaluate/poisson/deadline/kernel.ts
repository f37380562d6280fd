import { fillPoissonMasses } from '../../../../numerics/poisson-pmf';

/** Bounds the expected number of events in a step, and so the kernel size. */
export const MAX_STEP_MEAN = 32;
/** A band this narrow is cheap, and crossing it in one step can be the likeliest path to a rare verdict. */
const MAX_NARROW_WIDTH = 40;
export const MAX_KERNEL_SIZE = getKernelSize(2 * MAX_STEP_MEAN, 0);
/** `convolve` reads this many entries past the end of its source; they must be 0. */
export const CONVOLUTION_PADDING = 3;

export const RECIPROCALS = new Float64Array(MAX_KERNEL_SIZE + 1).map((_, events) => 1 / events);

/** Returns a count whose Poisson tail is below 1e-14, or 1e-25 for a narrow band (fitted formulas). */
export function getKernelSize(mean: number, width: number): number {
  return Math.ceil(width > MAX_NARROW_WIDTH ? mean + 7.6 * Math.sqrt(mean) + 8.5 : mean + 11 * Math.sqrt(mean) + 14);
}

/** The Poisson probabilities of 0, 1, 2… events in a step. It is refilled at every boundary time, so it is minimal. */
export class PoissonKernel {
  private size = 0;
  private mean = NaN;
  private readonly masses = new Float64Array(MAX_KERNEL_SIZE);
  private readonly occupancies = new Float64Array(MAX_KERNEL_SIZE);
  private hasOccupancies = false;

  fill(mean: number, size: number): this {
    if (mean === this.mean && size === this.size) return this;
    fillPoissonMasses(this.masses, mean, 0, size);
    this.mean = mean;
    this.size = size;
    this.hasOccupancies = false;
    return this;
  }

  /** Returns the expected fraction of the step during which exactly `events` events have occurred. */
  getOccupancy(events: number): number {
    if (!this.hasOccupancies) this.computeOccupancies();
    return this.occupancies[events];
  }

  /** Returns Σ P(j events) · source[from + j], over the entries before `end`. */
  computeDotProduct(source: Float64Array, from: number, end: number): number {
    const { masses } = this;
    const size = Math.min(this.size, end - from);
    let sum = 0;
    for (let events = 0; events < size; events++) sum += masses[events] * source[from + events];
    return sum;
  }

  /** Returns Σ P(more than j events) · source[j] over j < `size`, which must be less than the kernel size. */
  weightByTails(source: Float64Array, size: number): number {
    const { masses } = this;
    let sum = 0;
    for (let events = this.size - 1, tail = 0; events > 0; events--) {
      tail += masses[events];
      if (events <= size) sum += tail * source[events - 1];
    }
    return sum;
  }

  /** Writes `length` consecutive dot products to `target`, starting at index `to`. `target` may be `source`. */
  convolve(source: Float64Array, from: number, end: number, target: Float64Array, to: number, length: number): void {
    const { masses } = this;
    const last = (from + length) | 0;
    let [read, write] = [from | 0, to | 0];
    // Unrolled by four so that the sums share their loads, which more than doubles the speed.
    for (; read + 3 < last; read += 4, write += 4) {
      const size = Math.min(this.size, end - read) | 0;
      let sum0 = 0;
      let sum1 = 0;
      let sum2 = 0;
      let sum3 = 0;
      let value0 = source[read];
      let value1 = source[read + 1];
      let value2 = source[read + 2];
      for (let events = 0; events < size; events++) {
        const mass = masses[events];
        const value3 = source[read + 3 + events];
        sum0 += mass * value0;
        sum1 += mass * value1;
        sum2 += mass * value2;
        sum3 += mass * value3;
        value0 = value1;
        value1 = value2;
        value2 = value3;
      }
      target[write] = sum0;
      target[write + 1] = sum1;
      target[write + 2] = sum2;
      target[write + 3] = sum3;
    }
    for (; read < last; read++) target[write++] = this.computeDotProduct(source, read, end);
  }

  private computeOccupancies(): void {
    const { masses, occupancies } = this;
    for (let events = this.size - 1, sum = 0; events >= 0; events--) {
      occupancies[events] = sum += masses[events] * RECIPROCALS[events + 1];
    }
    this.hasOccupancies = true;
  }
}

/** Returns the expected events per long step. A longer step costs more at the band's edges and less in its interior. */
export function chooseLongStepMean(width: number): number {
  return Math.min(Math.max(width / 20, 5), MAX_STEP_MEAN);
}
