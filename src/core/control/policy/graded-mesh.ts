import type { Bounds } from '../../model/bounds';

/** Spacing is about `relativeSpacing` · max(distance from the center, `coreRadius`), and at most `maxSpacing`. */
export interface MeshGrading {
  relativeSpacing: number;
  coreRadius: number;
  maxSpacing: number;
}

/** Returns nodes that are densest at `center`, include it, and extend one node past each bound. */
export function createGradedNodes({ lower, upper }: Bounds, center: number, grading: MeshGrading): Float64Array {
  const { relativeSpacing, coreRadius, maxSpacing } = grading;
  const listDistances = (maxDistance: number): number[] => {
    const distances = [];
    for (let distance = 0; distance <= maxDistance;) {
      distance += 1 / Math.hypot(1 / (relativeSpacing * Math.hypot(coreRadius, distance)), 1 / maxSpacing);
      distances.push(distance);
    }
    return distances;
  };
  const below = listDistances(center - lower).map((distance) => center - distance);
  const above = listDistances(upper - center).map((distance) => center + distance);
  return Float64Array.from([...below.reverse(), center, ...above]);
}

/** Diagonal coefficient of Alexander's (1977) two-stage SDIRK method, which is second order and L-stable. */
export const SDIRK_GAMMA = 1 - Math.SQRT1_2;
/** The second stage starts from the old state plus this multiple of the first stage's change. */
export const SDIRK_WEIGHT = (1 - SDIRK_GAMMA) / SDIRK_GAMMA;
