import { logistic, logit } from '../../../numerics/special';
import type { SignalControl } from '../../control/index';
import type { ConditionalPerformance, ContinuationRegion, Design } from '../../optimize/design';
import type { PriorRange } from '../../optimize/problem';
import { getTestProbability } from '../../optimize/randomization';
import { toPerHypothesis } from '../../plan/limit-table';
import type { StoppingPlan } from '../../plan/stopping-plan';
import type { Solution } from '../solve';
import type { ControlResults, Decisions, HypothesisResults, Results, Thresholds } from './results';

/** Returns the values that a solution already holds. Those that need the stopping-time distribution are null. */
export function buildBriefResults({ problem, regime, design, control, openEndedRisk }: Solution): Results {
  const isOpenEnded = design !== null && problem.schedule.deadline === null;
  const region = isOpenEnded ? design.region : null;
  const extraRisk = Math.max((design?.risk ?? 0) - (openEndedRisk ?? 0), 0);
  const errorCosts = design?.costs ?? (problem.targets ? null : problem.costs);
  return {
    approximate: [],
    regime,
    prior: getReportedPrior(problem.prior, design),
    risk: design?.risk ?? control?.perfectInformationRisk ?? null,
    costs: { time: problem.costs.time, miss: errorCosts?.miss ?? null, false_alarm: errorCosts?.falseAlarm ?? null },
    thresholds: region && toThresholds(region),
    regions: null,
    lines: design?.plan ? toLineResults(design.plan) : null,
    h1Side: design?.plan?.h1Side ?? null,
    boundaries: null,
    eventPlan: null,
    h0: design && toHypothesisResults(design.performance.h0),
    h1: design && toHypothesisResults(design.performance.h1),
    decision: design?.decision ?? null,
    decisions: region && control && toDecisions(region),
    control: control && toControlResults(control),
    minimax: design && (!control || design.randomization) ? toRandomizationResults(design) : null,
    openEnded: openEndedRisk === null ? null : { risk: openEndedRisk, extraRisk },
    fixed: null,
    worst: null,
    whatIf: null,
  };
}

export function toThresholds({ lower, upper }: ContinuationRegion): Thresholds {
  return { lowerOdds: Math.exp(lower), upperOdds: Math.exp(upper), lower: logistic(lower), upper: logistic(upper) };
}

export function toDecisions(region: ContinuationRegion): Decisions {
  return { lower: region.lowerDecision, upper: region.upperDecision };
}

/** A prior that the spec states is returned as typed, without the rounding of a round trip through log odds. */
function getReportedPrior({ lower, upper }: PriorRange, design: Design | null): number | null {
  if (lower === upper) return lower;
  if (!design) return null;
  if (design.priorLogOdds === logit(lower)) return lower;
  return design.priorLogOdds === logit(upper) ? upper : logistic(design.priorLogOdds);
}

function toLineResults(plan: StoppingPlan): Results['lines'] {
  const { boundary, h1Side } = plan;
  if (boundary.kind !== 'lines') return null;
  const { h0, h1 } = toPerHypothesis(plan, boundary.lower, boundary.upper);
  return { slope: boundary.slope, h0, h1, h1Side };
}

function toHypothesisResults({ errorProbability, meanTime, risk }: ConditionalPerformance): HypothesisResults {
  return { errorProbability, meanTime, medianTime: null, p95Time: null, risk };
}

function toControlResults({ M, attained, minimizer, bracket, nearOptimal, scheduled }: SignalControl): ControlResults {
  return {
    M,
    attained,
    u: scheduled ? scheduled.initialIntensity : attained ? minimizer : null,
    bracket,
    nearOptimal: nearOptimal && {
      u: nearOptimal.u,
      excessRisk: nearOptimal.excessRisk,
      thresholds: nearOptimal.region && toThresholds(nearOptimal.region),
    },
    meanCost: scheduled?.meanCost ?? null,
    constant: scheduled?.constant ?? null,
    plan: null,
  };
}

function toRandomizationResults(design: Design): Results['minimax'] {
  const h1Probability = design.randomization?.h1Probability ?? design.decision;
  return { gamma: design.gamma, testProbability: getTestProbability(design), h1Probability };
}
