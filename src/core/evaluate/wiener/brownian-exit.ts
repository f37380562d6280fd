import { expm1MinusX } from '../../../numerics/special';

/**
 * First exit of a Brownian motion of unit variance from an interval. It starts `toTarget` from the target end and
 * `toOther` from the other, and `drift` is positive toward the target. Each formula has positive terms only, so it
 * keeps full relative accuracy at any drift and however close the start is to an end.
 */

/** If 2 · |drift| · width is below this, the drift changes no result in double precision. */
const NEGLIGIBLE_DRIFT = 1e-17;

/** Returns the probability of exiting at the target end. */
export function computeExitProbability(toTarget: number, toOther: number, drift: number): number {
  const rate = 2 * Math.abs(drift);
  const width = toTarget + toOther;
  if (rate * width < NEGLIGIBLE_DRIFT) return toOther / width;
  const ratio = Math.expm1(-rate * toOther) / Math.expm1(-rate * width);
  return drift > 0 ? ratio : Math.exp(-rate * toTarget) * ratio;
}

/** Returns the mean time to exit at either end. */
export function computeMeanExitTime(toTarget: number, toOther: number, drift: number): number {
  if (drift < 0) return computeMeanExitTime(toOther, toTarget, -drift);
  const rate = 2 * drift;
  const width = toTarget + toOther;
  if (rate * width < NEGLIGIBLE_DRIFT) return toTarget * toOther;
  const x = rate * toOther;
  const decay = Math.exp(-x);
  const gammaCdf = x < 2 ? decay * expm1MinusX(x) : 1 - decay - decay * x;
  const displacement =
    (toTarget * gammaCdf + toOther * decay * expm1MinusX(-rate * toTarget)) / -Math.expm1(-rate * width);
  return displacement / drift;
}

/** Returns E[exp(−rate · τ); exit at the target]: the exit probability at `tiltedDrift`, times a discount factor. */
export function computeExitLaplace(toTarget: number, toOther: number, drift: number, rate: number): number {
  const rateDrift = Math.SQRT2 * Math.sqrt(rate);
  const tiltedDrift = Math.hypot(drift, rateDrift);
  if (tiltedDrift === Infinity) return 0;
  const discount = drift > 0 ? rateDrift * (rateDrift / (tiltedDrift + drift)) : tiltedDrift - drift;
  return Math.exp(-discount * toTarget) * computeExitProbability(toTarget, toOther, tiltedDrift);
}
