import type { Random } from '../../../numerics/random';

export interface WalkStop {
  time: number;
  side: 'lower' | 'upper';
}

/** Receives each point of a run, the last included: a time, and X at that time. */
export type PointVisitor = (time: number, observed: number) => void;

/** Simulates one run of a plan. */
export type Walk = (random: Random, visit: PointVisitor) => WalkStop;

/** The samplers of one plan at one parameter value. */
export interface PlanWalks {
  /** The fastest. */
  walk: Walk;
  /** Visits enough points for a chart, if `walk` does not. */
  denseWalk?: Walk;
  /** The approximate number of events, looks or knots per run. */
  meanSteps: number;
}

/** X(t) = drift · t + noise · W(t). */
export interface SignalParameters {
  drift: number;
  noise: number;
}
