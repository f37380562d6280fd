import { expm1MinusX } from '../../../numerics/special';

/**
 * Distances are in jumps (events), and time is in periods, in which the boundary lines rise by one jump. The distance u
 * to the upper line then grows at speed 1 and drops by 1 at each event. Its two-sided exit problem is solved by the
 * scale function W0 of the lower rate; that of the higher rate is W1 = e^(δu)·W0.
 */

/** Integer counts make the mean time oscillate by at most one jump, which is negligible at this distance. */
const MAX_ASYMPTOTIC_START = 1e9;

/** The scale functions at one distance. Callers reuse instances, since one solve evaluates dozens. */
export class ScaleValues {
  /** W0 */
  value = NaN;
  /** D = W0(∞) − W0, to full relative accuracy. */
  deficit = NaN;
  /** W0′, from the right. */
  slope = NaN;
  /** I0 = ∫W0 */
  lowIntegral = NaN;
  /** I1 = ∫W1. Unlike the other values, it overflows once δu exceeds 700. */
  highIntegral = NaN;
  /** G = W1 − δ·I1: δ times the mean first-passage time to the upper line at the higher rate, with no lower line. */
  passageTime = NaN;
  /** G′ = e^(δu)·W0′ */
  passageSlope = NaN;
}

/** The scale functions of the two rates μ0 < 1 < μ1 whose ratio is e^δ and whose difference is δ. */
export abstract class ScaleFunction {
  /** μ0 */
  readonly lowRate: number;
  /** μ1 */
  readonly highRate: number;
  /** W0(∞) = 1/(1 − μ0) */
  readonly limit: number;
  /** 1/(μ1 − 1), the limit of e^(δu)·D. */
  readonly deficitLimit: number;
  /** N: from this distance on, the complex roots contribute less than about 1e-11, and D is a single exponential. */
  readonly asymptoticStart: number;

  /** `logRatio` is δ. */
  constructor(readonly logRatio: number) {
    const relativeGap = -Math.expm1(-logRatio);
    this.highRate = logRatio / relativeGap;
    this.lowRate = this.highRate * Math.exp(-logRatio);
    this.limit = logRatio > 1 ? 1 / (1 - this.lowRate) : Math.expm1(logRatio) / expm1MinusX(logRatio);
    this.deficitLimit = relativeGap / expm1MinusX(-logRatio);
    this.asymptoticStart = Math.min(Math.ceil(16 + logRatio * (6 + logRatio)), MAX_ASYMPTOTIC_START);
  }

  /** Writes the values at `distance` ≥ 0 into `result`, and returns it. */
  abstract evaluate(distance: number, result: ScaleValues): ScaleValues;
}
