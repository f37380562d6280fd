import type { Bounds } from '../../model/bounds';
import { type Grid, type Increment, Mesh } from '../../model/grid';

/** The sub-density of z over the paths that have not stopped. */
export class ContinuationDensity {
  mesh = new Mesh();
  /** The probability of not having stopped. */
  total = 1;
  private scratchMesh = new Mesh();
  private readonly support = { lower: -Infinity, upper: Infinity };

  constructor(
    private readonly grid: Grid,
    start = 0,
  ) {
    this.mesh.add(start, 1);
    this.mesh.masses[0] = 1;
  }

  /** Returns the probability of not having stopped, and of z ≤ `limit` after `increment`. */
  getLowerExitProbability(limit: number, increment: Increment): number {
    const { nodes, masses } = this.mesh;
    const threshold = limit + this.grid.spacing;
    let sum = 0;
    for (let index = this.mesh.countBelow(threshold - increment.min) - 1; index >= 0; index--) {
      sum += masses[index] * increment.getProbabilityBelow(threshold - nodes[index]);
    }
    return sum;
  }

  getUpperExitProbability(limit: number, increment: Increment): number {
    const { nodes, masses, size } = this.mesh;
    let sum = 0;
    for (let index = this.mesh.countBelow(limit - increment.max); index < size; index++) {
      sum += masses[index] * increment.getProbabilityAtLeast(limit - nodes[index]);
    }
    return sum;
  }

  /** Convolves with `increment`, and keeps the paths strictly between the limits. `next` is the following increment. */
  advance(increment: Increment, { lower, upper }: Bounds, next: Increment): void {
    const { mesh, scratchMesh, grid, support } = this;
    if (mesh.size === 0) return;
    support.lower = Math.max(lower, mesh.nodes[0] + increment.min - grid.spacing);
    support.upper = Math.min(upper, mesh.nodes[mesh.size - 1] + increment.max + grid.spacing);
    grid.fillMesh(scratchMesh, support, Math.min(increment.sd, next.sd), 0);
    increment.convolve(mesh, scratchMesh, 1);
    this.mesh = scratchMesh;
    this.scratchMesh = mesh;
    this.total = scratchMesh.applyWeights();
  }
}
