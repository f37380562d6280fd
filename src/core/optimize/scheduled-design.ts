import { memoize } from '../../numerics/memoize';
import { logit } from '../../numerics/special';
import { orientStopEarly, swapPair, swapPlan } from '../evaluate/swap-hypotheses';
import { getH1Side, type Model, orientModel } from '../model/model';
import { OPEN_ENDED } from '../plan/schedule';
import type { StoppingPlan } from '../plan/stopping-plan';
import { BAYES_CRITERION, isBayes, toPerformance } from './bayes-problem';
import { evaluateTangent } from './cutting-plane';
import type { Design } from './design';
import { computeBayesTangent, optimizeForPrior } from './minimax';
import { PlanOptimizer, type SelectedPlan } from './plan-optimizer';
import { type Costs, type DesignGoal, orientErrors } from './problem';
import { applyRandomization } from './randomization';
import type { ContinuousTargetSolver } from './targets/continuous-search';
import { optimizeForTargets } from './targets/optimize-for-targets';
import {
  computeBayesRisk,
  decideImmediately,
  type DesignCore,
  getBreakEvenLogOdds,
  getZeroOneStoppingCost,
  toZeroOneRegion,
} from './zero-one-loss';

/** Returns the optimal test, under the zero-one loss, of a goal that has a deadline, looks or both. */
export function designScheduledTest(model: Model, goal: DesignGoal, solver?: ContinuousTargetSolver): Design {
  const { schedule, targets, fastestAt } = goal;
  const isSwapped = getH1Side(model) === 'below';
  const stopEarly = orientStopEarly(goal.stopEarly, isSwapped);
  const criterion = { fastestAt: fastestAt === 'worst' ? null : fastestAt, stopEarly };
  const optimizer = new PlanOptimizer(orientModel(model), schedule, criterion, solver);
  const costs = orientErrors(goal.costs, isSwapped);
  const [lower, upper] = [logit(goal.prior.lower), logit(goal.prior.upper)];
  const priors = isSwapped ? { lower: -upper, upper: -lower } : { lower, upper };
  const request = { timeCost: costs.time, priorLogOdds: priors.lower, isMinimax: fastestAt === 'worst' };
  const selected = targets
    ? optimizeForTargets(optimizer, { ...request, targets: orientErrors(targets, isSwapped) })
    : optimizeForPrior(optimizer, costs, priors);
  return buildDesign(model, goal, optimizer, selected);
}

/** Builds the design for a search's result. `optimizer` has H1 above, whichever side `model` has it on. */
export function buildDesign(
  model: Model,
  goal: DesignGoal,
  optimizer: PlanOptimizer,
  selected: SelectedPlan | null,
): Design {
  const isSwapped = getH1Side(model) === 'below';
  const solvedCosts = selected?.costs ?? orientErrors(goal.costs, isSwapped);
  const statedCosts = orientErrors(solvedCosts, isSwapped);
  const { continuousSolver } = optimizer;
  const bayesOptimizer = isBayes(goal)
    ? optimizer
    : new PlanOptimizer(optimizer.model, goal.schedule, BAYES_CRITERION, continuousSolver);
  const getRegions = memoize(() => {
    const limits = isBayes(goal) ? (selected?.region ?? optimizer.getSolver(solvedCosts).getRegion()) : null;
    const origin = getBreakEvenLogOdds(solvedCosts);
    return limits ? [toZeroOneRegion({ lower: limits.lower + origin, upper: limits.upper + origin }, isSwapped)] : [];
  });
  const core = selected && toDesignCore(optimizer, selected);
  return {
    ...(core
      ? isSwapped
        ? swapDesign(core, model)
        : core
      : decideImmediately(goal.costs, goal.prior, goal.stopEarly)),
    costs: statedCosts,
    isBayes: isBayes(goal) && !selected?.isAdjusted,
    meanTimeLowerBound: selected?.meanTimeLowerBound ?? null,
    gamma: null,
    get regions() {
      return getRegions();
    },
    get region() {
      return getRegions()[0] ?? null;
    },
    getValue: (logOdds) => computeValue(bayesOptimizer, solvedCosts, isSwapped ? -logOdds : logOdds),
    getStoppingCost: (logOdds) => getZeroOneStoppingCost(statedCosts, logOdds),
  };
}

/** Returns the least risk, at the prior and costs of `design`, of the test that `solveOpenEnded` gives. */
export function computeOpenEndedRisk(goal: DesignGoal, design: Design, solveOpenEnded: OpenEndedSolver): number | null {
  if (!isBayes(goal)) return null;
  const costs = { ...design.costs, time: goal.costs.time };
  const prior = { lower: 0.5, upper: 0.5 };
  const openEnded = solveOpenEnded({ ...BAYES_CRITERION, costs, targets: null, prior, schedule: OPEN_ENDED });
  return openEnded?.getValue(design.priorLogOdds) ?? null;
}

type OpenEndedSolver = (goal: DesignGoal) => Design | null;

function toDesignCore({ model, schedule }: PlanOptimizer, selected: SelectedPlan): DesignCore {
  const { costs, randomization, priorLogOdds, candidate, characteristics } = selected;
  const performance = toPerformance(costs, applyRandomization(characteristics, randomization));
  const { computeCharacteristics, getDistribution } = candidate;
  const boundary = candidate.getBoundary();
  const plan: StoppingPlan = { model, schedule, boundary, h1Side: 'above', computeCharacteristics, getDistribution };
  const risk = selected.risk ?? computeBayesRisk(performance, priorLogOdds);
  return { priorLogOdds, risk, plan, randomization, decision: null, performance };
}

function swapDesign(design: DesignCore, model: Model): DesignCore {
  const { priorLogOdds, plan, randomization, performance } = design;
  return {
    ...design,
    priorLogOdds: 0 - priorLogOdds,
    plan: plan && swapPlan(plan, model),
    randomization: randomization && { ...randomization, h1Probability: 1 - randomization.h1Probability },
    performance: swapPair(performance),
  };
}

function computeValue(optimizer: PlanOptimizer, costs: Costs, logOdds: number): number {
  if (!Number.isFinite(logOdds)) return 0;
  const start = logOdds - getBreakEvenLogOdds(costs);
  const ratio = optimizer.getSolver(costs).getValueRatio(start);
  if (ratio !== null) return ratio * getZeroOneStoppingCost(costs, logOdds);
  return evaluateTangent(computeBayesTangent(optimizer, costs, start), logOdds);
}
