import type { BinaryOperator, ComparisonOperator, MathFunctionName } from './real-function';

/**
 * Interval arithmetic without outward rounding. Rounding to nearest is monotone, so a result contains every value that
 * the same operations give in doubles, and a discontinuity stays exactly where it is in doubles. `error-bounds.ts`
 * bounds the rounding error. If an operand extends outside a function's domain, the result covers the part inside.
 */

export interface Interval {
  readonly lower: number;
  readonly upper: number;
}

export const ENTIRE: Interval = { lower: -Infinity, upper: Infinity };
export const ZERO: Interval = { lower: 0, upper: 0 };
export const ONE: Interval = { lower: 1, upper: 1 };

/** Replaces a positive upper bound that has underflowed. */
export const UNDERFLOW_BOUND = 1e-305;

/** A NaN endpoint becomes infinite; a `lower` of +∞ or an `upper` of −∞ (an overflow) becomes finite. */
export function toInterval(lower: number, upper: number = lower): Interval {
  return {
    lower: Number.isNaN(lower) ? -Infinity : Math.min(lower, Number.MAX_VALUE),
    upper: Number.isNaN(upper) ? Infinity : Math.max(upper, -Number.MAX_VALUE),
  };
}

export function fromEndpoints(a: number, b: number): Interval {
  return toInterval(Math.min(a, b), Math.max(a, b));
}

export function hull(a: Interval, b: Interval): Interval {
  return { lower: Math.min(a.lower, b.lower), upper: Math.max(a.upper, b.upper) };
}

/** Intersects two enclosures of the same values. If rounding has made them disjoint, returns the gap between them. */
export function intersect(a: Interval, b: Interval): Interval {
  return fromEndpoints(Math.max(a.lower, b.lower), Math.min(a.upper, b.upper));
}

export function magnitude({ lower, upper }: Interval): number {
  return Math.max(-lower, upper);
}

export function midpoint({ lower, upper }: Interval): number {
  return lower / 2 + upper / 2;
}

export function containsZero({ lower, upper }: Interval): boolean {
  return lower <= 0 && upper >= 0;
}

export function isPoint({ lower, upper }: Interval): boolean {
  return lower === upper;
}

export function negate({ lower, upper }: Interval): Interval {
  return { lower: -upper, upper: -lower };
}

export function add(left: Interval, right: Interval): Interval {
  return toInterval(left.lower + right.lower, left.upper + right.upper);
}

export function subtract(left: Interval, right: Interval): Interval {
  return toInterval(left.lower - right.upper, left.upper - right.lower);
}

export function multiply(left: Interval, right: Interval): Interval {
  const { lower: a, upper: b } = left;
  // An infinite endpoint is not attained, so 0 · ∞ is 0.
  return encloseValues(a * right.lower || 0, a * right.upper || 0, b * right.lower || 0, b * right.upper || 0);
}

export function divide(left: Interval, right: Interval): Interval {
  if (right.upper <= 0 && right.lower < 0) return divide(negate(left), negate(right));
  if (right.lower < 0 || right.upper === 0) return ENTIRE;
  const minDivisor = Math.abs(right.lower);
  const lower = left.lower / (left.lower < 0 ? minDivisor : right.upper);
  const upper = left.upper / (left.upper > 0 ? minDivisor : right.upper);
  return toInterval(lower, upper);
}

export function power(base: Interval, exponent: Interval): Interval {
  const { lower: min, upper: max } = exponent;
  if (min === max && Number.isInteger(min) && base.lower < 0) {
    if (min % 2 === 0) return power(applyFunction('abs', base), exponent);
    return min < 0 && base.upper >= 0 ? ENTIRE : fromEndpoints(base.lower ** min, base.upper ** min);
  }
  const from = Math.max(base.lower, 0);
  const to = Math.max(base.upper, 0);
  if (min === 2 && max === 2) return toInterval(from * from, to * to);
  if (min === max) return fromEndpoints(from ** min, to ** min);
  return encloseValues(from ** min, from ** max, to ** min, to ** max);
}

const OPERATIONS = { '+': add, '-': subtract, '*': multiply, '/': divide, '^': power };

export function applyOperator(operator: BinaryOperator, left: Interval, right: Interval): Interval {
  if (operator !== 'min' && operator !== 'max') return OPERATIONS[operator](left, right);
  return { lower: Math[operator](left.lower, right.lower), upper: Math[operator](left.upper, right.upper) };
}

export function applyFunction(name: MathFunctionName, operand: Interval): Interval {
  const { lower, upper } = operand;
  switch (name) {
    case 'abs':
      return { lower: Math.max(lower, -upper, 0), upper: magnitude(operand) };
    case 'sin':
      return encloseSinusoid(operand, Math.sin, 0.25);
    case 'cos':
      return encloseSinusoid(operand, Math.cos, 0);
    case 'exp':
      return toInterval(Math.exp(lower), Math.max(Math.exp(upper), UNDERFLOW_BOUND));
    case 'sqrt':
    case 'ln':
    case 'log10': {
      const f = Math[name === 'ln' ? 'log' : name];
      return toInterval(f(Math.max(lower, 0)), f(Math.max(upper, 0)));
    }
    default:
      return toInterval(Math[name](lower), Math[name](upper));
  }
}

/** Returns whether the power may be undefined for some operands in these intervals. */
export function canPowerFail(base: Interval, exponent: Interval): boolean {
  const isInteger = isPoint(exponent) && Number.isInteger(exponent.lower);
  return (base.lower < 0 && !isInteger) || (containsZero(base) && exponent.lower < 0);
}

/** Returns [1, 1] if `relation` holds for every left − right in `difference`, [0, 0] if for none, else [0, 1]. */
export function evaluateRelation(relation: ComparisonOperator, difference: Interval): Interval {
  const outcomes: number[] = [];
  if (difference.lower < 0) outcomes.push(Number(relation[0] === '<' || relation === '!='));
  if (difference.upper > 0) outcomes.push(Number(relation[0] === '>' || relation === '!='));
  if (containsZero(difference)) outcomes.push(Number(relation[1] === '=' && relation !== '!='));
  return { lower: Math.min(...outcomes), upper: Math.max(...outcomes) };
}

function encloseValues(a: number, b: number, c: number, d: number): Interval {
  return toInterval(Math.min(a, b, c, d), Math.max(a, b, c, d));
}

/** `f` has period 2π, range [−1, 1], and a maximum at 2π · `peakPhase`. */
function encloseSinusoid({ lower, upper }: Interval, f: (x: number) => number, peakPhase: number): Interval {
  const ends = fromEndpoints(f(lower), f(upper));
  if (lower === upper) return ends;
  const hasPhase = (phase: number): boolean =>
    Math.ceil(lower / (2 * Math.PI) - phase) <= upper / (2 * Math.PI) - phase;
  return { lower: hasPhase(peakPhase + 0.5) ? -1 : ends.lower, upper: hasPhase(peakPhase) ? 1 : ends.upper };
}
