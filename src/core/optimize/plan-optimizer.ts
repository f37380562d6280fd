import { createPrecisionError } from '../errors';
import { MEAN_OVERSHOOT_SDS } from '../evaluate/looks/linear-plan';
import { type Bounds, containsStrictly } from '../model/bounds';
import type { Model } from '../model/model';
import { createLooks, type Schedule } from '../plan/schedule';
import {
  type BayesProblem,
  type BayesSolver,
  type Candidate,
  computeContinuationRegion,
  evaluateHypotheses,
  evaluateImmediateDecision,
  type HypothesisCharacteristics,
  isBayes,
  type OptimalityCriterion,
} from './bayes-problem';
import type { Randomization } from './design';
import { computeInformationRates, estimateMaxStoppingTime, type InformationRates } from './information';
import { createLinearSolver } from './linear-solver';
import { createLookSolver } from './look-solver';
import type { Costs } from './problem';
import { computeWaldLimits } from './wald-limits';
import { checkWorkLimit, estimateProblemSize, type ProblemSize, type WorkEstimator } from './work-limits';

/** Bounds the ratio, either way, of an error's cost to the time cost of a unit of information. */
const MAX_COST_RATIO = 1e60;
const EMPTY_REGION_SOLVER: BayesSolver = { solveFrom: () => null, getRegion: () => null, getValueRatio: () => 1 };

/** A candidate with its operating characteristics under each hypothesis. */
export interface EvaluatedCandidate {
  candidate: Candidate;
  characteristics: HypothesisCharacteristics;
}

/** The result of a search: a candidate, the costs under which it is optimal, and any randomization before it. */
export interface SelectedPlan extends EvaluatedCandidate {
  costs: Costs;
  randomization: Randomization | null;
  priorLogOdds: number;
  /** Omitted if it is the candidate's own risk at the prior. */
  risk?: number;
  /** Set if the candidate is not the Bayes plan for its costs. */
  isAdjusted?: boolean;
  meanTimeLowerBound?: number;
  /** In centered log odds, if the search has already computed it. */
  region?: Bounds;
}

/** A model's free-boundary solver in continuous time, with H1 on the upper side. */
export interface ContinuousSolver extends WorkEstimator {
  createBayesSolver(model: Model, problem: BayesProblem, deadline: number): BayesSolver;
}

/** Finds Bayes plans for any costs and start, for one model with a deadline, looks or both. It caches the latest. */
export class PlanOptimizer {
  readonly rates: InformationRates;
  private solverCache: { costs: Costs; solvers: Map<number | null, BayesSolver> } | null = null;
  private lastRegion: Bounds | null = null;
  private candidateCache: { solver: BayesSolver; start: number; evaluated: EvaluatedCandidate | null } | null = null;

  constructor(
    readonly model: Model,
    readonly schedule: Schedule,
    readonly criterion: OptimalityCriterion,
    /** Required if `schedule` is continuous. */
    readonly continuousSolver?: ContinuousSolver,
  ) {
    this.rates = computeInformationRates(model);
  }

  /** True if the error probabilities are step functions of the costs. */
  get hasDiscreteErrors(): boolean {
    return this.model.isDiscrete && this.schedule.kind !== 'continuous';
  }

  /** Returns the solver for searches and charts, whose deadline may be the effective one. */
  getSolver(costs: Costs): BayesSolver {
    return this.getCachedSolver(costs, this.getEffectiveDeadline(costs));
  }

  /** Returns the best plan that does not decide at time 0, if there is one. */
  findCandidate(costs: Costs, start: number): EvaluatedCandidate | null {
    return this.solveCached(this.getSolver(costs), start);
  }

  /** Returns the best plan's characteristics, or null if an immediate decision is as good. */
  evaluateIfContinuing(costs: Costs, start: number): HypothesisCharacteristics | null {
    const { stopEarly } = this.criterion;
    const mustContinue = stopEarly === (start > 0 ? 'h0' : 'h1');
    const characteristics =
      Number.isFinite(start) || mustContinue ? this.findCandidate(costs, start)?.characteristics : null;
    if (!characteristics || this.getSolver(costs).isNullOutsideRegion) return characteristics ?? null;
    const { lower, upper } = computeContinuationRegion(costs, characteristics);
    const isContinuing = { both: containsStrictly({ lower, upper }, start), h0: start > lower, h1: start < upper };
    return isContinuing[stopEarly] ? characteristics : null;
  }

  /** Evaluates the better immediate decision, among those that may stop early. */
  evaluateBestDecision(start: number): HypothesisCharacteristics {
    return evaluateImmediateDecision({ both: Number(start > 0), h0: 0, h1: 1 }[this.criterion.stopEarly]);
  }

  /** Returns the best plan from `start`, up to the stated deadline. */
  buildFinalCandidate(costs: Costs, start: number): EvaluatedCandidate {
    const evaluated = this.solveCached(this.getCachedSolver(costs, this.schedule.deadline), start);
    if (!evaluated) throw createPrecisionError();
    return evaluated;
  }

  /** Returns the approximate width of the continuation region, at most 1. */
  getLogOddsScale(costs: Costs): number {
    const { width, span } = this.estimateSize(costs, this.schedule);
    return Math.min(1, width, Math.sqrt(2 * this.rates.information * span));
  }

  /** Estimates the multiplications in one pass. Throws if that exceeds the work limit. */
  estimateWork(costs: Costs, schedule = this.schedule): number {
    return checkWorkLimit(this.model, schedule, this.estimateSize(costs, schedule), this.continuousSolver);
  }

  private estimateSize(costs: Costs, schedule: Schedule): ProblemSize {
    for (const cost of [costs.miss, costs.falseAlarm]) {
      const ratio = (cost / costs.time) * this.rates.information;
      if (!(ratio < MAX_COST_RATIO && ratio > 1 / MAX_COST_RATIO)) throw createPrecisionError();
    }
    return estimateProblemSize(this.model, schedule, costs, this.criterion.stopEarly);
  }

  /** A deadline that the test almost never reaches is shortened, which saves time and keeps nine digits. */
  private getEffectiveDeadline(costs: Costs): number | null {
    const { schedule } = this;
    if (schedule.deadline === null || schedule.kind === 'listed' || !isBayes(this.criterion)) return schedule.deadline;
    const every = schedule.kind === 'periodic' ? schedule.every : 0;
    const maxTime = estimateMaxStoppingTime(this.rates, this.estimateSize(costs, schedule).width, every);
    return Math.min(schedule.deadline, every === 0 ? maxTime : Math.ceil(maxTime / every) * every);
  }

  private solveCached(solver: BayesSolver, start: number): EvaluatedCandidate | null {
    if (this.candidateCache?.solver !== solver || this.candidateCache.start !== start) {
      const candidate = solver.solveFrom(start);
      const { hypotheses } = this.model;
      const evaluated = candidate && { candidate, characteristics: evaluateHypotheses(candidate, hypotheses) };
      this.candidateCache = { solver, start, evaluated };
    }
    return this.candidateCache.evaluated;
  }

  private getCachedSolver(costs: Costs, deadline: number | null): BayesSolver {
    if (this.solverCache?.costs !== costs) this.solverCache = { costs, solvers: new Map() };
    const { solvers } = this.solverCache;
    const solver = solvers.get(deadline) ?? this.createSolver(costs, deadline);
    solvers.set(deadline, solver);
    return solver;
  }

  protected createSolver(costs: Costs, deadline: number | null): BayesSolver {
    const { model, criterion, rates, continuousSolver } = this;
    const schedule = this.schedule.kind === 'listed' ? this.schedule : { ...this.schedule, deadline };
    if (isBayes(criterion) && !canObservationHelp(model, costs)) return EMPTY_REGION_SOLVER;
    this.estimateWork(costs);
    const { width } = this.estimateSize(costs, schedule);
    const problem = { costs, criterion, width, work: this.estimateWork(costs, schedule) };
    if (schedule.kind === 'continuous') {
      if (continuousSolver && deadline !== null) return continuousSolver.createBayesSolver(model, problem, deadline);
      throw new TypeError(`No continuous-time solver: model=${model.name}, deadline=${deadline}`);
    }
    const looks = createLooks(schedule);
    if (deadline !== null) return createLookSolver(model, looks, problem);
    const { lower, upper } = computeWaldLimits(rates, costs);
    const overshoot = MEAN_OVERSHOOT_SDS * Math.sqrt(rates.variance * looks.getTime(0));
    const guess = this.lastRegion ?? { lower: Math.min(lower + overshoot, 0), upper: Math.max(upper - overshoot, 0) };
    const solver = createLinearSolver(model, looks, costs, guess);
    this.lastRegion = solver.getRegion();
    return solver;
  }
}

/** For counts: whether an infinitesimal observation lowers the risk at break-even. If not, no schedule does. */
function canObservationHelp(model: Model, { time, miss, falseAlarm }: Costs): boolean {
  const rateGap = model.getMeanRate(model.hypotheses.h1) - model.getMeanRate(model.hypotheses.h0);
  return !model.isDiscrete || rateGap > (time / miss + time / falseAlarm) * (1 + 1e-13);
}
