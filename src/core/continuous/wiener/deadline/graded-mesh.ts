import { computeBarycentricWeights, interpolateBarycentric } from '../../../../numerics/interpolation';
import { logistic } from '../../../../numerics/special';

/**
 * A smooth map from a coordinate ξ (`xi`) to times between 0 and `endTime`. Uniform steps in ξ are geometric near both
 * ends, and `scale` long per unit in between, so the trapezoid rule in ξ handles singularities at both ends.
 */
export class GradedMesh {
  private readonly length: number;

  constructor(
    private readonly scale: number,
    private readonly endTime = Infinity,
  ) {
    this.length = endTime / scale;
  }

  toTime(xi: number): number {
    return this.scale * Math.log1p(-Math.expm1(-this.length) / (Math.exp(-xi) + Math.exp(-this.length)));
  }

  /** Returns `endTime` − time, with full relative accuracy near the end. */
  toRemainingTime(xi: number): number {
    return 2 * xi > this.length ? this.toTime(this.length - xi) : this.endTime - this.toTime(xi);
  }

  /** Returns dt/dξ. */
  getJacobian(xi: number): number {
    return -this.scale * Math.expm1(-this.length) * logistic(xi) * logistic(this.length - xi);
  }

  toXi(time: number, remaining = this.endTime - time): number {
    return time / this.scale + Math.log(Math.expm1(-time / this.scale) / Math.expm1(-remaining / this.scale));
  }
}

/** Equally spaced values of ξ. */
export interface UniformGrid {
  first: number;
  spacing: number;
}

const STENCIL_WEIGHTS = computeBarycentricWeights(8);

/** Returns the barycentric Lagrange interpolant of `values` at `xi`, through the eight nearest grid points. */
export function interpolateUniform({ first, spacing }: UniformGrid, values: ArrayLike<number>, xi: number): number {
  return interpolateBarycentric(values, (xi - first) / spacing, STENCIL_WEIGHTS);
}
