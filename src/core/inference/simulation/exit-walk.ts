import type { Random } from '../../../numerics/random';
import { logistic } from '../../../numerics/special';
import type { LinearBoundary } from '../../plan/boundary';
import type { SignalParameters, Walk, WalkStop } from './walk';

/** The widest interval between the lines that is centered on the current position. Lengths are in units of `noise`. */
interface CenteredInterval {
  radius: number;
  /** The line that the interval touches. `toFar` is the distance from the center to the other line. */
  nearSide: WalkStop['side'];
  toFar: number;
  nearProbability: number;
  /** The interval that follows an exit at the far end. Created on first use. */
  next: CenteredInterval | null;
}

/**
 * Simulates exactly, with no time step, a Wiener process between two lines (walk on spheres). From the center of an
 * interval, the exit side is independent of the exit time, so a path is a chain of such exits: two on average with no
 * drift, and at worst one for each doubling of the distance from the nearer line.
 */
export function createExitWalk({ slope, lower, upper }: LinearBoundary, signal: SignalParameters): Walk {
  const drift = (signal.drift - slope) / signal.noise;
  const first = createInterval(-lower / signal.noise, upper / signal.noise, drift);
  return (random, visit) => {
    for (let interval = first, time = 0; ; interval = interval.next ??= createNextInterval(interval, drift)) {
      const { radius, nearSide, toFar } = interval;
      time += radius * radius * sampleExitTime(random, Math.abs(drift) * radius);
      const exitsNear = random.drawBernoulli(interval.nearProbability);
      if (!exitsNear && toFar > radius) continue;
      const exitsUpper = exitsNear === (nearSide === 'upper');
      visit(time, slope * time + (exitsUpper ? upper : lower));
      return { time, side: exitsUpper ? 'upper' : 'lower' };
    }
  };
}

function createInterval(toLower: number, toUpper: number, drift: number): CenteredInterval {
  const radius = Math.min(toLower, toUpper);
  const nearSide = toUpper < toLower ? 'upper' : 'lower';
  const nearProbability = radius > 0 ? logistic((nearSide === 'upper' ? 2 : -2) * drift * radius) : 1;
  return { radius, nearSide, toFar: Math.max(toLower, toUpper), nearProbability, next: null };
}

function createNextInterval({ radius, nearSide, toFar }: CenteredInterval, drift: number): CenteredInterval {
  if (nearSide === 'lower') return createInterval(2 * radius, toFar - radius, drift);
  return createInterval(toFar - radius, 2 * radius, drift);
}

/** Samples the exit time from (−1, 1) as the passage time to 1, rejected (under half the time) if −1 came first. */
function sampleExitTime(random: Random, drift: number): number {
  for (;;) {
    const time = random.drawPassageTime(drift);
    if (avoidsOtherEnd(time, random.drawUniform())) return time;
  }
}

/**
 * Returns whether `uniform` is below the probability that a path that first reaches 1 at `time` has avoided −1. For any
 * drift, that is Π(1 − qⁿ)³ with q = exp(−4/time), by Jacobi's product for the sum of images.
 */
function avoidsOtherEnd(time: number, uniform: number): boolean {
  const q = Math.exp(-4 / time);
  for (let power = q, product = 1; product >= uniform; power *= q) {
    if (product * (1 - q - 3 * power) >= uniform * (1 - q)) return true;
    product *= (1 - power) * (1 - power) * (1 - power);
  }
  return false;
}
