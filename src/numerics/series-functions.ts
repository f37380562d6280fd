import * as I from './interval';
import type { Interval } from './interval';
import type { GrowthOrder, Series } from './series';
import * as S from './series';

/** Elementary functions of a series, for t in `span`. A null result means that the function may be undefined. */

/** The number of terms kept in a series that has a remainder. */
export const MAX_SERIES_TERMS = 8;

const TAYLOR_ORDER = 6;
/** Bounds the distance from the constant term within which Taylor's formula is used. */
const MAX_TAYLOR_STEP = 0.05;
/** Above about this argument, e^x overflows. */
const MAX_EXP_ARGUMENT = 700;
/** Above this argument, e^x is kept as a growth order, which can cancel, instead of an interval (heuristic). */
const MIN_SYMBOLIC_EXPONENT = 8;

const LINEAR: GrowthOrder = { rate: 0, power: 1, log: 0 };
const LOGARITHMIC: GrowthOrder = { rate: 0, power: 0, log: 1 };

/** Encloses a function's derivative of order `order` ≥ 0 over `x`. */
type Derivative = (order: number, x: Interval) => Interval;

/** Taylor's formula about the constant term, with the Lagrange remainder; one interval if the other terms are large. */
function expandTaylor(terms: Series, span: Interval, derivative: Derivative, range = S.getRange(terms, span)): Series {
  const constantTerm = terms.find((term) => S.compareGrowth(term, S.ORDER_ONE) === 0);
  const step = terms.filter((term) => term !== constantTerm);
  const stepRange = S.getRange(step, span);
  if (step.length === 0 || !(I.magnitude(stepRange) < MAX_TAYLOR_STEP)) return S.fromTerm(derivative(0, range));
  const center = constantTerm?.factor ?? I.ZERO;
  let total = S.fromTerm(derivative(TAYLOR_ORDER, I.add(center, I.hull(stepRange, I.ZERO))));
  for (let order = TAYLOR_ORDER; order > 0; order--) {
    const higher = S.multiplySeries(total, S.scaleSeries(step, I.toInterval(1 / order)), span, MAX_SERIES_TERMS);
    total = S.addSeries(S.fromTerm(derivative(order - 1, center)), higher);
  }
  return total;
}

function differentiatePower(exponent: number): Derivative {
  return (order, x) => {
    let fallingFactorial = 1;
    for (let index = 0; index < order; index++) fallingFactorial *= exponent - index;
    return I.multiply(I.toInterval(fallingFactorial), I.power(x, I.toInterval(exponent - order)));
  };
}

export function expandPower(base: Series, exponent: number, span: Interval): Series | null {
  if (I.canPowerFail(S.getSignRange(base, span), I.toInterval(exponent))) return null;
  if (base.length === 0) return base;
  const lead = S.findDominantTerm(base, span);
  const growth = S.multiplyGrowth(S.ORDER_ONE, lead, exponent);
  const range = S.getRelativeRange(base, span, lead);
  const mayChangeSign = I.containsZero(lead.factor) || I.containsZero(range) || lead.factor.lower * range.lower < 0;
  if (base.length === 1 || mayChangeSign) return S.fromTerm(I.power(range, I.toInterval(exponent)), growth);
  const scale = I.toInterval(lead.factor.lower > 0 ? lead.factor.lower : lead.factor.upper);
  const normalized = S.scaleSeries(base, I.divide(I.ONE, scale), lead, -1);
  const raised = expandTaylor(normalized, span, differentiatePower(exponent), I.divide(range, scale));
  return S.scaleSeries(raised, I.power(scale, I.toInterval(exponent)), growth);
}

export function expandLn(series: Series, span: Interval): Series | null {
  if (S.getSignRange(series, span).lower <= 0) return null;
  const [first] = series;
  const scale = first.factor.lower > 0 && S.getRelativeRange(series, span).lower > 0 ? first.factor.lower : 0;
  if (scale === 0 || span.lower === 0) return S.fromTerm(I.applyFunction('ln', S.getRange(series, span)));
  const logSpan = I.applyFunction('ln', span);
  const logT = span.upper === Infinity && span.lower >= 2 ? S.fromTerm(I.ONE, LOGARITHMIC) : S.fromTerm(logSpan);
  const derivative: Derivative = (order, x) =>
    order === 0 ? I.applyFunction('ln', x) : differentiatePower(-1)(order - 1, x);
  return [
    S.fromTerm(I.toInterval(first.rate), LINEAR),
    S.scaleSeries(logT, I.toInterval(first.power)),
    first.log === 0 ? [] : S.scaleSeries(encloseLogLog(logSpan), I.toInterval(first.log)),
    S.fromConstant(Math.log(scale)),
    expandTaylor(S.scaleSeries(series, I.toInterval(1 / scale), first, -1), span, derivative),
  ].reduce(S.addSeries);
}

/** ln ln t lies between its value at the start of the span and its tangent, in ln t, at that point. */
function encloseLogLog({ lower }: Interval): Series {
  return S.addSeries(S.fromTerm(I.toInterval(0, 1 / lower), LOGARITHMIC), S.fromConstant(Math.log(lower)));
}

export function expandExp(series: Series, span: Interval): Series {
  const range = S.getRange(series, span);
  const expandByTaylor = (): Series => expandTaylor(series, span, (_, x) => I.applyFunction('exp', x), range);
  const [first, ...rest] = series;
  if (span.lower < 2 || I.magnitude(range) < MIN_SYMBOLIC_EXPONENT || S.compareGrowth(first, LOGARITHMIC) < 0)
    return expandByTaylor();
  const unit = S.compareGrowth(first, LINEAR) < 0 ? LOGARITHMIC : LINEAR;
  const toGrowth = (ratio: number): GrowthOrder => ({ ...S.ORDER_ONE, [unit === LINEAR ? 'rate' : 'power']: ratio });
  const hasExactLead = S.compareGrowth(first, unit) === 0 && I.isPoint(first.factor);
  if (hasExactLead && (span.upper === Infinity || I.magnitude(S.getRange(rest, span)) < MAX_EXP_ARGUMENT)) {
    return S.scaleSeries(expandExp(rest, span), I.ONE, toGrowth(first.factor.lower));
  }
  if (I.magnitude(range) < MAX_EXP_ARGUMENT) return expandByTaylor();
  const ratio = S.getRange(S.scaleSeries(series, I.ONE, unit, -1), span);
  if (ratio.lower > 0) return S.fromTerm(I.toInterval(1, Infinity), toGrowth(Math.min(ratio.lower, 1e100)));
  if (ratio.upper < 0) return S.fromTerm(I.toInterval(0, 1), toGrowth(Math.max(ratio.upper, -1e100)));
  return S.fromTerm(I.applyFunction('exp', range));
}

export function expandSinusoid(name: 'sin' | 'cos', series: Series, span: Interval): Series {
  return expandTaylor(series, span, (order, x) => {
    const quarterTurns = order + Number(name === 'cos');
    const value = I.applyFunction(quarterTurns % 2 === 0 ? 'sin' : 'cos', x);
    return quarterTurns % 4 < 2 ? value : I.negate(value);
  });
}

/** Each derivative of tanh is a polynomial in tanh: these are the coefficients, in increasing order of degree. */
const TANH_DERIVATIVES = [
  [0, 1],
  [1, 0, -1],
  [0, -2, 0, 2],
  [-2, 0, 8, 0, -6],
  [0, 16, 0, -40, 0, 24],
  [16, 0, -136, 0, 240, 0, -120],
  [0, -272, 0, 1232, 0, -1680, 0, 720],
];

export function expandTanh(series: Series, span: Interval): Series {
  return expandTaylor(series, span, (order, x) => {
    const tanh = I.applyFunction('tanh', x);
    return TANH_DERIVATIVES[order].reduceRight((sum, next) => I.add(I.multiply(sum, tanh), I.toInterval(next)), I.ZERO);
  });
}

export function expandFloor(series: Series, span: Interval): Series {
  const { lower, upper } = S.getRange(series, span);
  if (!(upper - lower < 2 && Math.abs(lower) < 2 ** 45)) return S.addSeries(series, S.fromTerm(I.toInterval(-1, 0)));
  // The sign of a difference detects terms that are too small to change the range.
  const compareTo = (integer: number): Interval =>
    S.getSignRange(S.subtractSeries(series, S.fromConstant(integer)), span);
  const [min, max] = [Math.round(lower), Math.round(upper)];
  const floors = I.fromEndpoints(compareTo(min).lower >= 0 ? min : min - 1, compareTo(max).upper < 0 ? max - 1 : max);
  return S.fromTerm(floors);
}
