import type { Random } from '../../../numerics/random';
import type { Hypothesis } from '../../model/model';
import type { Walk, WalkStop } from './walk';

const MAX_POINTS = 500;

/** One run, from the start to where it stops. */
export interface SimulatedPath {
  times: number[];
  observed: number[];
  decision: Hypothesis;
}

/** Simulates one run and returns its path: every point of a short run, and an even subsample of a long one. */
export function samplePath(walk: Walk, random: Random, decisions: Record<WalkStop['side'], Hypothesis>): SimulatedPath {
  let points = [{ time: 0, observed: 0 }];
  let stride = 1;
  let stepCount = 0;
  const last = { time: 0, observed: 0 };
  const { side } = walk(random, (time, observed) => {
    last.time = time;
    last.observed = observed;
    if (++stepCount % stride !== 0 || points.push({ time, observed }) <= MAX_POINTS) return;
    points = points.filter((_, index) => index % 2 === 0);
    stride *= 2;
  });
  if (stepCount % stride !== 0) points.push(last);
  const times = points.map(({ time }) => time);
  return { times, observed: points.map(({ observed }) => observed), decision: decisions[side] };
}
