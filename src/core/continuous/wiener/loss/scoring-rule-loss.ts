import { integrateGauss } from '../../../../numerics/quadrature';
import { findRootBrent } from '../../../../numerics/roots';
import { logistic } from '../../../../numerics/special';
import { createPrecisionError } from '../../../errors';
import type { Costs } from '../../../optimize/problem';
import type { ContinuationInterval, TerminalAction, TerminalLoss } from './terminal-loss';

/** A proper scoring rule, symmetric in the hypotheses. With equal error costs, z is the log odds of the optimal d. */
interface ScoringRule {
  /** Returns the loss under H0. Under H1 it is `getLoss(−z)`. */
  getLoss(z: number): number;
  getSlope(z: number): number;
  /** Returns the derivative of ln `getSlope`. */
  getLogSlope(z: number): number;
}

export const SCORING_RULES: Record<'squared' | 'cross-entropy', ScoringRule> = {
  squared: {
    getLoss: (z) => logistic(z) ** 2,
    getSlope: (z) => 2 * logistic(z) ** 2 * logistic(-z),
    getLogSlope: (z) => 2 * logistic(-z) - logistic(z),
  },
  'cross-entropy': {
    getLoss: (z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))),
    getSlope: logistic,
    getLogSlope: (z) => logistic(-z),
  },
};

/** Thresholds are searched for within ± these log odds. */
const MAX_THRESHOLD = 300;

/** A gain that exceeds the cost by less than this fraction equals it within rounding error. */
const GAIN_TOLERANCE = 1e-14;

/** Below this width the two tangency conditions are integrated numerically, because their closed forms cancel. */
const MIN_CLOSED_FORM_WIDTH = 0.5;

/**
 * The squared and cross-entropy losses. The marginal gain from observing, relative to its cost, is log-concave in the
 * log odds, so there is one continuation interval if its peak exceeds 1, and otherwise none. The ends are the points of
 * the common tangent of g − KΨ, with K = 2M, found by two nested root searches to about 1e-14.
 */
export class ScoringRuleLoss implements TerminalLoss {
  /** The log odds of the optimal d, minus those of H1. */
  private readonly shift: number;

  constructor(
    private readonly scoringRule: ScoringRule,
    private readonly costs: Costs,
  ) {
    this.shift = Math.log(costs.miss / costs.falseAlarm);
  }

  getBayesAction(logOdds: number): TerminalAction {
    const { scoringRule, costs } = this;
    const z = logOdds + this.shift;
    const h0 = costs.falseAlarm * scoringRule.getLoss(z);
    return { decision: logistic(z), h0, h1: costs.miss * scoringRule.getLoss(-z) };
  }

  findIntervals(M: number): ContinuationInterval[] {
    const { scoringRule, shift } = this;
    const getSlope = (y: number): number => scoringRule.getLogSlope(y + shift) - logistic(y);
    const peak = findRootBrent(getSlope, -MAX_THRESHOLD, MAX_THRESHOLD, 1e-12);
    const getLogGain = (y: number): number => Math.log(this.getGain(y, M) + 1e-300);
    if (getLogGain(peak) <= GAIN_TOLERANCE) return [];
    const concaveFrom = findRootFrom(getLogGain, peak, -1);
    const concaveTo = findRootFrom(getLogGain, peak, 1);
    const findUpper = (lower: number): number => {
      const residual = (upper: number): number => this.getTangentGap(lower, upper, M, 1);
      return residual(concaveTo) > 0 ? findRootFrom(residual, concaveTo, 1, concaveTo - peak) : concaveTo;
    };
    const getSlopeGap = (lower: number): number => {
      const upper = findUpper(lower);
      return this.getTangentGap(lower, upper, M, -1) - Math.exp(-upper) * this.getTangentGap(lower, upper, M, 1);
    };
    const lower = findRootFrom(getSlopeGap, concaveFrom, -1, peak - concaveFrom);
    const upper = findUpper(lower);
    const actions = { lower: this.getBayesAction(lower), upper: this.getBayesAction(upper) };
    return [{ anchor: peak, below: peak - lower, above: upper - peak, ...actions }];
  }

  /** Returns −g″·p²(1 − p)²/K. Where this exceeds 1, g − KΨ is concave. */
  private getGain(logOdds: number, M: number): number {
    return (this.costs.falseAlarm * this.scoringRule.getSlope(logOdds + this.shift) * logistic(-logOdds)) / (2 * M);
  }

  /** Returns the gap between the tangents at `lower` and `upper`, over K, at p = 0 (`side` 1) or p = 1 (`side` −1). */
  private getTangentGap(lower: number, upper: number, M: number, side: 1 | -1): number {
    const width = upper - lower;
    if (width < MIN_CLOSED_FORM_WIDTH)
      return integrateGauss((y) => (this.getGain(y, M) - 1) * (1 + Math.exp(side * y)), lower, upper, 1, 8);
    const [from, to] = side > 0 ? [lower, upper] : [-upper, -lower];
    const cost = side > 0 ? this.costs.falseAlarm : this.costs.miss;
    const getLoss = (y: number): number => this.scoringRule.getLoss(y + side * this.shift);
    return (cost * (getLoss(to) - getLoss(from))) / (2 * M) - width - Math.exp(from) * Math.expm1(width);
  }
}

/** Brackets and finds the root of `f`, which is positive at `start` and eventually negative in `direction`. */
function findRootFrom(f: (y: number) => number, start: number, direction: 1 | -1, firstStep = 1): number {
  let [from, atFrom] = [start, f(start)];
  if (atFrom <= 0) return start;
  for (let step = Math.min(firstStep, 1); Math.abs(from) < MAX_THRESHOLD; step *= 2) {
    const to = from + direction * step;
    const atTo = f(to);
    if (atTo <= 0) return findRootBrent(f, from, to, 1e-16 * step, atFrom, atTo);
    [from, atFrom] = [to, atTo];
  }
  throw createPrecisionError();
}
