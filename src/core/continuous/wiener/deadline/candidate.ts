import type { WienerModel } from '../../../model/wiener';
import type { Candidate } from '../../../optimize/bayes-problem';
import type { CurvedBoundary } from '../../../plan/boundary';
import { createDistributionFactory } from './deadline-distribution';
import { FirstPassage } from './first-passage';
import { getSideSign, type MovingLimits, type SideIndex } from './moving-limits';

/** Intervals in the tabulated boundary. Linear interpolation between knots is accurate to about 1e-5 of its width. */
const KNOT_COUNT = 400;
/** Relative to the region's width. A start closer than this to a limit is numerically on it. */
const LIMIT_TOLERANCE = 1e-7;

/** Returns the candidate that starts at the centered log odds `start`, or null if that is not between the limits. */
export function createDeadlineCandidate(
  model: WienerModel,
  limits: MovingLimits,
  start: number,
  deadline: number,
  isCoarse: boolean,
): Candidate | null {
  const distances = limits.sides.map((side) => limits.getLevel(side, limits.endTime) - getSideSign(side) * start);
  const width = distances[0] + (distances[1] ?? Math.sqrt(limits.endTime));
  if (!(Math.min(...distances) > LIMIT_TOLERANCE * width)) return null;
  const variance = model.signalToNoise ** 2;
  const endTime = limits.endTime === variance * deadline ? deadline : limits.endTime / variance;
  const createDistribution = createDistributionFactory(new FirstPassage(limits, start, isCoarse), variance, endTime);
  return {
    getBoundary: () => tabulateBoundary(model, limits, start, endTime, deadline),
    getDistribution: (theta) => createDistribution(model.getLogOddsDrift(theta)),
    computeCharacteristics: (theta) => createDistribution(model.getLogOddsDrift(theta)).computeCharacteristics(),
  };
}

function tabulateBoundary(
  model: WienerModel,
  limits: MovingLimits,
  start: number,
  endTime: number,
  deadline: number,
): CurvedBoundary {
  const variance = model.signalToNoise ** 2;
  const transientTime = limits.transientTime === limits.endTime ? endTime : limits.transientTime / variance;
  const getKnot = (index: number): number => endTime - transientTime * (1 - index / KNOT_COUNT) ** 3;
  const knots = Array.from({ length: KNOT_COUNT + 1 }, (_, index) => getKnot(index));
  const times = [...new Set([0, ...knots, deadline])];
  const getLimit = (side: SideIndex, time: number): number => {
    if (limits.sides.includes(side))
      return getSideSign(side) * limits.getLevel(side, Math.max(endTime - time, 0) * variance);
    return time < deadline ? getSideSign(side) * Infinity : getLimit(limits.sides[0], time);
  };
  const buildColumn = (side: SideIndex): number[] =>
    times.map((time) => model.fromGrid(getLimit(side, time) - start, time));
  return { kind: 'curves', deadline, times, lower: buildColumn(0), upper: buildColumn(1) };
}
