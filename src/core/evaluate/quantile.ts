import { findRootBrent } from '../../numerics/roots';
import { getLowerCrossingTime, type LinearBoundary } from '../plan/boundary';

/**
 * Returns the least time at which `cdf` reaches `level` > 0, starting from `guess` > 0. With `lines`, the distribution
 * has atoms where the lower line passes a count, and a quantile on an atom is exactly the atom's time.
 */
export function invertCdf(
  cdf: (time: number) => number,
  level: number,
  guess: number,
  lines: LinearBoundary | null = null,
): number {
  let before = 0;
  let after = Infinity;
  let atBefore = -level;
  let atAfter = NaN;
  /** Never returns 0, so that the search finds the start of an interval on which `cdf` equals `level`. */
  const evaluateAndNarrow = (time: number): number => {
    const excess = cdf(time) - level || level * 1e-17;
    if (excess < 0 && time > before) [before, atBefore] = [time, excess];
    if (excess > 0 && time < after) [after, atAfter] = [time, excess];
    return excess;
  };
  for (let time = Math.max(guess, Number.MIN_VALUE); after === Infinity; time *= 1.5) {
    // Rounding may leave the total probability just below `level`.
    if (time === Infinity) return invertCdf(cdf, cdf(Infinity), guess, lines);
    evaluateAndNarrow(time);
  }
  if (lines) {
    // A root search would take fifty steps to converge on a jump, so it only locates the nearest atom.
    const approximate = findRootBrent(evaluateAndNarrow, before, after, 0.25 / lines.slope, atBefore, atAfter);
    const atom = getLowerCrossingTime(lines, Math.max(Math.round(lines.slope * approximate + lines.lower), 0));
    if (evaluateAndNarrow(atom) > 0 && evaluateAndNarrow(atom * (1 - Number.EPSILON)) < 0) return atom;
  }
  return before < after ? findRootBrent(evaluateAndNarrow, before, after, 0, atBefore, atAfter) : after;
}
