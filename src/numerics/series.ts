import * as I from './interval';
import type { Interval } from './interval';

/** The positive function e^(rate·t) · t^power · (ln t)^log. `rate` and `log` may be nonzero only where t ≥ 2. */
export interface GrowthOrder {
  rate: number;
  power: number;
  log: number;
}

/** A growth order times an unknown function of t whose values lie in `factor`. */
export interface SeriesTerm extends GrowthOrder {
  factor: Interval;
}

/** A sum of terms in decreasing order of growth, valid over an interval of t. Like terms cancel exactly. */
export type Series = readonly SeriesTerm[];

export const ORDER_ONE: GrowthOrder = { rate: 0, power: 0, log: 0 };

/** Relative size below which the sum of two factors is treated as rounding error. */
const CANCELLATION_TOLERANCE = 32 * Number.EPSILON;

export function fromTerm(factor: Interval, { rate, power, log }: GrowthOrder = ORDER_ONE): Series {
  return factor.lower === 0 && factor.upper === 0 ? [] : [{ rate, power, log, factor }];
}

export function fromConstant(value: number): Series {
  return fromTerm(I.toInterval(value));
}

/** Returns a positive number if `a` grows faster than `b`. */
export function compareGrowth(a: GrowthOrder, b: GrowthOrder): number {
  return a.rate - b.rate || a.power - b.power || a.log - b.log;
}

/** Returns `growth` · `other`^`exponent`. */
export function multiplyGrowth(growth: GrowthOrder, other: GrowthOrder, exponent: number): GrowthOrder {
  const power = growth.power + exponent * other.power;
  return {
    rate: growth.rate + exponent * other.rate,
    power: Math.abs(power - Math.round(power)) < CANCELLATION_TOLERANCE ? Math.round(power) : power,
    log: growth.log + exponent * other.log,
  };
}

/** Merges like terms with `combine`, which receives 0 for a missing term. */
export function mergeTerms(left: Series, right: Series, combine: (a: Interval, b: Interval) => Interval): Series {
  const terms: SeriesTerm[] = [];
  for (let [i, j] = [0, 0]; i < left.length || j < right.length;) {
    const order = i === left.length ? -1 : j === right.length ? 1 : compareGrowth(left[i], right[j]);
    const { rate, power, log } = order < 0 ? right[j] : left[i];
    const factor = combine(order < 0 ? I.ZERO : left[i++].factor, order > 0 ? I.ZERO : right[j++].factor);
    if (factor.lower !== 0 || factor.upper !== 0) terms.push({ rate, power, log, factor });
  }
  return terms;
}

export function addSeries(left: Series, right: Series): Series {
  return mergeTerms(left, right, (a, b) => ({
    lower: addEndpoints(a.lower, b.lower, -1),
    upper: addEndpoints(a.upper, b.upper, 1),
  }));
}

/** After severe cancellation, the sum is shifted outward, in `direction` (±1), by its rounding error. */
function addEndpoints(a: number, b: number, direction: number): number {
  const total = a + b;
  if (!Number.isFinite(total)) return total * direction < 0 ? -direction * Number.MAX_VALUE : direction * Infinity;
  const magnitude = Math.abs(a);
  if (Math.abs(total) <= CANCELLATION_TOLERANCE * magnitude) return 0;
  return Math.abs(total) < magnitude / 256 ? total + direction * Number.EPSILON * magnitude : total;
}

export function subtractSeries(left: Series, right: Series): Series {
  return addSeries(left, scaleSeries(right, I.toInterval(-1)));
}

export function scaleSeries(series: Series, factor: Interval, growth: GrowthOrder = ORDER_ONE, exponent = 1): Series {
  if (factor.lower === 0 && factor.upper === 0) return [];
  return series.map((term) => {
    const { rate, power, log } = multiplyGrowth(term, growth, exponent);
    return { rate, power, log, factor: I.multiply(term.factor, factor) };
  });
}

/** If there are more than `maxTerms` terms, the slowest-growing ones are collapsed into one. */
export function multiplySeries(left: Series, right: Series, span: Interval, maxTerms: number): Series {
  // Distributing an unbounded factor over terms of both signs would lose the sign of their sum.
  const collapseIfNeeded = (series: Series, other: Series): Series =>
    other.every(({ factor }) => I.magnitude(factor) < Infinity) ? series : collapseSeries(series, span);
  const base = collapseIfNeeded(left, right);
  let terms: Series = [];
  for (const term of collapseIfNeeded(right, left)) terms = addSeries(terms, scaleSeries(base, term.factor, term));
  if (terms.length <= maxTerms) return terms;
  return [...terms.slice(0, maxTerms - 1), ...collapseSeries(terms.slice(maxTerms - 1), span)];
}

/** Encloses `series` in a single term. */
function collapseSeries(series: Series, span: Interval): Series {
  return fromTerm(getRelativeRange(series, span), series[0]);
}

/** Returns the largest term at the geometric mean of `span`, or the leading term if `span` reaches 0 or ∞. */
export function findDominantTerm(series: Series, span: Interval): SeriesTerm {
  if (span.lower === 0 || span.upper === Infinity) return series[0];
  const middle = I.toInterval(Math.sqrt(span.lower) * Math.sqrt(span.upper));
  const isLarger = (term: SeriesTerm, other: SeriesTerm): boolean =>
    I.magnitude(getRelativeRange([term], middle, other)) > I.magnitude(other.factor);
  return series.reduce((largest, term) => (isLarger(term, largest) ? term : largest));
}

/** Returns the range of `series` / `divisor` over `span`. */
export function getRelativeRange(series: Series, span: Interval, divisor: GrowthOrder = series[0]): Interval {
  let total = I.ZERO;
  for (const term of series)
    total = I.add(total, I.multiply(term.factor, getGrowthRange(multiplyGrowth(term, divisor, -1), span)));
  return total;
}

export function getRange(series: Series, span: Interval): Interval {
  const termwise = getRelativeRange(series, span, ORDER_ONE);
  if (series.length < 2) return termwise;
  return I.intersect(termwise, I.multiply(getRelativeRange(series, span), getGrowthRange(series[0], span)));
}

/** Returns an interval that contains 0, or numbers of a given sign, only if `series` may take such values. */
export function getSignRange(series: Series, span: Interval): Interval {
  const { lower, upper } = getRelativeRange(series, span);
  // Terms that are negligible relative to the first can still determine the sign.
  const hasSign = (sign: number): boolean =>
    series.every(({ factor }) => sign * factor.lower >= 0 && sign * factor.upper >= 0) &&
    series.some(({ factor }) => !I.containsZero(factor));
  if (lower <= 0 && hasSign(1)) return I.ONE;
  return upper >= 0 && hasSign(-1) ? I.toInterval(-1) : { lower, upper };
}

/** Returns bounds on the limit inferior and the limit superior as t → ∞. */
export function getLimitRange(series: Series): Interval {
  const getEndpoint = (end: 'lower' | 'upper'): number => {
    const unbounded = series.find(({ factor }) => !Number.isFinite(factor[end]));
    if (unbounded) return unbounded.factor[end];
    const first = series.find(({ factor }) => factor[end] !== 0);
    const order = first ? compareGrowth(first, ORDER_ONE) : -1;
    if (!first || order < 0) return 0;
    return order === 0 ? first.factor[end] : first.factor[end] * Infinity;
  };
  return { lower: getEndpoint('lower'), upper: getEndpoint('upper') };
}

function getGrowthRange(growth: GrowthOrder, span: Interval): Interval {
  const { rate, power, log } = growth;
  if (rate === 0 && log === 0) {
    if (power === 0) return I.ONE;
    const { lower, upper } = I.fromEndpoints(span.lower ** power, span.upper ** power);
    return { lower, upper: Math.max(upper, I.UNDERFLOW_BOUND) };
  }
  const logSpan = I.applyFunction('ln', span);
  const byRate = I.multiply(I.toInterval(rate), span);
  const slope = I.add(I.add(byRate, I.toInterval(power)), I.divide(I.toInterval(log), logSpan));
  if (slope.lower < 0 && slope.upper > 0) {
    const byLog = I.multiply(I.toInterval(log), I.applyFunction('ln', logSpan));
    return I.applyFunction('exp', I.add(I.add(byRate, I.multiply(I.toInterval(power), logSpan)), byLog));
  }
  const getExponent = (t: number): number =>
    t === Infinity
      ? compareGrowth(growth, ORDER_ONE) * t
      : rate * t + power * Math.log(t) + log * Math.log(Math.log(t));
  return I.applyFunction('exp', I.fromEndpoints(getExponent(span.lower), getExponent(span.upper)));
}
