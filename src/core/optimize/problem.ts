import type { RealFunction } from '../../numerics/real-function';
import { logistic } from '../../numerics/special';
import type { PerHypothesis, StopEarly } from '../model/model';
import type { Schedule } from '../plan/schedule';

export interface Costs {
  /** c: the cost per unit of time. */
  time: number;
  /** a: the cost of deciding H0 when H1 holds. */
  miss: number;
  /** b: the cost of deciding H1 when H0 holds. */
  falseAlarm: number;
}

export interface Targets {
  falseAlarm: number;
  miss: number;
}

/** Exchanges `miss` and `falseAlarm` if `isSwapped`. It is its own inverse. */
export function orientErrors<T extends Targets>(errors: T, isSwapped: boolean): T {
  return isSwapped ? { ...errors, miss: errors.falseAlarm, falseAlarm: errors.miss } : errors;
}

/** The range of P(H1); the design minimizes the worst-case risk over it. A point prior has equal ends. */
export interface PriorRange {
  lower: number;
  upper: number;
}

/** Whether `prior` equals exactly one threshold as results report it. Its log odds may round to just inside. */
export function isAtThreshold(prior: number, lowerLogOdds: number, upperLogOdds: number): boolean {
  return (prior === logistic(lowerLogOdds)) !== (prior === logistic(upperLogOdds));
}

/** The model-independent part of a problem: the costs or error targets, the prior and the schedule. */
export interface DesignGoal {
  /** With targets, only `time` is used. */
  costs: Costs;
  targets: Targets | null;
  prior: PriorRange;
  schedule: Schedule;
  /** With targets and a deadline: the parameter values over which the mean time is averaged. Null: the prior. */
  fastestAt: 'worst' | readonly number[] | null;
  stopEarly: StopEarly;
}

export interface PoissonProblem extends DesignGoal {
  model: 'poisson';
  rates: PerHypothesis;
}

export interface WienerProblem extends DesignGoal {
  model: 'wiener';
  drift: PerHypothesis;
  noise: number;
  loss: Loss;
  /** Null: u = 1 at no cost. */
  control: Control | null;
}

/** Time counts trials. */
export interface BinomialProblem extends DesignGoal {
  model: 'binomial';
  proportions: PerHypothesis;
}

/** Time counts the events of both arms, and X those of the new one. */
export interface TwoRatesProblem extends DesignGoal {
  model: 'two-rates';
  ratio: PerHypothesis;
  /** The new arm's planned share of the exposure. */
  share: number;
}

export type Problem = PoissonProblem | WienerProblem | BinomialProblem | TwoRatesProblem;

export type NamedLoss = 'zero-one' | 'absolute' | 'squared' | 'cross-entropy';

/** The loss of the decision d under each hypothesis. */
export interface CustomLoss extends PerHypothesis<RealFunction> {
  /** Null: any d from 0 to 1. */
  decisions: readonly number[] | null;
}

export type Loss = NamedLoss | CustomLoss;

/** The absolute loss is linear in d, so, as with the zero-one loss, only the decisions 0 and 1 can be optimal. */
export function isBinaryLoss(loss: Loss): loss is 'zero-one' | 'absolute' {
  return loss === 'zero-one' || loss === 'absolute';
}

/** An interval of the real line; an infinite end is never included. */
export interface RealInterval {
  lower: number;
  upper: number;
  includesLower: boolean;
  includesUpper: boolean;
}

/** φ(u), and the allowed intensities: the union of the ranges and the levels. */
export interface Control {
  cost: RealFunction;
  ranges: readonly RealInterval[];
  levels: readonly number[];
}

export function isScheduled({ schedule }: DesignGoal): boolean {
  return schedule.kind !== 'continuous' || schedule.deadline !== null;
}
