import type { RealFunction } from '../../numerics/real-function';
import type { ContinuationRegion } from '../optimize/design';
import type { SignedRange } from './infimum/admissible-set';

/** The choice of a signal's intensity u. It is all that the rest of the project knows about control. */
export interface SignalControl extends ControlOptimum {
  /** (φ(u) + c)/u². Divided by `unitInformationRate`, it is η. */
  informationCost: RealFunction;
  /** k²/u². */
  unitInformationRate: number;
  /** The allowed intervals of u, split at 0. */
  signedRanges: SignedRange[];
  isAdmissible(u: number): boolean;
  /** For an unattained M ≥ 0: returns the decreasing excess risks along a minimizing sequence. */
  tabulateExcessRisk(maxPoints: number): { u: number; excessRisk: number }[];
  /** If M = 0: the risk when the hypothesis is known, which is 0 unless a custom loss is never 0. */
  perfectInformationRisk: number | null;
  /** Null unless the spec has both a `control` and a deadline or looks. */
  scheduled: ScheduledControl | null;
}

/** M = inf η over the allowed intensities, where η(u) = (φ(u) + c) / k(u)². */
export interface ControlOptimum {
  /** May be −Infinity. */
  M: number;
  /** Proved bounds on M. */
  bracket: { lower: number; upper: number };
  /** False if the work limit ended the search before the bracket closed. */
  isProved: boolean;
  attained: boolean;
  /** The u that attains M or, if none does, the limit point of a minimizing sequence, which may be infinite. */
  minimizer: number;
  /** If M < 0: an allowed u at which φ(u) + c < 0. */
  negativeCostAt: number | null;
  /** If M ≥ 0 is not attained, or M = 0: a usable intensity and its excess over the least risk. */
  nearOptimal: NearOptimalControl | null;
}

export interface NearOptimalControl {
  u: number;
  excessRisk: number;
  /** If M = 0: the thresholds for this u. */
  region: ContinuationRegion | null;
}

/** The use of a control under a deadline or looks. */
export interface ScheduledControl {
  /** Null if nothing is observed. */
  initialIntensity: number | null;
  /** The expected cost of control and time together, at the design's prior. */
  meanCost: number;
  /** The best constant intensity. With targets, its risk is at the design's costs. Null if none observes. */
  constant: { u: number; risk: number; meanCost: number } | null;
  /** If the allowed range is unbounded and the design uses the greatest intensity searched: that u. */
  searchLimit: number | null;
  /** True if a varying intensity exceeded the work limit, so that the design has a constant one. */
  isConstantFallback: boolean;
}
