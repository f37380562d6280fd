import { clamp } from './special';

export type Vector2 = [number, number];
/** Row i is the gradient of residual i. */
export type Jacobian = [Vector2, Vector2];

/** The residuals of two equations. `norm` is Infinity where they are undefined. */
export interface Residual {
  residuals: Vector2;
  norm: number;
}

export interface BroydenOptions {
  /** Null to estimate it by finite differences. */
  jacobian: Jacobian | null;
  tolerance: number;
  /** A failed step ends the search if `norm` is below this. Otherwise the Jacobian is re-estimated. */
  noiseFloor: number;
}

const MAX_ITERATIONS = 30;
const MAX_STEP_LENGTH = 2;

/**
 * Solves two equations by Broyden's method (1965). `takeStep` evaluates the residual at an offset from a point. Returns
 * the best point and its Jacobian without checking convergence: the caller must test `best.norm`.
 */
export function solveBroyden<R extends Residual>(
  initial: R,
  takeStep: (from: R, step: Vector2) => R,
  { jacobian, tolerance, noiseFloor }: BroydenOptions,
): { best: R; jacobian: Jacobian | null } {
  let best = initial;
  let bestJacobian = jacobian;
  for (let i = 0, failures = 0; i < MAX_ITERATIONS && best.norm > tolerance && best.norm < Infinity; i++) {
    const isFresh: boolean = jacobian === null;
    jacobian ??= estimateJacobian(best, takeStep);
    const [[a, b], [c, d]] = jacobian;
    const [r0, r1] = best.residuals;
    const newtonStep: Vector2 = [(b * r1 - d * r0) / (a * d - b * c), (c * r0 - a * r1) / (a * d - b * c)];
    if (!Number.isFinite(newtonStep[0] + newtonStep[1])) break;
    let step = scaleVector(newtonStep, Math.min(1, MAX_STEP_LENGTH / Math.hypot(...newtonStep)));
    let next = takeStep(best, step);
    const hasImproved = (): boolean => Math.hypot(...next.residuals) < Math.hypot(r0, r1);
    for (let retry = 0; isFresh && retry < 3 && !hasImproved(); retry++)
      next = takeStep(best, (step = scaleVector(step, 1 / 3)));
    jacobian =
      next.norm < Infinity ? updateJacobian(jacobian, step, [next.residuals[0] - r0, next.residuals[1] - r1]) : null;
    if (hasImproved()) [best, bestJacobian, failures] = [next, jacobian, 0];
    else if (isFresh || best.norm < noiseFloor) break;
    // A failed step still improves the Jacobian, so retry once before re-estimating it.
    else if (failures++ > 0) jacobian = null;
  }
  return { best, jacobian: bestJacobian };
}

function scaleVector([x, y]: Vector2, factor: number): Vector2 {
  return [x * factor, y * factor];
}

function estimateJacobian<R extends Residual>(from: R, takeStep: (from: R, step: Vector2) => R): Jacobian {
  const delta = clamp(from.norm / 100, 1e-7, 1e-4);
  const [byX, byY] = [takeStep(from, [delta, 0]).residuals, takeStep(from, [0, delta]).residuals];
  const getSlope = (shifted: Vector2, row: number): number => (shifted[row] - from.residuals[row]) / delta;
  const estimateRow = (row: number): Vector2 => [getSlope(byX, row), getSlope(byY, row)];
  return [estimateRow(0), estimateRow(1)];
}

function updateJacobian(jacobian: Jacobian, step: Vector2, change: Vector2): Jacobian {
  const updateRow = (row: number): Vector2 => {
    const [byX, byY] = jacobian[row];
    const correction = (change[row] - byX * step[0] - byY * step[1]) / (step[0] ** 2 + step[1] ** 2);
    return [byX + correction * step[0], byY + correction * step[1]];
  };
  return [updateRow(0), updateRow(1)];
}
