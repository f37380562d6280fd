import { findRootBrent } from '../../../../numerics/roots';
import { clamp, logistic, logit } from '../../../../numerics/special';
import { computeExitProbability, computeMeanExitTime } from '../../../evaluate/wiener/brownian-exit';
import type { Hypothesis, PerHypothesis } from '../../../model/model';
import { isAtThreshold, type PriorRange } from '../../../optimize/problem';
import {
  type ContinuationInterval,
  getLowerEnd,
  getUpperEnd,
  type TerminalAction,
  type TerminalLoss,
} from './terminal-loss';

/** A position inside a continuation interval, as its distances to the ends in log odds. */
export interface IntervalPosition {
  interval: ContinuationInterval;
  toLower: number;
  toUpper: number;
}

/** A prior. `start` is null unless it lies inside a continuation interval. */
export interface PriorPosition {
  logOdds: number;
  start: IntervalPosition | null;
}

/** The operating characteristics of a continuation interval under one hypothesis. */
export interface ExitCharacteristics {
  /** The probability of stopping on the other hypothesis's side. */
  errorProbability: number;
  /** The mean of k²τ. */
  meanInformation: number;
  /** The expected terminal loss. */
  loss: number;
}

/** Beyond ± these log odds, the Bayes action is constant in double precision. */
export const SATURATED_LOG_ODDS = 700;

export function locatePrior(intervals: readonly ContinuationInterval[], logOdds: number): PriorPosition {
  for (const interval of intervals) {
    const offset = logOdds - interval.anchor;
    const [toLower, toUpper] = [interval.below + offset, interval.above - offset];
    if (toLower > 0 && toUpper > 0) return { logOdds, start: { interval, toLower, toUpper } };
  }
  return { logOdds, start: null };
}

export function evaluateInterval({ interval, toLower, toUpper }: IntervalPosition): PerHypothesis<ExitCharacteristics> {
  const { lower, upper } = interval;
  const evaluateExit = (name: Hypothesis): ExitCharacteristics => {
    const [toError, toCorrect] = name === 'h0' ? [toUpper, toLower] : [toLower, toUpper];
    const [errorLoss, correctLoss] = name === 'h0' ? [upper.h0, lower.h0] : [lower.h1, upper.h1];
    const errorProbability = computeExitProbability(toError, toCorrect, -0.5);
    const loss = correctLoss + errorProbability * (errorLoss - correctLoss);
    return { errorProbability, meanInformation: computeMeanExitTime(toCorrect, toError, 0.5), loss };
  };
  return { h0: evaluateExit('h0'), h1: evaluateExit('h1') };
}

/** Returns the risk under each hypothesis, when a unit of information k²t costs `eta`. */
export function toRisks({ h0, h1 }: PerHypothesis<ExitCharacteristics>, eta: number): PerHypothesis {
  return { h0: h0.loss + eta * h0.meanInformation, h1: h1.loss + eta * h1.meanInformation };
}

/** Returns the prior in the range that maximizes V. V is concave, and its slope is R1 − R0. */
export function findLeastFavorablePrior(
  loss: TerminalLoss,
  intervals: readonly ContinuationInterval[],
  M: number,
  prior: PriorRange,
): PriorPosition {
  const [lower, upper] = [logit(prior.lower), logit(prior.upper)];
  if (lower === upper) {
    const isOnThreshold = intervals.some((each) => isAtThreshold(prior.lower, getLowerEnd(each), getUpperEnd(each)));
    return isOnThreshold ? { logOdds: lower, start: null } : locatePrior(intervals, lower);
  }
  const containing = intervals.find((interval) => getImbalance(interval.lower) > 0 && getImbalance(interval.upper) < 0);
  const peak = containing ? maximizeInside(containing, M) : { logOdds: maximizeOutside(loss, intervals), start: null };
  const isInRange = peak.logOdds >= lower && peak.logOdds <= upper;
  return isInRange ? peak : locatePrior(intervals, clamp(peak.logOdds, lower, upper));
}

/** Returns (R1 − R0) / (R1 + R0) for an immediate action, or 0 if that is within rounding error. */
function getImbalance({ h0, h1 }: TerminalAction): number {
  const imbalance = (h1 - h0) / (h1 + h0);
  return Math.abs(imbalance) > Number.EPSILON ? imbalance : 0;
}

/** Solves R1 = R0 for ln(toLower / toUpper), so that each distance keeps its relative accuracy however small. */
function maximizeInside(interval: ContinuationInterval, M: number): PriorPosition {
  const width = interval.below + interval.above;
  const toPosition = (logRatio: number): IntervalPosition => ({
    interval,
    toLower: width * logistic(logRatio),
    toUpper: width * logistic(-logRatio),
  });
  const getLogRiskRatio = (logRatio: number): number => {
    const { h0, h1 } = toRisks(evaluateInterval(toPosition(logRatio)), M);
    return Math.log(h1 / h0);
  };
  const atMiddle = getLogRiskRatio(0);
  let [from, atFrom, to] = [0, atMiddle, Math.sign(atMiddle)];
  let atTo = atMiddle && getLogRiskRatio(to);
  for (; atMiddle !== 0 && Math.abs(to) < SATURATED_LOG_ODDS; atTo = getLogRiskRatio(to)) {
    if (atTo * atMiddle <= 0) {
      from = findRootBrent(getLogRiskRatio, from, to, 1e-15, atFrom, atTo);
      break;
    }
    [from, atFrom, to] = [to, atTo, 4 * to];
  }
  const start = toPosition(from);
  return { logOdds: interval.anchor + (interval.above * logistic(from) - interval.below * logistic(-from)), start };
}

/** Returns the log odds that maximize V. On a plateau, it returns 0 if the plateau includes 0, else the midpoint. */
function maximizeOutside(loss: TerminalLoss, intervals: readonly ContinuationInterval[]): number {
  const before = intervals.findLast((interval) => getImbalance(interval.lower) > 0);
  const after = intervals.find((interval) => getImbalance(interval.upper) < 0);
  const from = before ? getUpperEnd(before) : -SATURATED_LOG_ODDS;
  const to = after ? getLowerEnd(after) : SATURATED_LOG_ODDS;
  const evaluateImbalance = (logOdds: number): number => getImbalance(loss.getBayesAction(logOdds));
  const [atFrom, atTo] = [evaluateImbalance(from), evaluateImbalance(to)];
  if (atFrom > 0 && atTo < 0) {
    const root = findRootBrent(evaluateImbalance, from, to, 1e-16, atFrom, atTo);
    if (evaluateImbalance(root - 1e-9) > 0 && evaluateImbalance(root + 1e-9) < 0) return root;
  }
  const findPlateauEdge = (plateauSign: 1 | -1): number => {
    const getSign = (imbalance: number): number => Math.sign(imbalance) || plateauSign;
    if (getSign(atFrom) < 0) return before ? from : -Infinity;
    if (getSign(atTo) > 0) return after ? to : Infinity;
    return findRootBrent((logOdds) => getSign(evaluateImbalance(logOdds)), from, to, 1e-16, 1, -1);
  };
  const [first, last] = [findPlateauEdge(-1), findPlateauEdge(1)];
  if (first <= 0 && last >= 0) return 0;
  if (first === last || Number.isFinite(first + last)) return first / 2 + last / 2;
  return Number.isFinite(first) ? first + 1 : last - 1;
}
