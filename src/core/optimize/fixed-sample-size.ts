import { normalQuantile } from '../../numerics/normal';
import { bracketAndFindRoot, ConvergenceError } from '../../numerics/roots';
import type { Model } from '../model/model';
import type { Targets } from './problem';

// Fixed-sample tests, for a model with H1 above.

/** Above this variance a Poisson count is normal to seven digits, and a binomial one to four but slow to sum. */
const NORMAL_APPROXIMATION_VARIANCE = { events: 1e14, trials: 1e9 };
/** Errors within this factor count as equal, since a plan may itself be a fixed-sample test. */
const TIE_FACTOR = 1 + 1e-10;
const MAX_CRITICAL_COUNTS = 100_000;

/** For a signal: returns the variance of the log likelihood ratio at which a fixed-sample test meets the targets. */
export function getRequiredLlrVariance({ falseAlarm, miss }: Targets): number {
  return (normalQuantile(falseAlarm) + normalQuantile(miss)) ** 2;
}

/**
 * Returns the length of the Neyman–Pearson test with the `targets` errors: no test with an earlier deadline meets them.
 * For counts that test is randomized, and a sequential one can match it, since given the count the event times have the
 * same distribution under both hypotheses. Only deciding H1 on 0 events needs `canRandomize`.
 */
export function computeMinDeadline(model: Model, targets: Targets, canRandomize: boolean): number {
  const { h0, h1 } = model.hypotheses;
  const normalLength = getRequiredLlrVariance(targets) / (8 * model.bhattacharyyaRate);
  if (isNearlyNormal(model, normalLength)) return normalLength;
  const getSlack = (time: number): number => {
    const critical = findCriticalCount(model, time, targets.falseAlarm);
    const [lowerSize, upperSize] = [critical, critical - 1].map((count) => model.computeTails(h0, time, count).atLeast);
    const randomizedFraction =
      critical === 1 && !canRandomize ? 0 : (targets.falseAlarm - lowerSize) / (upperSize - lowerSize);
    const miss =
      (1 - randomizedFraction) * model.computeTails(h1, time, critical).below +
      randomizedFraction * model.computeTails(h1, time, critical - 1).below;
    return TIE_FACTOR - miss / targets.miss;
  };
  return findFirstTime(model, getSlack, normalLength);
}

/** Returns the least count that may decide H1 at `time` with a false alarm probability of at most `falseAlarm`. */
export function findCriticalCount(model: Model, time: number, falseAlarm: number): number {
  const { h0 } = model.hypotheses;
  const guess = model.getMeanRate(h0) * time - normalQuantile(falseAlarm) * Math.sqrt(model.getVarianceRate(h0) * time);
  const getSlack = (count: number): number => TIE_FACTOR * falseAlarm - model.computeTails(h0, time, count).atLeast;
  return bracketAndFindRoot(getSlack, Math.round(guess) || 0, 1, 0, Infinity, 'integer');
}

/**
 * Returns the shortest length, among those that `roundUp` gives, of a nonrandomized test within `errors`. The critical
 * count is nondecreasing in the length, so a failure rules out every length until that count meets the miss target.
 */
export function computeFixedSampleSize(model: Model, errors: Targets, roundUp = (time: number) => time): number {
  const minLength = computeMinDeadline(model, errors, true);
  if (isNearlyNormal(model, minLength)) return roundUp(minLength);
  const { h1 } = model.hypotheses;
  let time = roundUp(minLength);
  for (let iteration = 0, previousCritical = NaN; iteration < MAX_CRITICAL_COUNTS; iteration++) {
    if (time === Infinity) return time;
    const critical = findCriticalCount(model, time, errors.falseAlarm);
    const getSlack = (length: number): number => 1 - model.computeTails(h1, length, critical).below / errors.miss;
    if (critical === previousCritical || getSlack(time) + TIE_FACTOR >= 1) return time;
    const tie = model.hasContinuousTime ? 0 : TIE_FACTOR - 1;
    previousCritical = critical;
    time = roundUp(findFirstTime(model, (length) => getSlack(length) + tie, time));
  }
  throw new ConvergenceError(`The fixed-sample size did not converge: iterations=${MAX_CRITICAL_COUNTS}, time=${time}`);
}

function isNearlyNormal(model: Model, time: number): boolean {
  const threshold = NORMAL_APPROXIMATION_VARIANCE[model.hasContinuousTime ? 'events' : 'trials'];
  return !model.isDiscrete || time * model.getVarianceRate(model.hypotheses.h1) > threshold;
}

function findFirstTime(model: Model, getSlack: (time: number) => number, guess: number): number {
  if (model.hasContinuousTime)
    return guess * Math.exp(bracketAndFindRoot((log) => getSlack(guess * Math.exp(log)), 0, 0.02, -700, 700, 1e-15));
  return bracketAndFindRoot(getSlack, Math.ceil(guess), 1, 1, Infinity, 'integer');
}
