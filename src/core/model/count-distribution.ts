import { fillPoissonMasses } from '../../numerics/poisson-pmf';
import type { Direction, Increment, Mesh } from './grid';

/** Masses below this fraction of the greatest are dropped. An error target is at least 1e-15, and keeps nine digits. */
const MIN_RELATIVE_MASS = 1e-25;
/** A count with a greater mean exceeds any limit that a plan can have, so it is treated as a constant. */
const MAX_TABULATED_MEAN = 1e11;

/** The tabulated distribution of the number of events in a step. */
export class CountDistribution implements Increment {
  mean = 0;
  sd = 0;
  min = 0;
  max = 0;
  /** Index i is for `min + i` events. */
  private masses = new Float64Array(0);
  private upperTails = new Float64Array(0);
  private lowerTails = new Float64Array(0);

  /** Counts above `maxCount` need not be distinguished, which avoids a table for a huge mean. */
  setPoisson(mean: number, maxCount = Infinity): this {
    if (mean > MAX_TABULATED_MEAN || mean - 14 * Math.sqrt(mean) > maxCount)
      return this.setConstant(Math.min(maxCount + 1, 1e2 * MAX_TABULATED_MEAN));
    const [min, size] = this.allocate(mean, mean);
    fillPoissonMasses(this.masses, mean, min, size);
    return this.truncate(min, size);
  }

  /** `odds` are those of an event in one trial. */
  setBinomial(trials: number, odds: number): this {
    if (odds > 1e100) return this.setConstant(trials);
    const mean = (trials * odds) / (1 + odds);
    const [min, size] = this.allocate(mean, mean / (1 + odds), trials);
    const [{ masses }, mode] = [this, Math.floor(mean) - min];
    const getRatio = (entry: number): number => (odds * (trials + 1 - min - entry)) / (min + entry);
    masses[mode] = 1;
    for (let entry = mode + 1; entry < size; entry++) masses[entry] = masses[entry - 1] * getRatio(entry);
    for (let entry = mode; entry > 0; entry--) masses[entry - 1] = masses[entry] / getRatio(entry);
    return this.truncate(min, size);
  }

  /** Returns the distribution of the sum of two independent counts. */
  addIndependent(other: CountDistribution): CountDistribution {
    const sum = new CountDistribution();
    const [min, size] = sum.allocate(this.mean + other.mean, this.sd ** 2 + other.sd ** 2, this.max + other.max);
    for (let entry = 0; entry < size; entry++) {
      const offset = min + entry - this.min;
      sum.masses[entry] = other.computeDotProduct(this.masses, offset, -1, min + entry - this.max, offset);
    }
    return sum.truncate(min, size);
  }

  getProbabilityBelow(events: number): number {
    if (events > this.max) return 1;
    return events <= this.min ? 0 : this.lowerTails[events - 1 - this.min];
  }

  getProbabilityAtLeast(events: number): number {
    if (events <= this.min) return 1;
    return events > this.max ? 0 : this.upperTails[events - this.min];
  }

  /** Returns Σ P(N = j) · values[origin + direction · j], over j from `from` to `to`. */
  computeDotProduct(values: Float64Array, origin: number, direction: number, from: number, to: number): number {
    const { min, masses } = this;
    const first = Math.max(from, min);
    const end = (Math.min(to, this.max) - min) | 0;
    let sum = 0;
    for (let entry = (first - min) | 0, valueIndex = (origin + direction * first) | 0; entry <= end; entry++) {
      sum += masses[entry] * values[valueIndex];
      valueIndex += direction;
    }
    return sum;
  }

  convolveAt(source: Mesh, z: number, direction: Direction): number {
    const { nodes } = source;
    const { min, masses } = this;
    const minNode = direction > 0 ? z - this.max : z + min;
    const from = source.countBelow(minNode);
    const to = source.countBelow(minNode + this.max - min + 1);
    let sum = 0;
    for (let index = from; index < to; index++) {
      sum += source.masses[index] * masses[(direction * (z - nodes[index]) - min) | 0];
    }
    return sum;
  }

  convolve(source: Mesh, target: Mesh, direction: Direction): void {
    const { nodes, masses: sums, size } = target;
    if (!(source.isDense && target.isDense && source.size > 0)) {
      for (let index = 0; index < size; index++) sums[index] = this.convolveAt(source, nodes[index], direction);
      return;
    }
    // The outer loop is over event counts, so that the inner loop is long even for a single trial.
    const { masses: values, size: sourceSize } = source;
    const offset = nodes[0] - source.nodes[0] - direction * this.min;
    for (let index = 0; index < size; index++) sums[index] = 0;
    const first = Math.max(direction > 0 ? offset - sourceSize + 1 : 1 - size - offset, 0) | 0;
    const last = Math.min(direction > 0 ? offset + size - 1 : sourceSize - 1 - offset, this.max - this.min);
    for (let entry = first; entry <= last; entry++) {
      const mass = this.masses[entry];
      const shift = (offset - direction * entry) | 0;
      const end = Math.min(size, sourceSize - shift);
      for (let index = Math.max(-shift, 0); index < end; index++) sums[index] += mass * values[index + shift];
    }
  }

  private setConstant(events: number): this {
    this.reserve(1);
    this.min = this.max = this.mean = events;
    this.sd = 0;
    this.masses[0] = this.upperTails[0] = this.lowerTails[0] = 1;
    return this;
  }

  /** Sets the moments, and returns the first count and the size of a range that holds all but a negligible mass. */
  private allocate(mean: number, variance: number, maxCount = Infinity): [min: number, size: number] {
    [this.mean, this.sd] = [mean, Math.sqrt(variance)];
    const min = Math.max(Math.floor(mean - 11 * this.sd) - 40, 0);
    const size = Math.min(Math.ceil(mean + 11 * this.sd) + 40, maxCount) - min + 1;
    this.reserve(size);
    return [min, size];
  }

  /** Drops the negligible `masses` of counts from `min` on, normalizes the rest, and sums both tails. */
  private truncate(min: number, size: number): this {
    const { masses, upperTails, lowerTails } = this;
    const mode = Math.min(Math.floor(this.mean) - min, size - 1);
    const threshold = MIN_RELATIVE_MASS * masses[mode];
    // The neighbors of the mode stay, however small: they are the only way to a rare verdict.
    let [from, total] = [0, 0];
    while (from < mode && masses[from + 1] <= threshold) from++;
    while (size > mode + 1 && masses[size - 1] <= (size > mode + 2 ? threshold : 0)) size--;
    size -= from;
    for (let entry = 0; entry < size; entry++) total += masses[entry] = masses[from + entry];
    [this.min, this.max] = [min + from, min + from + size - 1];
    for (let entry = 0, sum = 0; entry < size; entry++) lowerTails[entry] = sum += masses[entry] /= total;
    for (let entry = size - 1, sum = 0; entry >= 0; entry--) upperTails[entry] = sum += masses[entry];
    return this;
  }

  private reserve(size: number): void {
    if (size <= this.masses.length) return;
    const table = new Float64Array(3 * size);
    const getPart = (part: number): Float64Array<ArrayBuffer> => table.subarray(part * size, (part + 1) * size);
    [this.masses, this.upperTails, this.lowerTails] = [0, 1, 2].map(getPart);
  }
}

/** Estimates how many counts have a non-negligible probability. */
export function estimateSupportSize(sd: number): number {
  return 8 + 21 * sd;
}
