import { maximizeMeanTime, type WorstCase } from '../evaluate/worst-case';
import type { Hypothesis, PerHypothesis } from '../model/model';
import type { OperatingCharacteristics, StoppingTimeDistribution } from '../plan/characteristics';
import type { StoppingPlan } from '../plan/stopping-plan';
import type { Design, Randomization } from './design';

/** Relative distance within which a probability equals its limit: distributions and characteristics agree no better. */
const PROBABILITY_TOLERANCE = 1e-12;
type PlanCache<T> = WeakMap<StoppingPlan, Map<number, T>>;
const characteristicsCache: PlanCache<OperatingCharacteristics> = new WeakMap();
const distributionCache: PlanCache<StoppingTimeDistribution> = new WeakMap();

/** A distribution fills its tables on demand, so the result and every chart share one instance. */
function getCached<T>(cache: PlanCache<T>, plan: StoppingPlan, theta: number, compute: (theta: number) => T): T {
  const byTheta = cache.get(plan) ?? new Map<number, T>();
  const value = byTheta.get(theta) ?? compute(theta);
  cache.set(plan, byTheta.set(theta, value));
  return value;
}

function getCachedDistribution(plan: StoppingPlan, theta: number): StoppingTimeDistribution {
  return getCached(distributionCache, plan, theta, plan.getDistribution);
}

/** Returns a time by which 99% of runs have stopped, under either hypothesis. */
export function getHorizon(plan: StoppingPlan): number {
  const { h0, h1 } = plan.model.hypotheses;
  return Math.max(getCachedDistribution(plan, h0).quantile(0.99), getCachedDistribution(plan, h1).quantile(0.99));
}

/** Returns the probability that the design observes at all. */
export function getTestProbability({ plan, randomization }: Design): number {
  return randomization?.testProbability ?? (plan ? 1 : 0);
}

const ZERO_CHARACTERISTICS: OperatingCharacteristics = { probability: { h0: 0, h1: 0 }, meanTime: 0 };

/** Returns the characteristics under each hypothesis when `randomization` precedes the plan. */
export function applyRandomization(
  conditional: PerHypothesis<OperatingCharacteristics>,
  randomization: Randomization | null,
): PerHypothesis<OperatingCharacteristics> {
  return randomization
    ? { h0: mixCharacteristics(randomization, conditional.h0), h1: mixCharacteristics(randomization, conditional.h1) }
    : conditional;
}

function mixCharacteristics(draw: Randomization, observed: OperatingCharacteristics): OperatingCharacteristics {
  const { testProbability, h1Probability } = draw;
  const skipProbability = 1 - testProbability;
  const h0 = testProbability * observed.probability.h0 + skipProbability * (1 - h1Probability);
  const h1 = testProbability * observed.probability.h1 + skipProbability * h1Probability;
  return { probability: { h0, h1 }, meanTime: testProbability * observed.meanTime };
}

/** Returns the probability of each verdict without observing. A decision between 0 and 1 counts for neither. */
function getImmediateProbabilities({ randomization, decision }: Design): PerHypothesis {
  return randomization
    ? mixCharacteristics(randomization, ZERO_CHARACTERISTICS).probability
    : { h0: Number(decision === 0), h1: Number(decision === 1) };
}

/** Returns the operating characteristics at `theta`, randomization included. */
export function computeDesignCharacteristics(design: Design, theta: number): OperatingCharacteristics {
  const { plan, randomization } = design;
  if (!plan) return { probability: getImmediateProbabilities(design), meanTime: 0 };
  const characteristics = getCached(characteristicsCache, plan, theta, plan.computeCharacteristics);
  return randomization ? mixCharacteristics(randomization, characteristics) : characteristics;
}

/** Returns the d reported on stopping on `side`. A schedule implies the zero-one loss, so no region is computed. */
export function getReportedDecision(side: Hypothesis, design: Design): number {
  const { plan } = design;
  const region = plan?.boundary.kind === 'lines' && plan.schedule.kind === 'continuous' ? design.region : null;
  return side === 'h1' ? (region?.upperDecision ?? 1) : (region?.lowerDecision ?? 0);
}

/** Returns the stopping-time distribution at `theta`, randomization included. Its `atoms` omit the one at time 0. */
export function getDesignDistribution(design: Design, theta: number): StoppingTimeDistribution {
  const distribution = design.plan && getCachedDistribution(design.plan, theta);
  const testProbability = getTestProbability(design);
  const immediate = getImmediateProbabilities(design);
  const getMassAtZero = (side?: Hypothesis): number => (side ? immediate[side] : 1 - testProbability);
  const quantile = (level: number, side?: Hypothesis): number => {
    if (Number.isNaN(level)) throw new RangeError(`level must be from 0 to 1, but is ${level}`);
    if (level <= getMassAtZero(side)) return 0;
    const limit = side ? computeDesignCharacteristics(design, theta).probability[side] : 1;
    const isUnbounded = design.plan?.schedule.deadline === null && level >= limit;
    if (!distribution || isUnbounded || level > limit * (1 + PROBABILITY_TOLERANCE)) return Infinity;
    return distribution.quantile((level - getMassAtZero(side)) / testProbability, side);
  };
  return {
    approximate: distribution?.approximate ?? false,
    cdf: (time, side) => getMassAtZero(side) + testProbability * (distribution?.cdf(time, side) ?? 0),
    density: (time, side) => testProbability * (distribution?.density(time, side) ?? 0),
    atoms: (until) =>
      distribution?.atoms(until).map((atom) => ({ ...atom, probability: testProbability * atom.probability })) ?? [],
    quantile,
    laplace: (rate, side) => getMassAtZero(side) + testProbability * (distribution?.laplace(rate, side) ?? 0),
  };
}

/** Returns null for a design that observes nothing. */
export function computeWorstCase(design: Design): WorstCase | null {
  if (!design.plan) return null;
  const { truth, meanTime } = maximizeMeanTime(design.plan.model, design.plan);
  return { truth, meanTime: getTestProbability(design) * meanTime };
}
