import type { ScheduledControl } from '../../control/index';
import type { WorstCase } from '../../evaluate/worst-case';
import type { PerHypothesis } from '../../model/model';
import type { FixedSampleTest } from '../../optimize/fixed-sample-test';
import type { IntensityRow } from '../../plan/control-policy';
import type { EventRow, LimitRow } from '../../plan/limit-table';
import type { Regime } from '../solve';

export interface Thresholds {
  lowerOdds: number;
  upperOdds: number;
  lower: number;
  upper: number;
}

export interface Decisions {
  lower: number;
  upper: number;
}

export interface HypothesisResults {
  errorProbability: number | null;
  meanTime: number;
  medianTime: number | null;
  p95Time: number | null;
  risk: number;
}

export interface ControlResults {
  M: number;
  attained: boolean;
  u: number | null;
  bracket: { lower: number; upper: number };
  nearOptimal: { u: number; excessRisk: number; thresholds: Thresholds | null } | null;
  /** The rest are null without a deadline or looks. */
  meanCost: number | null;
  constant: ScheduledControl['constant'];
  /** Also null if the intensity is constant, and in brief results. */
  plan: IntensityRow[] | null;
}

/** The stopping-time distribution at the times and discount rates that a spec requests. */
export interface DistributionResults {
  medianTime: number;
  p95Time: number;
  cdf: number[];
  /** Only for a signal in continuous time: other distributions have atoms, which a density would omit. */
  density: number[] | null;
  laplace: number[];
}

export interface WhatIfResults extends DistributionResults {
  truth: number;
  h1Probability: number | null;
  meanTime: number;
  /** The same distribution, conditional on each decision. Null if that decision is never reached. */
  givenDecision: PerHypothesis<DistributionResults | null>;
}

/** The numbers of a result, under the names that docs/results.md describes. */
export interface Results extends PerHypothesis<HypothesisResults | null> {
  approximate: string[];
  regime: Regime;
  prior: number | null;
  risk: number | null;
  costs: { time: number; miss: number | null; false_alarm: number | null };
  thresholds: Thresholds | null;
  regions: (Thresholds & { decisions: Decisions })[] | null;
  lines: { slope: number; h0: number; h1: number; h1Side: 'above' | 'below' } | null;
  h1Side: 'above' | 'below' | null;
  boundaries: LimitRow[] | null;
  eventPlan: EventRow[] | null;
  decision: number | null;
  decisions: Decisions | null;
  control: ControlResults | null;
  minimax: { gamma: number | null; testProbability: number; h1Probability: number | null } | null;
  openEnded: { risk: number; extraRisk: number } | null;
  fixed: FixedSampleTest | null;
  /** Null if a verdict cannot stop early: the deadline is then the longest time. */
  worst: WorstCase | null;
  whatIf: WhatIfResults[] | null;
}
