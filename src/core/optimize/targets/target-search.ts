import type { Vector2 } from '../../../numerics/broyden';
import { expm1MinusX, logistic } from '../../../numerics/special';
import { getFirstLookTime } from '../../plan/schedule';
import type { Candidate, HypothesisCharacteristics, OptimalityCriterion } from '../bayes-problem';
import { type EvaluatedCandidate, PlanOptimizer } from '../plan-optimizer';
import type { Costs, Targets } from '../problem';
import { getTimeWeights, type TimeWeight } from '../time-weights';

/** The input of a search for error targets, besides its model, schedule and criterion. */
export interface TargetRequest {
  targets: Targets;
  timeCost: number;
  priorLogOdds: number;
  /** True if the maximum mean time over all parameter values is minimized, in place of the criterion's. */
  isMinimax: boolean;
}

/** Lagrange multipliers: what each error costs, in units of time, if it equals its target. */
export type Multipliers = Targets;

/** The objective and the constraints of a search, for one plan. */
export interface PlanScore {
  /** Each error divided by its target. */
  ratios: Targets;
  /** The weighted mean time that is minimized. */
  meanTime: number;
}

/** Its minimum over all tests is concave in the multipliers, and is a lower bound on the feasible mean time. */
export function evaluateLagrangian({ ratios, meanTime }: PlanScore, { falseAlarm, miss }: Multipliers): number {
  return meanTime + falseAlarm * (ratios.falseAlarm - 1) + miss * (ratios.miss - 1);
}

/** Applies a step in the logarithms of the multipliers, and keeps their sum within `maxSum`. */
export function scaleMultipliers(from: Multipliers, step: Vector2, maxSum = Infinity): Multipliers {
  const [falseAlarm, miss] = [from.falseAlarm * Math.exp(step[0]), from.miss * Math.exp(step[1])];
  const shrink = Math.min(maxSum / (falseAlarm + miss), 1);
  return { falseAlarm: falseAlarm * shrink, miss: miss * shrink };
}

export function meetsTargets({ ratios }: PlanScore): boolean {
  return Math.max(ratios.falseAlarm, ratios.miss) <= 1;
}

/** Converts between multipliers and Bayes problems, and scores plans, for all searches for error targets. */
export class TargetSearch {
  readonly targets: Targets;
  readonly priorLogOdds: number;
  readonly timeWeights: readonly TimeWeight[];
  private costCache: { multipliers: Multipliers; costs: Costs; start: number } | null = null;

  constructor(
    readonly optimizer: PlanOptimizer,
    readonly request: TargetRequest,
  ) {
    ({ targets: this.targets, priorLogOdds: this.priorLogOdds } = request);
    this.timeWeights = getTimeWeights(optimizer.model, optimizer.criterion.fastestAt, request.priorLogOdds);
  }

  /** Returns the same search under a changed criterion, or on another schedule. */
  derive(change: Partial<OptimalityCriterion>, schedule = this.optimizer.schedule): TargetSearch {
    const { model, criterion, continuousSolver } = this.optimizer;
    const optimizer = new PlanOptimizer(model, schedule, { ...criterion, ...change }, continuousSolver);
    return new TargetSearch(optimizer, this.request);
  }

  /** Returns the costs and start whose risk is the Lagrangian. The latest is cached, and so is the optimizer's plan. */
  toCosts(multipliers: Multipliers): { costs: Costs; start: number } {
    if (this.costCache?.multipliers === multipliers) return this.costCache;
    const { falseAlarm, miss } = multipliers;
    const { targets, timeCost, priorLogOdds } = this.request;
    const costs: Costs = {
      time: timeCost,
      miss: (timeCost * miss) / (targets.miss * logistic(priorLogOdds)),
      falseAlarm: (timeCost * falseAlarm) / (targets.falseAlarm * logistic(-priorLogOdds)),
    };
    this.costCache = { multipliers, costs, start: Math.log((miss / falseAlarm) * (targets.falseAlarm / targets.miss)) };
    return this.costCache;
  }

  /** With no `candidate`, the characteristics are those of an immediate decision. */
  computeScore({ h0, h1 }: HypothesisCharacteristics, candidate: Candidate | null): PlanScore {
    const { targets, timeWeights } = this;
    const { hypotheses } = this.optimizer.model;
    const getMeanTime = (theta: number): number =>
      theta === hypotheses.h0 || !candidate
        ? h0.meanTime
        : (theta === hypotheses.h1 ? h1 : candidate.computeCharacteristics(theta)).meanTime;
    return {
      ratios: { falseAlarm: h0.probability.h1 / targets.falseAlarm, miss: h1.probability.h0 / targets.miss },
      meanTime: timeWeights.reduce((sum, { theta, weight }) => sum + weight * getMeanTime(theta), 0),
    };
  }

  computeMeanTime({ characteristics, candidate }: EvaluatedCandidate): number {
    return this.computeScore(characteristics, candidate).meanTime;
  }

  /** Estimates the multiplications in one pass. Throws if that exceeds the work limit. */
  estimateWork(): number {
    return this.optimizer.estimateWork(this.toCosts(this.computeWaldMultipliers()).costs);
  }

  /** Returns the multipliers of Wald's test of a signal with the same information, plus the cost of the first look. */
  computeWaldMultipliers(): Multipliers {
    const { falseAlarm, miss } = this.targets;
    const { schedule, rates, criterion } = this.optimizer;
    const [lower, upper] = [Math.log(miss / (1 - falseAlarm)), Math.log((1 - miss) / falseAlarm)];
    const logOdds = criterion.fastestAt ? 0 : this.priorLogOdds;
    const [h0, h1] = [logistic(-logOdds), logistic(logOdds)];
    const firstLook = getFirstLookTime(schedule);
    const toMultiplier = (target: number, span: number): number => target * (span / rates.information + firstLook);
    const width = upper - lower;
    return {
      miss: toMultiplier(miss, h1 * width + h0 * (width + expm1MinusX(-lower) - expm1MinusX(-upper))),
      falseAlarm: toMultiplier(falseAlarm, h0 * width + h1 * (width + expm1MinusX(upper) - expm1MinusX(lower))),
    };
  }
}
