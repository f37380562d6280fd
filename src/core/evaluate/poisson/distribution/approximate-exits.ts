import { integrateAdaptively } from '../../../../numerics/adaptive-quadrature';
import { findRootBrent } from '../../../../numerics/roots';
import { expm1MinusX } from '../../../../numerics/special';
import { computeExit, createNormalizedRate, type NormalizedRate } from '../normalized-rate';
import type { ExitSummary, StartDistances } from '../two-sided-exit';
import { BreakpointRecursion, createEventProcess } from './breakpoint-recursion';
import type { ExitTimeDistribution, PerLine } from './exit-times';
import { InvertedExitTimes, MIN_INVERSION_COUNT } from './inverted-exits';
import { RecursiveExitTimes } from './recursive-exits';

/** A density is averaged over about this fraction of its time scale. */
const WINDOW_FRACTION = 0.01;
/** A density whose time scale is below this many periods is not averaged over full periods. */
const MIN_SMOOTHING_SCALE = 3;
/** Bounds qt in the Laplace integral: later times contribute less than e^(−40). */
const MAX_DISCOUNT_EXPONENT = 40;

/**
 * The distribution for any width: exact recursion for exits with few events, and Laplace inversion for the rest. The
 * atoms are too many to list, so the densities, averaged over full periods, represent all of the mass.
 */
export class ApproximateExitTimes implements ExitTimeDistribution {
  private readonly early: RecursiveExitTimes;
  private readonly late: InvertedExitTimes;

  constructor(
    private readonly start: StartDistances,
    private readonly normalized: NormalizedRate,
    private readonly exit: ExitSummary,
  ) {
    const recursion = new BreakpointRecursion(start, createEventProcess(normalized), MIN_INVERSION_COUNT);
    this.early = new RecursiveExitTimes(recursion);
    this.late = new InvertedExitTimes(start, normalized, exit);
  }

  lowerCdf(atomCount: number): number {
    return (atomCount > MIN_INVERSION_COUNT ? this.late : this.early).lowerCdf(atomCount);
  }

  upperCdf(time: number): number {
    if (!(time > 0)) return 0;
    return (this.start.toUpper + time < MIN_INVERSION_COUNT ? this.early : this.late).upperCdf(time);
  }

  listLowerAtoms(): number[] {
    return [];
  }

  lowerDensity(time: number): number {
    const window = Math.max(Math.ceil(WINDOW_FRACTION * this.getTimeScale(time)), 1);
    const first = Math.ceil(time - this.start.toLower - window / 2);
    return computeMeanDensity(this.lowerCdf(first), this.lowerCdf(first + window), window);
  }

  upperDensity(time: number): number {
    const scale = this.getTimeScale(time);
    if (scale < MIN_SMOOTHING_SCALE && this.start.toUpper + time < MIN_INVERSION_COUNT)
      return this.early.upperDensity(time);
    const window = scale < MIN_SMOOTHING_SCALE ? WINDOW_FRACTION * scale : Math.ceil(WINDOW_FRACTION * scale);
    return computeMeanDensity(this.upperCdf(time - window / 2), this.upperCdf(time + window / 2), window);
  }

  laplace(discount: number): PerLine {
    return { lower: this.computeLowerLaplace(discount), upper: this.computeUpperLaplace(discount) };
  }

  /** Returns the scale on which the distribution varies: `time`, or with strong drift the SD of such a passage time. */
  private getTimeScale(time: number): number {
    const { rate, excess } = this.normalized;
    return time * excess * excess > rate ? Math.sqrt(rate * time) / Math.abs(excess) : time;
  }

  /** e^(−Φ(w − u)) times the probability of a lower exit at the rate μ·e^(−Φ), where Φ + μ(e^(−Φ) − 1) = q. */
  private computeLowerLaplace(discount: number): number {
    const { rate, excess, logRate } = this.normalized;
    const getResidual = (tilt: number): number =>
      (tilt < 1 ? rate * expm1MinusX(-tilt) - excess * tilt : tilt + rate * Math.expm1(-tilt)) - discount;
    const tilt = findRootBrent(getResidual, Math.max(logRate, 0), 2 * (rate + discount));
    const tilted = createNormalizedRate(Math.exp(logRate - tilt), Math.expm1(logRate - tilt));
    return Math.exp(-tilt * this.start.toLower) * computeExit(tilted, this.start).lower;
  }

  /** ∫q·e^(−qt)·F(t) dt, integrated over ln(qt), since the CDF F may have features at any scale. */
  private computeUpperLaplace(discount: number): number {
    const integrand = (logExponent: number): number => {
      const exponent = Math.exp(logExponent);
      return exponent * Math.exp(-exponent) * this.upperCdf(exponent / discount);
    };
    const panelCount = 10;
    const from = Math.log(MAX_DISCOUNT_EXPONENT) - 2 * panelCount;
    return integrateAdaptively(integrand, from, 2, panelCount, 1e-8 * this.exit.upper);
  }
}

function computeMeanDensity(cdfBefore: number, cdfAfter: number, window: number): number {
  return cdfAfter > cdfBefore ? (cdfAfter - cdfBefore) / window : 0;
}
