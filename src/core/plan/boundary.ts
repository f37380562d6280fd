import { findPartitionPoint } from '../../numerics/binary-search';
import type { Bounds } from '../model/bounds';
import type { Model } from '../model/model';

/** Stop once X ≤ slope·t + lower or X ≥ slope·t + upper. A count crosses the upper line only at an event. */
export interface LinearBoundary {
  kind: 'lines';
  slope: number;
  lower: number;
  upper: number;
}

/** For a count in continuous time, up to a deadline. Both arrays are indexed by the count and are nondecreasing. */
export interface CountBoundary {
  kind: 'counts';
  deadline: number;
  /** A count that is unchanged at this time (at most the deadline) stops on the lower side. */
  lowerTimes: readonly number[];
  /** A count reached by this time stops on the upper side. −Infinity: never. A count past the array always stops. */
  upperTimes: readonly number[];
  /** If set, no event stops the test: a count past the arrays stops on the upper side at the deadline. */
  defersUpperStop?: true;
}

/** Limits at each look. The last look stops every X, with ties on the upper side. An infinite limit never stops. */
export interface LookBoundary {
  kind: 'looks';
  deadline: number;
  times: readonly number[];
  /** Stop if X is at most this. For counts it is an integer, and negative where no count stops. */
  lower: readonly number[];
  /** Stop if X is at least this. */
  upper: readonly number[];
}

/** For a signal in continuous time: limits that are linear between `times`, and meet at the deadline. */
export interface CurvedBoundary {
  kind: 'curves';
  deadline: number;
  times: readonly number[];
  lower: readonly number[];
  upper: readonly number[];
}

/** The stopping boundary in the data's units: X is the event count or the signal. */
export type Boundary = LinearBoundary | CountBoundary | LookBoundary | CurvedBoundary;

/** Returns the greatest X that stops on the lower side at `time`, which with looks must be a look's time. */
export function getLowerLimit(boundary: Boundary, time: number): number {
  if (boundary.kind === 'lines') return boundary.slope * time + boundary.lower;
  if (boundary.kind === 'counts') return findPartitionPoint(boundary.lowerTimes, (limit) => limit <= time) - 1;
  return interpolateLimit(boundary, boundary.lower, time);
}

/** Returns the least X that stops on the upper side at `time`. It takes precedence over the lower limit. */
export function getUpperLimit(boundary: Boundary, time: number): number {
  if (boundary.kind === 'lines') return boundary.slope * time + boundary.upper;
  if (boundary.kind !== 'counts') return interpolateLimit(boundary, boundary.upper, time);
  if (boundary.defersUpperStop && time < boundary.deadline) return Infinity;
  return findPartitionPoint(boundary.upperTimes, (limit) => limit < Math.min(time, boundary.deadline));
}

/** Returns the time at which `count` reaches the lower limit or the deadline, if no further event occurs. */
export function getLowerCrossingTime(boundary: LinearBoundary | CountBoundary, count: number): number {
  if (boundary.kind === 'lines') return (count - boundary.lower) / boundary.slope;
  return boundary.lowerTimes[count] ?? boundary.deadline;
}

/** Converts limits for X to grid coordinates. A count that lies on both limits stops on the upper side. */
export function toGridBounds(model: Model, lower: number, upper: number, time: number): Bounds {
  if (!model.isDiscrete) return { lower: model.toGrid(lower, time), upper: model.toGrid(upper, time) };
  return { lower: Math.min(Math.floor(lower), Math.ceil(upper) - 1), upper: Math.ceil(upper) };
}

function interpolateLimit(table: LookBoundary | CurvedBoundary, limits: readonly number[], time: number): number {
  if (time >= table.deadline) return limits[limits.length - 1];
  const { times } = table;
  if (table.kind === 'looks') return limits[findPartitionPoint(times, (lookTime) => lookTime < time * (1 - 1e-12))];
  const next = findPartitionPoint(times, (knot) => knot <= time);
  const fraction = (time - times[next - 1]) / (times[next] - times[next - 1]);
  if (!Number.isFinite(limits[next - 1])) return limits[next - 1];
  return limits[next - 1] + fraction * (limits[next] - limits[next - 1]);
}

/** Returns the limits of `boundary` at `time`, in grid coordinates. */
export function getGridLimits(model: Model, boundary: Boundary, time: number): Bounds {
  return toGridBounds(model, getLowerLimit(boundary, time), getUpperLimit(boundary, time), time);
}
