import type { Bounds } from './bounds';

/** Bounds exponents so that likelihood ratios stay finite. No limit lies this far out. */
export const MAX_EXPONENT = 500;

/** A function of z between two limits, stored as a quadrature rule. A recursion alternates between two meshes. */
export class Mesh {
  nodes = new Float64Array(32);
  weights = new Float64Array(32);
  /** The function's values times the weights. */
  masses = new Float64Array(32);
  size = 0;
  /** True if the nodes are consecutive integers. Each then has weight 1, and `weights` is ignored. */
  isDense = false;
  /** The nodes from `regularFrom` to `regularTo` repeat a pattern with this period, from the panel `firstPanel` on. */
  period = 0;
  regularFrom = 0;
  regularTo = 0;
  firstPanel = 0;

  clear(capacity: number): void {
    this.size = this.period = this.regularFrom = this.regularTo = 0;
    this.isDense = false;
    if (capacity <= this.nodes.length) return;
    [this.nodes, this.weights, this.masses] = [0, 1, 2].map(() => new Float64Array(2 * capacity));
  }

  add(node: number, weight: number): void {
    this.nodes[this.size] = node;
    this.weights[this.size++] = weight;
  }

  /** Adds `weight · exp(tilt · z − offset)` to the mass at every node. On consecutive integers it is geometric. */
  addExponential(weight: number, tilt: number, offset: number): void {
    const { nodes, masses, size } = this;
    if (size === 0 || weight === 0) return;
    const direction = tilt > 0 ? -1 : 1;
    const first = tilt > 0 ? size - 1 : 0;
    const maxExponent = tilt * nodes[first] - offset;
    if (tilt === 0 || (this.isDense && maxExponent < MAX_EXPONENT)) {
      const ratio = tilt === 0 ? 1 : Math.exp(-Math.abs(tilt));
      let term = maxExponent === 0 ? weight : weight * Math.exp(maxExponent);
      for (let count = 0, index = first; count < size; count++, index += direction, term *= ratio)
        masses[index] += term;
      return;
    }
    for (let index = 0; index < size; index++) {
      masses[index] += weight * Math.exp(Math.min(tilt * nodes[index] - offset, MAX_EXPONENT));
    }
  }

  /** Multiplies `masses`, which hold the function's values, by the weights. Returns their sum. */
  applyWeights(): number {
    const { masses, weights, size } = this;
    let total = 0;
    if (this.isDense) for (let index = 0; index < size; index++) total += masses[index];
    else for (let index = 0; index < size; index++) total += masses[index] *= weights[index];
    return total;
  }

  /** Returns the number of nodes below `z`. */
  countBelow(z: number): number {
    if (this.isDense) return Math.min(Math.max(Math.ceil(z - this.nodes[0]), 0), this.size) | 0;
    let from = 0;
    let to = this.size;
    while (from < to) {
      const middle = (from + to) >>> 1;
      if (this.nodes[middle] < z) from = middle + 1;
      else to = middle;
    }
    return from;
  }
}

/** The discretization of z: the integer lattice, or Gauss–Legendre panels. */
export interface Grid {
  /** The least distance between two possible values of z. */
  readonly spacing: 0 | 1;
  /**
   * Fills `mesh` with nodes strictly between `limits`, fine enough for steps with standard deviation `sd`. The function
   * may have a kink at `kink`, which for panels must be the same at every look.
   */
  fillMesh(mesh: Mesh, limits: Bounds, sd: number, kink: number): void;
}

/** 1: the source mesh precedes the step (forward recursion). −1: it follows the step (backward recursion). */
export type Direction = 1 | -1;

/** The distribution of the increment of z over a step. Every value is computed as a sum of positive terms. */
export interface Increment {
  readonly mean: number;
  readonly sd: number;
  /** The probability outside this range is negligible. */
  readonly min: number;
  readonly max: number;
  getProbabilityBelow(value: number): number;
  getProbabilityAtLeast(value: number): number;
  /** Returns the sum of the masses of `source`, each times the density of the step between its node and `z`. */
  convolveAt(source: Mesh, z: number, direction: Direction): number;
  /** Writes `convolveAt` for every node of `target` into its masses. */
  convolve(source: Mesh, target: Mesh, direction: Direction): void;
}
