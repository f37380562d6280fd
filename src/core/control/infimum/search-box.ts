import { encloseFunction } from '../../../numerics/enclosure';
import { POINT_TOLERANCE } from '../../../numerics/error-bounds';
import type { SeriesExpansion } from '../../../numerics/expansion';
import { type Interval, midpoint, toInterval } from '../../../numerics/interval';
import { findTurningPoints } from '../../../numerics/power-sum';
import { snapToDecimal } from '../../../numerics/round-numbers';
import { getLimitRange, getRange, type Series } from '../../../numerics/series';
import type { Sign } from './admissible-set';
import type { InformationCost } from './information-cost';

/** A branch-and-bound node: the intensities of one sign with `lower` < |u| < `upper`. */
export interface SearchBox {
  sign: Sign;
  lower: number;
  upper: number;
  /** Lower bound on the objective in the box. */
  bound: number;
  expansion: SeriesExpansion;
  /** The values of |u| at which the objective turns, if it is exactly a sum of powers. */
  turningPoints: readonly number[];
  /** The objective turns at most once, at a point in closed form, so its minimum is there or at an end. */
  isSolved: boolean;
  /** The objective may have a jump or a kink. */
  mayBeNonsmooth: boolean;
  /** The cost may be undefined somewhere in the box. */
  mayBeUndefined: boolean;
}

/** Bounds `cost` by its series. Returns null if the interior is empty; the ends are evaluated separately. */
export function createSearchBox(cost: InformationCost, sign: Sign, lower: number, upper: number): SearchBox | null {
  const interior = getInterior(lower, upper);
  if (!(interior.lower < interior.upper)) return null;
  const expansion = cost.expandOver(sign, interior.lower, interior.upper);
  const { bound, turningPoints: turningTs } = boundExpansion(expansion);
  const turningAbsUs = expansion.isExact ? turningTs.map((t) => snapToDecimal(interior.upper > 1 ? t : 1 / t)) : [];
  const { isExact, mayBeUndefined } = expansion;
  const isSolved = isExact && expansion.series.filter(({ power }) => power !== 0).length <= 2;
  const flags = { isSolved, mayBeNonsmooth: !isExact, mayBeUndefined };
  return { sign, lower, upper, bound, expansion, turningPoints: turningAbsUs, ...flags };
}

/** Tightens `box.bound` with an interval enclosure that uses derivatives, which beats the series on a narrow box. */
export function tightenBound(objective: InformationCost, box: SearchBox): void {
  if (isTailBox(box)) return;
  const { lower, upper } = getInterior(box.lower, box.upper);
  const { value, mayBeNonsmooth, mayBeUndefined } =
    box.sign > 0 ? encloseFunction(objective, lower, upper) : encloseFunction(objective, -upper, -lower);
  box.bound = Math.max(box.bound, value.lower);
  box.mayBeNonsmooth &&= mayBeNonsmooth;
  box.mayBeUndefined &&= mayBeUndefined;
}

/** Returns whether `box` extends to 0 or infinity. */
export function isTailBox({ lower, upper }: SearchBox): boolean {
  return lower === 0 || upper === Infinity;
}

function getInterior(lower: number, upper: number): Interval {
  return { lower: lower * (1 + POINT_TOLERANCE), upper: upper * (1 - POINT_TOLERANCE) };
}

/** Powers of t are positive, so the sum with each factor at its lower bound is a minorant that can be minimized. */
function boundExpansion({ series, span, isExact }: SeriesExpansion): { bound: number; turningPoints: number[] } {
  if (!series.every(({ rate, log, factor }) => rate === 0 && log === 0 && Math.abs(factor.lower) < 1e300)) {
    return { bound: getRange(series, span).lower, turningPoints: [] };
  }
  const terms = series.map(({ factor, power }) => ({ factor: isExact ? midpoint(factor) : factor.lower, power }));
  const turningTs = findTurningPoints(terms, span.lower, span.upper);
  const bound = Math.min(...[span.lower, span.upper, ...turningTs].map((t) => getLowerBoundAt(series, t)));
  return { bound, turningPoints: turningTs };
}

function getLowerBoundAt(series: Series, t: number): number {
  if (t === Infinity) return getLimitRange(series).lower;
  if (t === 0) return getLimitRange(series.map((term) => ({ ...term, power: -term.power })).reverse()).lower;
  let [total, absSum] = [0, 0];
  for (const { factor, power } of series) {
    const term = factor.lower * t ** power;
    total += term;
    absSum += Math.abs(term);
  }
  return absSum < Infinity ? total - 2 * Number.EPSILON * absSum : getRange(series, toInterval(t)).lower;
}
