import { clamp, logistic, logit } from '../../../numerics/special';
import { HYPOTHESES } from '../../model/model';
import { WienerModel } from '../../model/wiener';
import { evaluateHypotheses, toPerformance } from '../../optimize/bayes-problem';
import type { Design } from '../../optimize/design';
import { getRequiredLlrVariance } from '../../optimize/fixed-sample-size';
import { optimizeForPrior } from '../../optimize/minimax';
import type { SelectedPlan } from '../../optimize/plan-optimizer';
import type { Costs, DesignGoal, Targets } from '../../optimize/problem';
import { applyRandomization } from '../../optimize/randomization';
import { buildDesign } from '../../optimize/scheduled-design';
import { findMultipliers, type MultiplierGuess } from '../../optimize/targets/lagrange-multipliers';
import { TargetSearch } from '../../optimize/targets/target-search';
import { computeBayesRisk, getBreakEvenLogOdds } from '../../optimize/zero-one-loss';
import { createLooks, getFirstLookTime } from '../../plan/schedule';
import type { ConstantDesign } from './constant-intensity';
import type { ControlGrid, ControlledProblem } from './control-grid';
import { createControlledPlan } from './controlled-plan';
import { LlrModel } from './llr-model';
import {
  MAX_POLICY_WORK,
  type PolicyCandidate,
  PolicyOptimizer,
  PolicySolver,
  WorkLimitError,
} from './policy-optimizer';

/** Relative tolerance on the targets. The search aims twice this far below them, so that it ends within them. */
const TARGET_TOLERANCE = 1e-5;
/** A first level that raises the risk by less than this fraction is accepted as optimal. */
const NEGLIGIBLE_REGRET = 2e-5;
/** Up to this relative regret, the plan is the Bayes test to four digits. */
const MAX_BAYES_REGRET = 2e-4;
const MAX_PASS_DISCREPANCY = 2e-3;
/** Heuristics: mean stopping times until a backward pass is stationary, and passes per search for targets. */
const HORIZON_MEAN_TIMES = 4;
const PASSES_FOR_TARGETS = 10;

/** The result of a search with the first level fixed. `score` is the value that it minimizes. */
interface SearchResult {
  optimizer: PolicyOptimizer;
  selected: SelectedPlan | null;
  score: number;
}

/** Returns the optimal variable-intensity test, starting from `constant`, or null if the search fails. */
export function designControlledTest(
  problem: ControlledProblem,
  grid: ControlGrid,
  constant: ConstantDesign,
): Design | null {
  if (estimateWork(problem, constant) > MAX_POLICY_WORK) return null;
  const model = new LlrModel(new WienerModel(problem.drift, problem.noise, constant.level.u));
  const policySolver = new PolicySolver(grid, problem.schedule);
  const goal = { ...problem, costs: constant.design.costs };
  const search = problem.targets ? createTargetSearch(goal, problem.targets, grid) : createPriorSearch(goal);
  const searchFrom = (firstIndex: number | null): SearchResult | null =>
    search(new PolicyOptimizer(model, policySolver, firstIndex), firstIndex);
  try {
    const isFirstLevelFree = problem.schedule.kind === 'continuous' || (!problem.targets && hasPointPrior(problem));
    const start = constant.design.priorLogOdds - getBreakEvenLogOdds(goal.costs);
    const result = isFirstLevelFree
      ? searchFrom(null)
      : optimizeFirstLevel(policySolver, goal.costs, start, searchFrom);
    const design = result && buildControlledDesign(problem, model, goal, result);
    return design && doPassesAgree(design) ? design : null;
  } catch (error) {
    if (error instanceof WorkLimitError) return null;
    throw error;
  }
}

/** Returns the work in looks solved. A backward pass ends early once the policy is stationary. */
function estimateWork({ schedule, targets }: DesignGoal, { design: { performance } }: ConstantDesign): number {
  if (schedule.kind === 'continuous') return 0;
  const looks = createLooks(schedule);
  const maxMeanTime = Math.max(performance.h0.meanTime, performance.h1.meanTime);
  const looksToConverge = looks.countUpTo(HORIZON_MEAN_TIMES * maxMeanTime);
  return (schedule.kind === 'listed' ? looks.count : looksToConverge) * (targets ? PASSES_FOR_TARGETS : 1);
}

/** The backward and forward passes share no arithmetic, so each checks the other. */
function doPassesAgree(design: Design): boolean {
  return !design.isBayes || Math.abs(design.getValue(design.priorLogOdds) / design.risk - 1) < MAX_PASS_DISCREPANCY;
}

function hasPointPrior({ prior }: DesignGoal): boolean {
  return prior.lower === prior.upper;
}

type PolicySearch = (optimizer: PolicyOptimizer, firstIndex: number | null) => SearchResult | null;

function createPriorSearch({ costs, prior }: DesignGoal): PolicySearch {
  const priors = { lower: logit(prior.lower), upper: logit(prior.upper) };
  return (optimizer) => {
    const selected = optimizeForPrior(optimizer, costs, priors);
    if (!selected) return { optimizer, selected, score: Infinity };
    const performance = toPerformance(costs, applyRandomization(selected.characteristics, selected.randomization));
    const score = Math.max(computeBayesRisk(performance, priors.lower), computeBayesRisk(performance, priors.upper));
    return { optimizer, selected, score };
  };
}

/** Each search starts from the previous solution, and the first from the costs of the constant-intensity design. */
function createTargetSearch(goal: DesignGoal, targets: Targets, grid: ControlGrid): PolicySearch {
  const { costs, prior, schedule } = goal;
  const priorLogOdds = logit(prior.lower);
  const factor = 1 - 2 * TARGET_TOLERANCE;
  const tightened = { falseAlarm: targets.falseAlarm * factor, miss: targets.miss * factor };
  const multipliers = {
    falseAlarm: (costs.falseAlarm * tightened.falseAlarm * logistic(-priorLogOdds)) / costs.time,
    miss: (costs.miss * tightened.miss * logistic(priorLogOdds)) / costs.time,
  };
  let guess: MultiplierGuess = { multipliers, jacobian: null };
  const getMaxInformation = (firstIndex: number): number => {
    const firstLookTime = getFirstLookTime(schedule);
    const [maxLevel] = grid.levels.slice(-1);
    const laterTime = (schedule.deadline ?? Infinity) - firstLookTime;
    return grid.levels[firstIndex].information * firstLookTime + maxLevel.information * laterTime;
  };
  return (optimizer, firstIndex) => {
    if (getMaxInformation(firstIndex ?? grid.levels.length - 1) <= getRequiredLlrVariance(tightened)) return null;
    const request = { targets: tightened, timeCost: costs.time, priorLogOdds, isMinimax: false };
    const search = new TargetSearch(optimizer, request);
    const solution = findMultipliers(search, guess, TARGET_TOLERANCE);
    if (!solution) return null;
    guess = solution;
    const { costs: impliedCosts, start } = search.toCosts(solution.multipliers);
    // Drop a randomization that only compensates for the search tolerance.
    const isNeeded =
      1 - (solution.randomization?.testProbability ?? 1) > TARGET_TOLERANCE * (tightened.falseAlarm + tightened.miss);
    const randomization = isNeeded ? solution.randomization : null;
    const evaluated = optimizer.buildFinalCandidate(impliedCosts, start);
    const selected = { ...evaluated, costs: impliedCosts, priorLogOdds, randomization };
    const { ratios, meanTime } = search.computeScore(applyRandomization(selected.characteristics, randomization), null);
    const isFeasible = Math.max(ratios.falseAlarm, ratios.miss) <= 1 + 2 * TARGET_TOLERANCE;
    return isFeasible ? { optimizer, selected, score: meanTime } : null;
  };
}

/**
 * With looks, the error probabilities jump when the first level changes, so each search fixes it. The best first level
 * at the resulting costs and prior gives the direction to move. If no level is a fixed point, the Bayes test would
 * randomize between two, and the better of those is returned.
 */
function optimizeFirstLevel(
  policySolver: PolicySolver,
  costs: Costs,
  start: number,
  searchFrom: (firstIndex: number) => SearchResult | null,
): SearchResult | null {
  let best: SearchResult | null = null;
  let [minIndex, maxIndex] = [0, policySolver.grid.levels.length - 1];
  let firstIndex = policySolver.solve(costs).evaluateFirstLevels?.(start).bestIndex ?? maxIndex;
  let previous = { firstIndex: NaN, preferred: NaN };
  for (; minIndex <= maxIndex; firstIndex = clamp(firstIndex, minIndex, maxIndex)) {
    const result = searchFrom(firstIndex);
    if (result && !result.selected) return best ?? result;
    let preferred = firstIndex + 1;
    if (result?.selected) {
      const { selected } = result;
      const selectedStart = selected.priorLogOdds - getBreakEvenLogOdds(selected.costs);
      const firstLevel = policySolver.solve(selected.costs).evaluateFirstLevels?.(selectedStart);
      if (!firstLevel || firstLevel.getRegret(firstIndex) < NEGLIGIBLE_REGRET) return result;
      const isAdjusted = firstLevel.getRegret(firstIndex) > MAX_BAYES_REGRET;
      if (!best || result.score < best.score) best = { ...result, selected: { ...selected, isAdjusted } };
      preferred = firstLevel.bestIndex;
    }
    if (preferred > firstIndex) minIndex = firstIndex + 1;
    else maxIndex = firstIndex - 1;
    // Secant step: a higher first level lowers the implied costs, and with them `preferred`.
    const damping = clamp((previous.preferred - preferred) / (firstIndex - previous.firstIndex) || 0, 0, Infinity);
    previous = { firstIndex, preferred };
    firstIndex = Math.round(firstIndex + (preferred - firstIndex) / (1 + damping));
  }
  return best;
}

/** The searches treat running cost as time. This restores the plan's actual mean times and the spec's cost of time. */
function buildControlledDesign(
  problem: ControlledProblem,
  model: LlrModel,
  goal: DesignGoal,
  { optimizer, selected }: SearchResult,
): Design {
  const design = buildDesign(model, goal, optimizer, selected);
  design.costs = { ...design.costs, time: problem.costs.time };
  if (!selected) return design;
  design.plan = createControlledPlan(model, problem.schedule, (selected.candidate as PolicyCandidate).policy);
  const conditional = evaluateHypotheses(design.plan, model.hypotheses);
  const characteristics = applyRandomization(conditional, selected.randomization);
  for (const hypothesis of HYPOTHESES) design.performance[hypothesis].meanTime = characteristics[hypothesis].meanTime;
  return design;
}
