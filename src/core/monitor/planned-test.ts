import { memoize } from '../../numerics/memoize';
import { bracketAndFindRoot } from '../../numerics/roots';
import { logistic } from '../../numerics/special';
import { UnsolvableProblemError } from '../errors';
import type { Model, PerHypothesis, StopEarly } from '../model/model';
import { evaluateHypotheses } from '../optimize/bayes-problem';
import type { Design } from '../optimize/design';
import type { Costs, Problem, Targets } from '../optimize/problem';
import { computeWorstCase, getReportedDecision, getTestProbability } from '../optimize/randomization';
import { getTimeWeights, type TimeWeight } from '../optimize/time-weights';
import type { PlanEvaluator } from '../plan/characteristics';
import type { StoppingPlan } from '../plan/stopping-plan';
import { type Solution, solveProblem } from '../solve/solve';
import type { BatchPerformance } from './run-result';

/** Designs meet their targets to seven digits, so an error exceeds its target only beyond this factor. */
export const TARGET_ROUNDING_FACTOR = 1 + 2e-7;
/** In the logarithm of a target. */
const TIGHTENING = { stride: 0.15, max: 12, tolerance: 1e-4 };

/** A test as it stands before any data. */
export interface PlannedTest {
  plan: StoppingPlan;
  priorLogOdds: number;
  costs: Costs;
  /** The errors that the run is to keep within: the targets, or else the design's own. */
  errorTargets: Targets;
  stopEarly: StopEarly;
  /** True if the design's results depend on a randomization, which a run never performs. */
  isRandomized: boolean;
  /** False if `plan` exceeds an error target even on its own schedule. */
  meetsTargets: boolean;
  /** Under H0 and H1 alike: the scale against which a row is short. */
  meanTime: number;
  /** Returns the parameter values at which the mean time is minimized, and their weights. */
  getTimeWeights(): TimeWeight[];
  /** The decision d that is reported with each verdict. */
  decisions: PerHypothesis;
}

/** Returns the test that runs `plan` within its own error probabilities. It needs no design. */
export function createPlannedTest(plan: StoppingPlan, stopEarly: StopEarly = 'both'): PlannedTest {
  const { h0, h1 } = evaluatePerformance(plan, plan.model);
  const meanTime = (h0.meanTime + h1.meanTime) / 2;
  const errorTargets = { falseAlarm: h0.errorProbability, miss: h1.errorProbability };
  // Only the start of a search off schedule: each error, at its target, costs about the mean time.
  const costs = { time: 1, falseAlarm: meanTime / errorTargets.falseAlarm, miss: meanTime / errorTargets.miss };
  const neutral = { priorLogOdds: 0, isRandomized: false, meetsTargets: true, decisions: { h0: 0, h1: 1 } };
  const timeWeights = getTimeWeights(plan.model, null, 0);
  return { ...neutral, plan, costs, errorTargets, stopEarly, meanTime, getTimeWeights: () => timeWeights };
}

/** Returns the test that runs a design, which must observe, with its prior, costs and error targets. */
export function createDesignedTest(problem: Problem, design: Design): PlannedTest {
  const { h0, h1 } = design.performance;
  const errorTargets = problem.targets ?? { falseAlarm: h0.errorProbability ?? 1, miss: h1.errorProbability ?? 1 };
  const isRandomized = design.randomization !== null;
  const run =
    (isRandomized && !design.plan?.controlPolicy && removeRandomization(problem, design, errorTargets)) || design;
  const { priorLogOdds, costs } = run;
  const plan = run.plan as StoppingPlan;
  const getWeights = memoize(() => {
    const thetas = problem.fastestAt === 'worst' ? [computeWorstCase(run)?.truth ?? NaN] : problem.fastestAt;
    return getTimeWeights(plan.model, thetas, priorLogOdds);
  });
  const meetsTargets = !isRandomized || findExceededTarget(plan, errorTargets) === undefined;
  const meanTime = (run.performance.h0.meanTime + run.performance.h1.meanTime) / (2 * getTestProbability(run));
  const { stopEarly } = problem;
  const decisions = { h0: getReportedDecision('h0', design), h1: getReportedDecision('h1', design) };
  const test = { plan, priorLogOdds, costs, errorTargets, stopEarly, isRandomized, meetsTargets, meanTime, decisions };
  return { ...test, getTimeWeights: getWeights };
}

/** Returns the error probabilities of a plan that always observes. */
function computeErrors(plan: StoppingPlan): Targets {
  const { h0, h1 } = evaluatePerformance(plan, plan.model);
  return { falseAlarm: h0.errorProbability, miss: h1.errorProbability };
}

function findExceededTarget(plan: StoppingPlan, errorTargets: Targets): keyof Targets | undefined {
  const errors = computeErrors(plan);
  return (['falseAlarm', 'miss'] as const).find((key) => errors[key] > errorTargets[key] * TARGET_ROUNDING_FACTOR);
}

/**
 * Deciding immediately in some runs lowers one error, so always observing may exceed its target. That target is then
 * tightened until the observing plan alone meets it. Returns null if nothing needs to change, or nothing can.
 */
function removeRandomization(problem: Problem, design: Design, errorTargets: Targets): Design | null {
  const exceeded = findExceededTarget(design.plan as StoppingPlan, errorTargets);
  if (!exceeded) return null;
  const prior = logistic(design.priorLogOdds);
  let loosest: Design | null = null;
  const getSlack = (tightening: number): number => {
    const targets = { ...errorTargets, [exceeded]: errorTargets[exceeded] * Math.exp(-tightening) };
    const solution = trySolve({ ...problem, targets, prior: { lower: prior, upper: prior } });
    if (!solution) return 1;
    const plan = solution.design?.plan;
    const slack = plan ? Math.log(errorTargets[exceeded] / computeErrors(plan)[exceeded]) : -1;
    if (slack >= 0) loosest = solution.design;
    return slack;
  };
  const guess = Math.log(computeErrors(design.plan as StoppingPlan)[exceeded] / errorTargets[exceeded]);
  bracketAndFindRoot(getSlack, guess, TIGHTENING.stride, 0, TIGHTENING.max, TIGHTENING.tolerance);
  return loosest;
}

/** Returns null if `problem` is unsolvable, as when the schedule cannot meet the targets. */
function trySolve(problem: Problem): Solution | null {
  try {
    return solveProblem(problem);
  } catch (error) {
    if (error instanceof UnsolvableProblemError) return null;
    throw error;
  }
}

/** Returns the error probability and the mean time of a plan under each hypothesis. */
export function evaluatePerformance(plan: PlanEvaluator, model: Model): PerHypothesis<BatchPerformance> {
  const { h0, h1 } = evaluateHypotheses(plan, model.hypotheses);
  return {
    h0: { errorProbability: h0.probability.h1, meanTime: h0.meanTime },
    h1: { errorProbability: h1.probability.h0, meanTime: h1.meanTime },
  };
}
