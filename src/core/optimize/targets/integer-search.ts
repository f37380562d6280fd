import { type Residual, solveBroyden, type Vector2 } from '../../../numerics/broyden';
import { bracketAndFindRoot } from '../../../numerics/roots';
import type { Bounds } from '../../model/bounds';
import { createLooks, type Looks, type LookSchedule } from '../../plan/schedule';
import { runBackwardInduction } from '../backward-induction';
import { createObjective, evaluateHypotheses } from '../bayes-problem';
import { findCriticalCount } from '../fixed-sample-size';
import { createTableCandidate } from '../look-solver';
import type { EvaluatedCandidate } from '../plan-optimizer';
import { checkSearchWorkLimit } from '../work-limits';
import { curtailLimits } from './blocks';
import { combineMoves, computeMerit } from './combine-moves';
import { type DualPoint, type DualState, maximizeDual } from './dual';
import type { MultiplierGuess } from './lagrange-multipliers';
import { applyMoves, listLimitMoves } from './limit-moves';
import {
  evaluateLagrangian,
  meetsTargets,
  type Multipliers,
  type PlanScore,
  scaleMultipliers,
  type TargetSearch,
} from './target-search';

/** Relative duality gap at which the search stops. */
const GAP_TOLERANCE = 4e-4;
/** Multiplications to spend on moving limits, and the bounds on the number of rounds whatever they cost. */
const LOCAL_SEARCH_WORK = 3e6;
const ROUNDS = { min: 4, max: 18 };
const ROUNDS_PER_START = 6;
/** Measured against brute force on small plans: about 95% of results are then optimal. */
const START_COUNT = 4;
/** Errors this fraction below their targets cost about half of `GAP_TOLERANCE`. */
const TARGET_MARGIN = 4e-4;
const MAX_TARGET_MARGIN = 0.1;
const MAX_BROYDEN_EVALUATIONS = 12;
/** Relative to the targets: a Broyden step that fails this close to them has reached the errors' discreteness. */
const DISCRETENESS_NOISE = 0.02;
/** Ordinary searches take about 15. Any point gives a valid bound, so stopping early only leaves it lower. */
const MAX_DUAL_EVALUATIONS = 50;
const BOUND_TOLERANCE = 1e-5;

/** A table of integer limits, with its score. */
export interface IntegerPlan extends EvaluatedCandidate, PlanScore {
  limits: Bounds[];
  /** The multipliers for which it minimizes the Lagrangian. Null if its limits were moved. */
  multipliers: Multipliers | null;
}

export type HullVertex = IntegerPlan & DualPoint;

export interface IntegerSearchResult {
  search: TargetSearch;
  /** Null if none within the targets was found. */
  fastest: IntegerPlan | null;
  /** The dual bound at `multipliers`: no plan within the targets is faster. */
  bound: number;
  multipliers: Multipliers;
}

/**
 * Returns the fastest plan found for counts at `looks`. Multipliers reach only the vertices of the convex hull of all
 * plans, so a local search over single limits continues from the nearest vertices and from the fixed-sample test. It
 * stops once the bound exceeds `incumbentTime`, which otherwise does not affect the result.
 */
export function searchIntegerPlans(
  search: TargetSearch,
  looks: Looks,
  guess: MultiplierGuess,
  incumbentTime: number,
): IntegerSearchResult {
  const schedule = search.optimizer.schedule as LookSchedule;
  const fullWork = search.optimizer.estimateWork(search.toCosts(guess.multipliers).costs);
  const work = (fullWork * looks.count) / createLooks(schedule).count;
  checkSearchWorkLimit(work, schedule);
  let fastest = null as IntegerPlan | null;
  const recordPlan = <T extends IntegerPlan>(plan: T): T => {
    if (meetsTargets(plan) && plan.meanTime < (fastest?.meanTime ?? Infinity)) fastest = plan;
    return plan;
  };
  const isDone = ({ bound }: Pick<DualState<unknown>, 'bound'>): boolean =>
    bound > Math.min(incumbentTime, looks.getTime(looks.count - 1) * (1 + 1e-9)) ||
    (fastest?.meanTime ?? Infinity) < bound * (1 + GAP_TOLERANCE);
  const evaluateDual = (multipliers: Multipliers): HullVertex => recordPlan(findHullVertex(search, looks, multipliers));
  const { points } = approachTargets(evaluateDual, guess);
  const radius = Math.min(4 * Math.min(...points.map((point) => computeResidual(point, TARGET_MARGIN).norm)), 0.5);
  const shouldStop = (state: DualState<HullVertex>): boolean =>
    isDone(state) || state.points.length >= MAX_DUAL_EVALUATIONS;
  const dual = maximizeDual(evaluateDual, { points, radius, tolerance: BOUND_TOLERANCE }, shouldStop);
  const { multipliers } = dual.best;
  let rounds = Math.min(Math.max(LOCAL_SEARCH_WORK / work, ROUNDS.min), ROUNDS.max);
  const visited = new Set<number>();

  function improvePlan(start: IntegerPlan): void {
    let plan = start;
    for (let round = 0; round < ROUNDS_PER_START && !isDone(dual); round++) {
      if (visited.has(evaluateLagrangian(plan, multipliers))) return;
      if (rounds-- <= 0 && fastest) return;
      visited.add(evaluateLagrangian(plan, multipliers));
      const moveSets = combineMoves(plan, listLimitMoves(search, looks, plan.limits), multipliers);
      if (moveSets.length === 0) return;
      const neighbors = [moveSets.flat(), ...(moveSets.length > 1 ? [moveSets[0]] : [])].map((moves) =>
        recordPlan(evaluateIntegerPlan(search, looks, applyMoves(plan.limits, moves))),
      );
      plan = neighbors.reduce((a, b) => (computeMerit(b, multipliers) < computeMerit(a, multipliers) ? b : a));
    }
  }

  const nearest = dual.points.toSorted(
    (a, b) => evaluateLagrangian(a, multipliers) - evaluateLagrangian(b, multipliers),
  );
  const distinct = nearest.filter((vertex, index) => vertex.ratios.miss !== nearest[index - 1]?.ratios.miss);
  for (const vertex of distinct.slice(0, START_COUNT)) improvePlan(vertex);
  // If none is feasible, aim further and further inside the targets.
  for (let margin = 8 * TARGET_MARGIN; !fastest && !isDone(dual) && margin < MAX_TARGET_MARGIN; margin *= 4) {
    approachTargets(evaluateDual, { multipliers, jacobian: guess.jacobian }, margin);
  }
  if (!fastest && !isDone(dual))
    improvePlan(recordPlan(evaluateIntegerPlan(search, looks, createFixedSampleLimits(search, looks))));
  rounds = Math.max(rounds, 2);
  if (fastest) improvePlan(fastest);
  return { search, fastest: fastest && tightenFinalLimit(search, looks, fastest), bound: dual.bound, multipliers };
}

/**
 * If one verdict cannot stop early, the final limit does not affect the time, and an inactive target leaves it far out.
 * The unspent error of the early verdict then moves it inwards, which lowers the other error.
 */
function tightenFinalLimit(search: TargetSearch, looks: Looks, plan: IntegerPlan): IntegerPlan {
  const { stopEarly } = search.optimizer.criterion;
  if (stopEarly === 'both') return plan;
  const { upper } = plan.limits[looks.count - 1];
  let best = plan;
  const testShift = (shift: number): number => {
    const moved = upper + (stopEarly === 'h1' ? -shift : shift);
    const neighbor = evaluateIntegerPlan(search, looks, plan.limits.with(-1, { lower: moved - 1, upper: moved }));
    if (!meetsTargets(neighbor)) return 1;
    best = neighbor;
    return -1;
  };
  bracketAndFindRoot(testShift, 1, 1, 1, Math.abs(upper), 'integer');
  return best;
}

/** Returns the distance of the log errors from `margin` below their targets. */
function computeResidual({ ratios }: PlanScore, margin: number): Residual {
  const gaps: Vector2 = [-Math.log(ratios.falseAlarm) - margin, -Math.log(ratios.miss) - margin];
  return { residuals: gaps, norm: Math.max(...gaps.map(Math.abs)) };
}

/** Broyden's method, which treats the errors as continuous while their jumps are small beside the residual. */
export function approachTargets(
  evaluateDual: (multipliers: Multipliers) => HullVertex,
  guess: MultiplierGuess,
  margin = TARGET_MARGIN,
  tolerance = margin,
): MultiplierGuess & { points: HullVertex[]; nearest: HullVertex } {
  const points: HullVertex[] = [];
  const evaluatePoint = (multipliers: Multipliers): Residual & { point: HullVertex } => {
    const point = evaluateDual(multipliers);
    points.push(point);
    return { point, ...computeResidual(point, margin), ...(points.length >= MAX_BROYDEN_EVALUATIONS && { norm: 0 }) };
  };
  const takeStep = ({ point }: { point: HullVertex }, step: Vector2): Residual & { point: HullVertex } =>
    evaluatePoint(scaleMultipliers(point.multipliers, step));
  const options = { jacobian: guess.jacobian, tolerance, noiseFloor: DISCRETENESS_NOISE };
  const { best, jacobian } = solveBroyden(evaluatePoint(guess.multipliers), takeStep, options);
  return { points, nearest: best.point, multipliers: best.point.multipliers, jacobian };
}

/** Returns the plan that minimizes the Lagrangian at `multipliers`. */
export function findHullVertex(search: TargetSearch, looks: Looks, multipliers: Multipliers): HullVertex {
  const { model, criterion } = search.optimizer;
  const { costs, start } = search.toCosts(multipliers);
  const { limits } = runBackwardInduction(model, looks, createObjective(model.hypotheses, costs, criterion, start));
  return { ...evaluateIntegerPlan(search, looks, limits), multipliers };
}

export function evaluateIntegerPlan(search: TargetSearch, looks: Looks, limits: Bounds[]): IntegerPlan {
  const { model } = search.optimizer;
  const candidate = createTableCandidate(model, looks, limits);
  const characteristics = evaluateHypotheses(candidate, model.hypotheses);
  return { limits, candidate, characteristics, multipliers: null, ...search.computeScore(characteristics, candidate) };
}

/** Returns the limits of the curtailed fixed-sample test. */
function createFixedSampleLimits({ optimizer: { model, criterion }, targets }: TargetSearch, looks: Looks): Bounds[] {
  const upper = findCriticalCount(model, looks.getTime(looks.count - 1), targets.falseAlarm);
  return curtailLimits(model, looks, looks.count, [{ lower: upper - 1, upper }], criterion.stopEarly);
}
