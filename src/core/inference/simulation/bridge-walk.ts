import type { Random } from '../../../numerics/random';
import { type CurvedBoundary, getLowerLimit, getUpperLimit, type LinearBoundary } from '../../plan/boundary';
import type { SignalParameters, Walk, WalkStop } from './walk';

/** Crossings with probability below exp(−MAX_CROSSING_EXPONENT), under the generator's resolution, are not sampled. */
const MAX_CROSSING_EXPONENT = 38;

/** A point on a path. The distances to the limits are in units of `noise`, and negative beyond the limit. */
export interface BridgePoint {
  time: number;
  toLower: number;
  toUpper: number;
}

/**
 * Simulates a Wiener process between piecewise linear limits. Only the values at the knots are sampled: between them
 * the path is a Brownian bridge, whose crossing probability and time have closed forms. `getNextKnot` returns the time
 * of the next knot from the index and time of the previous one.
 */
export function createBridgeWalk(
  boundary: LinearBoundary | CurvedBoundary,
  { drift, noise }: SignalParameters,
  getNextKnot: (index: number, time: number) => number,
): Walk {
  const createPoint = (index: number, time: number, observed: number): BridgePoint => {
    const lower = boundary.kind === 'curves' ? boundary.lower[index] : getLowerLimit(boundary, time);
    const upper = boundary.kind === 'curves' ? boundary.upper[index] : getUpperLimit(boundary, time);
    return { time, toLower: (observed - lower) / noise, toUpper: (upper - observed) / noise };
  };
  return (random, visit) => {
    let from = createPoint(0, 0, 0);
    for (let index = 0, observed = 0; ; index++) {
      const time = getNextKnot(index, from.time);
      observed += drift * (time - from.time) + noise * Math.sqrt(time - from.time) * random.drawNormal();
      const to = createPoint(index + 1, time, observed);
      // A side that cannot stop early has a finite limit only at the deadline.
      const deferredSide = from.toLower === Infinity ? 'lower' : from.toUpper === Infinity ? 'upper' : null;
      if (deferredSide) to[deferredSide === 'lower' ? 'toLower' : 'toUpper'] = Infinity;
      const stop = sampleFirstCrossing(random, from, to);
      if (stop) {
        visit(stop.time, (stop.side === 'upper' ? getUpperLimit : getLowerLimit)(boundary, stop.time));
        return stop;
      }
      visit(time, observed);
      if (deferredSide && boundary.kind === 'curves' && time === boundary.deadline) return { time, side: deferredSide };
      from = to;
    }
  };
}

/** Samples the first crossing of a limit by the bridge, or returns null. Bisects while it could cross either limit. */
export function sampleFirstCrossing(random: Random, from: BridgePoint, to: BridgePoint): WalkStop | null {
  if (from.toUpper <= 0 || from.toLower <= 0) return { time: from.time, side: from.toUpper <= 0 ? 'upper' : 'lower' };
  const length = to.time - from.time;
  // The probability of crossing a line is exp(−exponent).
  const lowerExponent = to.toLower > 0 ? (2 * from.toLower * to.toLower) / length : 0;
  const upperExponent = to.toUpper > 0 ? (2 * from.toUpper * to.toUpper) / length : 0;
  const exponent = Math.min(lowerExponent, upperExponent);
  if (exponent > MAX_CROSSING_EXPONENT) return null;

  const time = from.time + length / 2;
  if (Math.max(lowerExponent, upperExponent) <= MAX_CROSSING_EXPONENT && from.time < time && time < to.time) {
    const offset = 0.5 * Math.sqrt(length) * random.drawNormal();
    const toLower = (from.toLower + to.toLower) / 2 + offset;
    const midpoint = { time, toLower, toUpper: (from.toUpper + to.toUpper) / 2 - offset };
    return sampleFirstCrossing(random, from, midpoint) ?? sampleFirstCrossing(random, midpoint, to);
  }

  if (!random.drawBernoulli(Math.exp(-exponent))) return null;
  const side = upperExponent <= lowerExponent ? 'upper' : 'lower';
  const [start, end] = side === 'upper' ? [from.toUpper, to.toUpper] : [from.toLower, to.toLower];
  // Under the time change s = t·length / (length − t), a bridge is a Brownian motion with drift.
  const passageTime = start * start * random.drawPassageTime((start * Math.abs(end)) / length);
  return { time: from.time + length / (1 + length / passageTime), side };
}
