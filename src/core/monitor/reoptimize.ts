import type { Bounds } from '../model/bounds';
import type { Step, StopEarly } from '../model/model';
import { runBackwardInduction } from '../optimize/backward-induction';
import { combineMoves, computeMerit } from '../optimize/targets/combine-moves';
import { maximizeDual } from '../optimize/targets/dual';
import { applyMoves, type LimitMove } from '../optimize/targets/limit-moves';
import { evaluateLagrangian, meetsTargets, type Multipliers, type PlanScore } from '../optimize/targets/target-search';
import { BOUNDARY_SIDES, type BoundarySide, type ErrorSpendingState } from './error-spending-state';
import { type ObservedLook, toLooks } from './stage-merger';

/** Of the mean time still to come. The next plan makes up for what this one misses. */
const TOLERANCE = 5e-4;
const INITIAL_RADIUS = 0.15;
const MAX_DUAL_EVALUATIONS = 40;
/** With discrete data and at most `looks` looks, single limits are moved: from `starts` plans, for `rounds` rounds. */
const MOVES = { looks: 8, starts: 2, rounds: 3 };

/** What the rest of a test minimizes. H1 is the hypothesis under which X grows faster. */
export interface RemainingObjective {
  /** One for each of the state's `thetas`. */
  timeWeights: readonly number[];
  stopEarly: StopEarly;
  /** What a wrong stop on each side costs, in units of time: the Lagrange multipliers. */
  costs: Bounds;
}

export interface RemainingSchedule {
  /** From the present one on. */
  looks: readonly ObservedLook[];
  /** What the plan may spend on each side. */
  allowed: Bounds;
  /** What the step to the last look may turn out to be. */
  lastSteps: readonly Step[];
}

export interface ReoptimizedLimits {
  limits: Bounds[];
  /** The multipliers, for the next search to start from. */
  costs: Bounds;
  /** True where it was checked to keep within the errors that are left. */
  isWithinBudget: boolean;
}

interface LimitsCandidate extends PlanScore {
  limits: Bounds[];
  /** At worst, with the last look's limits as they will really be set. */
  scoreAsRun(): PlanScore;
}

/**
 * Returns the limits at the remaining looks that minimize the mean time within the unspent errors. The best limits at
 * given multipliers do not depend on the past, so the ordinary backward pass finds them.
 */
export function reoptimizeLimits(
  state: ErrorSpendingState,
  remaining: RemainingSchedule,
  objective: RemainingObjective,
): ReoptimizedLimits {
  const { model, thetas } = state.constraints;
  const { timeWeights, stopEarly } = objective;
  const { looks, allowed: budget } = remaining;
  const toCosts = ({ falseAlarm, miss }: Multipliers): Bounds => ({
    lower: miss / budget.lower,
    upper: falseAlarm / budget.upper,
  });
  const time = thetas.map((theta, index) => ({ theta, cost: timeWeights[index] }));
  const stages = looks.map(({ effectiveTime, step }, index) => ({
    // Trial counts stay integers, and the step before the first look plays no part.
    time: step.share === undefined ? effectiveTime : Math.round(effectiveTime),
    step: index === 0 ? looks[1].step : step,
  }));
  const evaluate = (limits: Bounds[]): LimitsCandidate => evaluateLimits(state, remaining, limits, timeWeights);
  const evaluateDual = (multipliers: Multipliers): LimitsCandidate & { multipliers: Multipliers } => {
    const { lower: miss, upper: falseAlarm } = toCosts(multipliers);
    const bayesObjective = { falseAlarm, miss, time, stopEarly };
    const { limits } = runBackwardInduction(model, toLooks(stages), bayesObjective, stopEarly === 'both');
    return Object.assign(evaluate(limits), { multipliers });
  };

  const { lower, upper } = objective.costs;
  const first = evaluateDual({ falseAlarm: upper * budget.upper, miss: lower * budget.lower });
  const options = { points: [first], radius: INITIAL_RADIUS, tolerance: TOLERANCE };
  const { best, points } = maximizeDual(evaluateDual, options, (dual) => dual.points.length >= MAX_DUAL_EVALUATIONS);
  const { multipliers } = best;
  const costs = toCosts(multipliers);
  if (!model.isDiscrete || looks.length > MOVES.looks) return { limits: best.limits, costs, isWithinBudget: false };

  const nearest = points.toSorted((a, b) => evaluateLagrangian(a, multipliers) - evaluateLagrangian(b, multipliers));
  const vertices = nearest.filter((vertex, index) => vertex.meanTime !== nearest[index - 1]?.meanTime);
  const starts = vertices.slice(0, MOVES.starts);
  const moved = starts.flatMap((vertex) => improveByLocalSearch(vertex, evaluate, multipliers));
  const ranked = [...vertices, ...moved].map(({ limits, scoreAsRun }) => ({ limits, ...scoreAsRun() }));
  const chosen = ranked.reduce((a, b) => (computeMerit(b, multipliers) < computeMerit(a, multipliers) ? b : a));
  return { limits: chosen.limits, costs, isWithinBudget: meetsTargets(chosen) };
}

function evaluateLimits(
  from: ErrorSpendingState,
  remaining: RemainingSchedule,
  limits: Bounds[],
  weights: readonly number[],
): LimitsCandidate {
  const { looks, allowed, lastSteps } = remaining;
  const state = from.clone();
  const last = looks.length - 1;
  for (let index = 0; index < last; index++) {
    const { time, step } = looks[index];
    state.advance({ time, step, limits: limits[index], isExact: true }, looks[index + 1].step);
  }
  const meanTime = state.byTheta.reduce((sum, { meanTime, density }, index) => {
    const untilLast = density.total * (looks[last].time - state.time);
    return sum + weights[index] * (meanTime - from.byTheta[index].meanTime + untilLast);
  }, 0);
  const getErrorRatio = (side: BoundarySide, ending: Bounds, budget: number, step?: Step): number =>
    (state.spent[side] - from.spent[side] + state.getExitProbability(side, ending[side], side, step)) / budget;
  const [miss, falseAlarm] = BOUNDARY_SIDES.map((side) => getErrorRatio(side, limits[last], allowed[side]));
  const scoreAsRun = (): PlanScore => {
    const endings = lastSteps.map((step) => ({ step, ending: state.computeFinalLimits(step, 0) }));
    const [miss, falseAlarm] = BOUNDARY_SIDES.map((side) =>
      Math.max(...endings.map(({ step, ending }) => getErrorRatio(side, ending, from.getUnspent(side), step))),
    );
    return { ratios: { falseAlarm, miss }, meanTime };
  };
  return { limits, ratios: { falseAlarm, miss }, meanTime, scoreAsRun };
}

/** Multipliers reach only the vertices of the convex hull of all plans for counts. This finds plans between them. */
function improveByLocalSearch(
  vertex: LimitsCandidate,
  evaluate: (limits: Bounds[]) => LimitsCandidate,
  multipliers: Multipliers,
): LimitsCandidate[] {
  const found: LimitsCandidate[] = [];
  let current = vertex;
  for (let round = 0; round < MOVES.rounds; round++) {
    const from = current;
    const moves = listShifts(from.limits).map((shift): LimitMove => {
      const move = { ...shift, ratios: from.ratios, meanTime: 0 };
      const { ratios, meanTime } = evaluate(applyMoves(from.limits, [move]));
      const [falseAlarm, miss] = [ratios.falseAlarm - from.ratios.falseAlarm, ratios.miss - from.ratios.miss];
      return { ...shift, ratios: { falseAlarm, miss }, meanTime: meanTime - from.meanTime };
    });
    const [best] = combineMoves(from, moves, multipliers);
    if (!best) break;
    found.push((current = evaluate(applyMoves(from.limits, best))));
  }
  return found;
}

/** Each way to move one limit by 1, or both where they meet. */
function listShifts(limits: readonly Bounds[]): Pick<LimitMove, 'look' | 'shift'>[] {
  return limits.flatMap(({ lower, upper }, look) =>
    [-1, 1].flatMap((by) => {
      const both = upper - lower === 1 ? [{ lower: by, upper: by }] : [];
      const single = [
        { lower: by, upper: 0 },
        { lower: 0, upper: by },
      ].filter((shift) => look < limits.length - 1 && lower + shift.lower < upper + shift.upper);
      return [...both, ...single].map((shift) => ({ look, shift }));
    }),
  );
}
