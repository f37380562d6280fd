import { evaluateWithError, type PointEvaluation, type ValueWithError } from '../../../numerics/error-bounds';
import { expandSeries, type SeriesExpansion } from '../../../numerics/expansion';
import { FLOAT64 } from '../../../numerics/float-arithmetic';
import { formatNumber } from '../../../numerics/format';
import { type Interval, magnitude, midpoint, toInterval } from '../../../numerics/interval';
import { evaluateExactly } from '../../../numerics/rational';
import type { Arithmetic, RealFunction } from '../../../numerics/real-function';
import { fromConstant, getLimitRange, getRange, getSignRange, subtractSeries } from '../../../numerics/series';
import { UnsolvableProblemError } from '../../errors';
import type { WienerProblem } from '../../optimize/problem';
import type { Sign } from './admissible-set';

/** Relative rounding error above which a series or exact arithmetic is tried. */
const MAX_RELATIVE_ERROR = 1e-12;

/** Range of t over which a series is expanded to obtain a limit. */
const ASYMPTOTIC_SPAN: Interval = { lower: 1e100, upper: Infinity };

/** Returns k²/u², the information rate at u = 1. η is `InformationCost` divided by this. */
export function getUnitInformationRate({ drift, noise }: WienerProblem): number {
  return ((drift.h1 - drift.h0) / noise) ** 2;
}

/** The objective (φ(u) + c)/u²: the running cost per unit of information, proportional to η. */
export class InformationCost implements RealFunction {
  constructor(
    readonly cost: RealFunction,
    readonly timeCost: number,
  ) {}

  evaluate(u: number): number {
    return this.evaluateIn(FLOAT64, u);
  }

  evaluateIn<T>(arithmetic: Arithmetic<T>, u: T): T {
    const controlCost = this.cost.evaluateIn(arithmetic, u);
    const runningCost = arithmetic.applyOperator('+', controlCost, arithmetic.fromNumber(this.timeCost));
    return arithmetic.applyOperator('/', runningCost, arithmetic.applyOperator('^', u, arithmetic.fromNumber(2)));
  }

  /** Evaluates at an admissible `u`. Throws if the cost is undefined there; the value is not finite on overflow. */
  evaluatePoint(u: number): PointEvaluation {
    const perturbed = evaluateWithError(this, u);
    if (isAccurate(perturbed) && !perturbed.isSingular) return perturbed;
    const direct = perturbed.isAtJump ? perturbed : evaluateWithError(this, u, 0);
    const expanded = this.evaluateBySeries(u, perturbed);
    if (perturbed.isSingular && (!expanded || this.expandAround(u, 1e-6).mayBeUndefined))
      throw createUndefinedCostError(u);
    const { value, error } = expanded && isMoreAccurate(expanded, direct) ? expanded : direct;
    return { ...perturbed, value, error };
  }

  /** Returns the most accurate value available for `sample`, or 0 if φ + c is 0 to within its rounding error. */
  refineValue(u: number, sample: ValueWithError): number {
    if (isAccurate(sample) || sample.value === -Infinity) return sample.value;
    const exact = evaluateExactly(this, u);
    const value = exact !== null && Math.abs(exact - sample.value) <= 2 * sample.error ? exact : sample.value;
    if (Math.abs(value) > sample.error) return value;
    // A nonnegative cost cannot cancel c, however small c is.
    const cost = evaluateExactly(this.cost, u) ?? this.cost.evaluate(u);
    return cost >= 0 ? (cost + this.timeCost) / u ** 2 : 0;
  }

  /** Returns `u` or, if rounding puts it on the wrong side of a jump, a nearby double that evaluates to `value`. */
  snapToJumpSide(u: number, { value, error }: ValueWithError): number {
    const matchesValue = (neighbor: number): boolean =>
      !(Math.abs(this.evaluate(neighbor) - value) > 1e-9 * Math.abs(value) + 4 * error);
    return [0, -1, 1, -4, 4, -32, 32].map((ulps) => u * (1 + ulps * Number.EPSILON)).find(matchesValue) ?? u;
  }

  /** Returns whether `a` and `b` are within rounding of one jump or pole. The third point avoids round numbers. */
  isSameDiscontinuity(a: number, b: number): boolean {
    const isDiscontinuousAt = (u: number): boolean => {
      const { isAtJump, isSingular } = evaluateWithError(this.cost, u);
      return isAtJump || isSingular;
    };
    return Math.abs(a - b) < 1e-6 * Math.abs(a) && [a, b, a + (b - a) / Math.E].every(isDiscontinuousAt);
  }

  /** Expands over `lower` ≤ |u| ≤ `upper`: in powers of |u| if `upper` > 1, else of 1/|u|. */
  expandOver(sign: Sign, lower: number, upper: number): SeriesExpansion {
    if (upper > 1) return expandSeries(this, toInterval(lower, upper), 1, 0, sign);
    return expandSeries(this, toInterval(1 / upper, 1 / lower), -1, 0, sign);
  }

  /** Encloses the lim inf and lim sup as u tends to `point` from above (`side` = 1) or below. */
  getLimit(point: number, side: Sign): LimitEnclosure {
    return encloseLimit(this, point, side);
  }

  /** Returns whether the objective at `u` exceeds `level`, even by less than double precision can resolve. */
  isAboveLevel(u: number, level: number): boolean {
    return isExpansionAbove(this.expandAround(u, 0), level);
  }

  private expandAround(u: number, relativeRadius: number): SeriesExpansion {
    return this.expandOver(u > 0 ? 1 : -1, Math.abs(u) * (1 - relativeRadius), Math.abs(u) * (1 + relativeRadius));
  }

  /** The series avoids cancellation and overflow near 0 and infinity. Returns null on a jump, where it is invalid. */
  private evaluateBySeries(u: number, { isAtJump }: PointEvaluation): ValueWithError | null {
    if (isAtJump) return null;
    const { series, span } = this.expandAround(u, 0);
    const range = getRange(series, span);
    const absSum = series.reduce((total, term) => total + Math.abs(midpoint(getRange([term], span))), 0);
    const error = range.upper - range.lower + 4 * Number.EPSILON * absSum;
    return Number.isFinite(error) ? { value: midpoint(range), error } : null;
  }
}

/** An interval that contains a lim inf and a lim sup. */
export interface LimitEnclosure extends Interval {
  /** The limit exists, and the interval is little wider than the rounding error. */
  isTight: boolean;
}

export function encloseLimit(f: RealFunction, point: number, side: Sign): LimitEnclosure {
  const { series, isExact } = Number.isFinite(point)
    ? expandSeries(f, ASYMPTOTIC_SPAN, -1, point, side)
    : expandSeries(f, ASYMPTOTIC_SPAN, 1, 0, -side);
  const { lower, upper } = getLimitRange(series);
  const isTight = isExact || lower === upper || (upper - lower) / magnitude({ lower, upper }) <= 1e-11;
  return { lower, upper, isTight };
}

export function isExpansionAbove({ series, span }: SeriesExpansion, level: number): boolean {
  return getSignRange(subtractSeries(series, fromConstant(level)), span).lower > 0;
}

export function createUndefinedCostError(u: number): UnsolvableProblemError {
  const message = `The cost is undefined at u = ${formatNumber(u, 10)}, which is allowed. Change the formula, or leave that u out of the range and the levels.`;
  return new UnsolvableProblemError('undefined-cost', message, 'control.cost');
}

function isMoreAccurate(candidate: ValueWithError, direct: ValueWithError): boolean {
  if (!Number.isFinite(direct.value + direct.error)) return true;
  return candidate.error <= direct.error / 100 && Math.abs(candidate.value - direct.value) <= direct.error;
}

function isAccurate({ value, error }: ValueWithError): boolean {
  return error <= MAX_RELATIVE_ERROR * Math.abs(value) && Number.isFinite(value);
}
