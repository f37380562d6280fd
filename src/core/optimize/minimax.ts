import type { Bounds } from '../model/bounds';
import { toPerformance } from './bayes-problem';
import {
  evaluateTangent,
  getRelativeSlope,
  intersectTangents,
  maximizeConcave,
  type Tangent,
  type TangentBracket,
} from './cutting-plane';
import type { Randomization } from './design';
import type { PlanOptimizer, SelectedPlan } from './plan-optimizer';
import type { Costs } from './problem';
import { getBreakEvenLogOdds } from './zero-one-loss';

/** Relative difference below which the two conditional risks count as equal. */
const EQUAL_RISK_TOLERANCE = 1e-10;
/** At a kink two plans tie. At this distance to one side, rounding cannot change which is found. */
const TIE_BREAK_OFFSET = 1e-10;
/** Relative to the risk. If V has many small linear pieces, finding the exact maximum would take twice as long. */
const DISCRETE_RISK_TOLERANCE = 1e-10;

/** The risk of the Bayes test for one prior, as a linear function of the prior: a tangent of V. */
interface BayesTangent extends Tangent {
  observes: boolean;
}

export function computeBayesTangent(optimizer: PlanOptimizer, costs: Costs, start: number): BayesTangent {
  const characteristics = optimizer.evaluateIfContinuing(costs, start);
  const { h0, h1 } = toPerformance(costs, characteristics ?? optimizer.evaluateBestDecision(start));
  const observes = characteristics !== null;
  return { origin: getBreakEvenLogOdds(costs), offset: start, atZero: h0.risk, atOne: h1.risk, observes };
}

/** Returns the plan for the least favorable prior among the log odds `priors`, or null if observing is not optimal. */
export function optimizeForPrior(optimizer: PlanOptimizer, costs: Costs, priors: Bounds): SelectedPlan | null {
  const breakEven = getBreakEvenLogOdds(costs);
  const getTangent = (start: number): BayesTangent => computeBayesTangent(optimizer, costs, start);
  const selectEndpoint = ({ observes, offset }: BayesTangent, priorLogOdds: number): SelectedPlan | null =>
    observes ? { ...optimizer.buildFinalCandidate(costs, offset), costs, randomization: null, priorLogOdds } : null;
  const rising = getTangent(priors.lower - breakEven);
  if (priors.lower === priors.upper || getRelativeSlope(rising) <= 0) return selectEndpoint(rising, priors.lower);
  const falling = getTangent(priors.upper - breakEven);
  if (getRelativeSlope(falling) >= 0) return selectEndpoint(falling, priors.upper);
  const hasEqualRisks = (tangent: BayesTangent): boolean => Math.abs(getRelativeSlope(tangent)) < EQUAL_RISK_TOLERANCE;
  const tolerance = optimizer.hasDiscreteErrors ? DISCRETE_RISK_TOLERANCE : -Infinity;
  const scale = optimizer.getLogOddsScale(costs);
  const maximum = maximizeConcave(getTangent, { rising, falling }, hasEqualRisks, scale, tolerance);
  if (!maximum.rising.observes && !maximum.falling.observes) return null;
  return selectAtMaximum(optimizer, costs, priors, maximum);
}

function selectAtMaximum(
  optimizer: PlanOptimizer,
  costs: Costs,
  priors: Bounds,
  maximum: TangentBracket<BayesTangent>,
): SelectedPlan {
  const { rising, falling } = maximum;
  const priorLogOdds = rising.origin + intersectTangents(maximum);
  const risk = Math.min(evaluateTangent(rising, priorLogOdds), evaluateTangent(falling, priorLogOdds));
  const select = (tangent: BayesTangent, randomization: Randomization | null): SelectedPlan => {
    const isTied = optimizer.hasDiscreteErrors && rising !== falling;
    const direction = isTied ? Math.sign(getRelativeSlope(tangent)) : 0;
    const start = tangent.offset - direction * TIE_BREAK_OFFSET * optimizer.getLogOddsScale(costs);
    return { ...optimizer.buildFinalCandidate(costs, start), costs, randomization, priorLogOdds, risk };
  };
  if (rising.observes && falling.observes) {
    const isRisingSafer = evaluateTangent(rising, priors.upper) <= evaluateTangent(falling, priors.lower);
    return select(isRisingSafer ? rising : falling, null);
  }
  // The maximum is at an end of the region, where randomizing between plan and decision equalizes the two risks.
  const [observing, decision] = rising.observes ? [rising, falling] : [falling, rising];
  const [planSlope, decisionSlope] = [observing.atOne - observing.atZero, decision.atOne - decision.atZero];
  const testProbability = decisionSlope / (decisionSlope - planSlope);
  return select(observing, { testProbability, h1Probability: Number(rising.observes) });
}
