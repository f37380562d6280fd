import { ConvergenceError } from '../../numerics/roots';
import { clamp, logistic } from '../../numerics/special';

/** A tangent of a concave function of a probability p, given by its values at p = 0 and p = 1. */
export interface Tangent {
  /** The point of tangency has log odds `origin + offset`, kept separate so that `offset` resolves a narrow peak. */
  origin: number;
  offset: number;
  atZero: number;
  atOne: number;
}

/** The tangents on either side of the maximum: the same one if it is smooth, and two if it is a kink. */
export interface TangentBracket<T> {
  rising: T;
  falling: T;
}

const MAX_ITERATIONS = 400;
/** Relative, on the position of a kink. */
const KINK_TOLERANCE = 2e-14;

export function evaluateTangent({ atZero, atOne }: Tangent, logOdds: number): number {
  return logistic(-logOdds) * atZero + logistic(logOdds) * atOne;
}

/** Returns the slope divided by the sum of the end values. */
export function getRelativeSlope({ atZero, atOne }: Tangent): number {
  return (atOne - atZero) / (atOne + atZero);
}

/** Returns the offset at which two tangents intersect, clamped between their points of tangency. */
export function intersectTangents({ rising, falling }: TangentBracket<Tangent>): number {
  const crossing = Math.log((falling.atZero - rising.atZero) / (rising.atOne - falling.atOne)) - rising.origin;
  return Number.isNaN(crossing) ? (rising.offset + falling.offset) / 2 : clamp(crossing, rising.offset, falling.offset);
}

function getRelativeGap(bracket: TangentBracket<Tangent>): number {
  const heights = [bracket.rising, bracket.falling].map((line) => evaluateTangent(line, line.origin + line.offset));
  return evaluateTangent(bracket.rising, bracket.rising.origin + intersectTangents(bracket)) / Math.max(...heights) - 1;
}

/**
 * Maximizes a concave function within `bracket` by cutting planes, which find a kink in a few steps, and by the secant
 * method on the slopes while that converges faster. Stops at a tangent that `isMaximum` accepts, or once the relative
 * gap to the upper bound is below `tolerance`. `scale` is the distance over which the slope changes.
 */
export function maximizeConcave<T extends Tangent>(
  getTangent: (offset: number) => T,
  bracket: TangentBracket<T>,
  isMaximum: (tangent: T) => boolean,
  scale: number,
  tolerance: number,
): TangentBracket<T> {
  let { rising, falling } = bracket;
  let secant = NaN;
  let stallCount = 0;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const estimate =
      rising.offset < secant && secant < falling.offset ? secant : intersectTangents({ rising, falling });
    const [width, resolution] = [falling.offset - rising.offset, KINK_TOLERANCE * (scale + Math.abs(estimate))];
    if (!(width > 3 * resolution) || getRelativeGap({ rising, falling }) < tolerance) return { rising, falling };
    // An intersection at one end means a kink there, or rounding error: growing steps inwards distinguish them.
    const margin = Math.min(resolution * 100 ** stallCount, width / 2);
    const offset = clamp(estimate, rising.offset + margin, falling.offset - margin);
    if (offset !== estimate) stallCount++;
    const tangent = getTangent(offset);
    if (isMaximum(tangent)) return { rising: tangent, falling: tangent };
    const slope = getRelativeSlope(tangent);
    const [replaced, opposite] = slope > 0 ? [rising, falling] : [falling, rising];
    const partner = Math.abs(replaced.offset - offset) < Math.abs(opposite.offset - offset) ? replaced : opposite;
    const isConverging = slope / getRelativeSlope(replaced) < 0.7;
    secant = isConverging ? offset + ((partner.offset - offset) * slope) / (slope - getRelativeSlope(partner)) : NaN;
    if (isConverging) stallCount = 0;
    if (slope > 0) rising = tangent;
    else falling = tangent;
  }
  throw new ConvergenceError(
    `The least favorable prior did not converge: iterations=${MAX_ITERATIONS}, lower=${rising.offset}, upper=${falling.offset}`,
  );
}
