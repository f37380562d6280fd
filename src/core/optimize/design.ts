import type { PerHypothesis } from '../model/model';
import type { StoppingPlan } from '../plan/stopping-plan';
import type { Costs } from './problem';

/** An interval of the log odds of H1 in which continuing is optimal, and the decision d reported at each end. */
export interface ContinuationRegion {
  lower: number;
  upper: number;
  lowerDecision: number;
  upperDecision: number;
}

/** The random draw, before any observation, that determines whether the plan is run. */
export interface Randomization {
  testProbability: number;
  /** The probability of deciding H1 if the plan is not run. */
  h1Probability: number;
}

/** The performance of a design, randomization included, given one hypothesis. */
export interface ConditionalPerformance {
  /** Null if the decision is neither 0 nor 1 and nothing is observed. */
  errorProbability: number | null;
  meanTime: number;
  risk: number;
}

/** The optimal test of a problem whose cost of observing is positive: a plan, and the costs and prior behind it. */
export interface Design {
  /** The log odds of H1 at the least favorable prior in the problem's range. */
  priorLogOdds: number;
  risk: number;
  /** As given or, with targets, those under which this test is optimal. */
  costs: Costs;
  /** In increasing order. With a deadline, those at time 0, which are computed on first access. */
  regions: readonly ContinuationRegion[];
  /** The region that contains the prior, or else the nearest. */
  region: ContinuationRegion | null;
  /** Null if nothing is ever observed. */
  plan: StoppingPlan | null;
  randomization: Randomization | null;
  /** The decision d if there is neither a plan nor a randomization. */
  decision: number | null;
  performance: PerHypothesis<ConditionalPerformance>;
  /** True if no test on the same schedule has less risk at these costs and this prior. */
  isBayes: boolean;
  /** If the plan is only the fastest found: a lower bound on the feasible mean time, or 0 if none is known. */
  meanTimeLowerBound: number | null;
  /** γ*, for counts in continuous time with no deadline. */
  gamma: number | null;
  /** Returns V: the least risk from the prior `logOdds`, under `costs`. */
  getValue(logOdds: number): number;
  /** Returns g: the risk of deciding without observing. */
  getStoppingCost(logOdds: number): number;
}
