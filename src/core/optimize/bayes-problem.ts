import { logistic } from '../../numerics/special';
import type { Bounds } from '../model/bounds';
import type { PerHypothesis, StopEarly } from '../model/model';
import type { Boundary } from '../plan/boundary';
import type { OperatingCharacteristics, PlanEvaluator } from '../plan/characteristics';
import type { Objective } from './backward-pass';
import type { ConditionalPerformance } from './design';
import type { Costs } from './problem';
import { computePerformance, getBreakEvenLogOdds } from './zero-one-loss';

// Solvers take H1 to be the hypothesis under which X grows faster. Their `start` and their regions are in centered log
// odds: those of H1 minus the break-even log odds, so that the better immediate decision changes at 0.

/** A plan under trial in a search. Searches try many, so its boundary is built only on demand. */
export interface Candidate extends PlanEvaluator {
  getBoundary(): Boundary;
}

/** Solves the optimal stopping problem for one kind of schedule and one set of costs. */
export interface BayesSolver {
  /** Returns the best plan that does not decide at time 0, or null if even that one would. */
  solveFrom(start: number): Candidate | null;
  /** Returns the starts from which continuing is optimal. */
  getRegion(): Bounds | null;
  /** Returns V/g at `start`, for charts, or null if it must be computed from a plan. */
  getValueRatio(start: number): number | null;
  /** Set if `solveFrom` returns null outside the region, which is more accurate than comparing risks. */
  isNullOutsideRegion?: true;
}

export type HypothesisCharacteristics = PerHypothesis<OperatingCharacteristics>;

export function evaluateHypotheses(candidate: PlanEvaluator, hypotheses: PerHypothesis): HypothesisCharacteristics {
  return { h0: candidate.computeCharacteristics(hypotheses.h0), h1: candidate.computeCharacteristics(hypotheses.h1) };
}

export function evaluateImmediateDecision(decision: number): HypothesisCharacteristics {
  const characteristics = { probability: { h0: 1 - decision, h1: decision }, meanTime: 0 };
  return { h0: characteristics, h1: characteristics };
}

export function toPerformance(
  costs: Costs,
  { h0, h1 }: HypothesisCharacteristics,
): PerHypothesis<ConditionalPerformance> {
  const errors = { h0: h0.probability.h1, h1: h1.probability.h0 };
  return computePerformance(costs, errors, { h0: h0.meanTime, h1: h1.meanTime });
}

/** Returns the starts at which a plan with these characteristics ties with each decision: infinite if never. */
export function computeContinuationRegion(costs: Costs, { h0, h1 }: HypothesisCharacteristics): Bounds {
  const { time, miss, falseAlarm } = costs;
  const timeCost = { h0: (time * h0.meanTime) / falseAlarm, h1: (time * h1.meanTime) / miss };
  const saved = { h0: h0.probability.h0 - timeCost.h0, h1: h1.probability.h1 - timeCost.h1 };
  return {
    lower: saved.h1 > 0 ? Math.log((h0.probability.h1 + timeCost.h0) / saved.h1) : Infinity,
    upper: saved.h0 > 0 ? Math.log(saved.h0 / (h1.probability.h0 + timeCost.h1)) : -Infinity,
  };
}

/** Which mean time is minimized, and which verdicts may stop early. */
export interface OptimalityCriterion {
  /** The parameter values over which the mean time is averaged. Null: the hypotheses, weighted by the prior. */
  fastestAt: readonly number[] | null;
  stopEarly: StopEarly;
  /** For counts in continuous time that decide H1 only at the deadline: overrides the optimal critical count. */
  finalCount?: number;
  /** Set if about four digits suffice, for the first steps of a search. */
  isCoarse?: boolean;
}

export const BAYES_CRITERION: OptimalityCriterion = { fastestAt: null, stopEarly: 'both' };

export function isBayes({ fastestAt, stopEarly }: { fastestAt: unknown; stopEarly: StopEarly }): boolean {
  return fastestAt === null && stopEarly === 'both';
}

/** The input of a `BayesSolver`. */
export interface BayesProblem {
  costs: Costs;
  criterion: OptimalityCriterion;
  /** The width of the open-ended continuation region, in log odds. */
  width: number;
  /** The estimated number of multiplications in one pass. */
  work: number;
}

/** Beyond any continuation region, and small enough that likelihood ratios stay finite. */
const MAX_START = 250;

/** Returns the risk from `start`, in units of the prior cost of a false alarm. */
export function createObjective(
  { h0, h1 }: PerHypothesis,
  costs: Costs,
  { fastestAt, stopEarly }: OptimalityCriterion,
  start: number,
): Objective {
  const centered = Math.min(Math.max(start, -MAX_START), MAX_START);
  const miss = Math.exp(centered);
  const totalTimeCost = costs.time / (costs.falseAlarm * logistic(-centered - getBreakEvenLogOdds(costs)));
  const time = fastestAt?.map((theta) => ({ theta, cost: totalTimeCost / fastestAt.length })) ?? [
    { theta: h0, cost: costs.time / costs.falseAlarm },
    { theta: h1, cost: (miss * costs.time) / costs.miss },
  ];
  return { falseAlarm: 1, miss, time, stopEarly };
}
