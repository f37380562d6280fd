import * as I from './interval';
import { FLOAT64 } from './float-arithmetic';
import type { Arithmetic, BinaryOperator, ComparisonOperator, MathFunctionName, RealFunction } from './real-function';

/** A double, and a bound on its accumulated rounding error. */
export interface ValueWithError {
  value: number;
  error: number;
}

export interface PointEvaluation extends ValueWithError {
  /** A comparison is tied, or `floor` or `ceil` has an integer argument: the function may be discontinuous here. */
  isAtJump: boolean;
  /** `abs`, `min` or `max` changes branch here. */
  isAtKink: boolean;
  /** An operand was outside its domain. If this is false, a non-finite `value` is an overflow. */
  isSingular: boolean;
}

/** Relative distance within which two points are treated as equal. */
export const POINT_TOLERANCE = 4 * Number.EPSILON;

const UNIT_ROUNDOFF = Number.EPSILON / 2;

/**
 * Evaluates `f` with a running error bound; `inputError` is the relative error of `x`. Values that agree within the
 * bound are equal, so `ceil(x/0.1)` at 1.1 is 11, and `1/(x^2 - 2)` has its pole at the double nearest √2.
 */
export function evaluateWithError(f: RealFunction, x: number, inputError: number = POINT_TOLERANCE): PointEvaluation {
  const arithmetic = new ErrorBoundArithmetic();
  const { value, error } = f.evaluateIn(arithmetic, { value: x, error: inputError * Math.abs(x), dependsOnX: true });
  const { isAtJump, isAtKink, isSingular } = arithmetic;
  return { value, error, isAtJump, isAtKink, isSingular };
}

interface Operand extends ValueWithError {
  /** A tie between two operands that are both independent of x is not a jump or a kink. */
  dependsOnX: boolean;
}

class ErrorBoundArithmetic implements Arithmetic<Operand> {
  isAtJump = false;
  isAtKink = false;
  isSingular = false;

  fromNumber(value: number): Operand {
    return { value, error: Number.isInteger(value) ? 0 : UNIT_ROUNDOFF * Math.abs(value), dependsOnX: false };
  }

  negate({ value, error, dependsOnX }: Operand): Operand {
    return { value: -value, error, dependsOnX };
  }

  applyOperator(operator: BinaryOperator, left: Operand, right: Operand): Operand {
    if (operator === '^') return this.power(left, right);
    if (operator === '/') right = this.checkDomain(right, true, false);
    const value = FLOAT64.applyOperator(operator, left.value, right.value);
    const dependsOnX = left.dependsOnX || right.dependsOnX;
    if (operator === 'min' || operator === 'max') {
      if (!areTied(left, right)) return Number.isNaN(value) ? toExact(NaN) : value === left.value ? left : right;
      this.isAtKink ||= dependsOnX;
      return { value, error: Math.max(left.error, right.error), dependsOnX };
    }
    const propagated = propagateError(operator, left, right, value);
    const isExact = propagated === 0 && Number.isSafeInteger(value);
    return { value, error: isExact ? 0 : propagated + UNIT_ROUNDOFF * Math.abs(value), dependsOnX };
  }

  applyFunction(name: MathFunctionName, operand: Operand): Operand {
    if (name === 'floor' || name === 'ceil') {
      const integer = Math.round(operand.value);
      if (!areTied(operand, toExact(integer))) return toExact(FLOAT64.applyFunction(name, operand.value));
      this.isAtJump ||= operand.dependsOnX;
      return { value: integer, error: Math.floor(operand.error), dependsOnX: false };
    }
    if (name === 'abs' || name === 'sqrt') this.isAtKink ||= operand.dependsOnX && areTied(operand, toExact(0));
    if (name === 'sqrt' || name === 'ln' || name === 'log10')
      operand = this.checkDomain(operand, name !== 'sqrt', true);
    const range = I.applyFunction(name, toRange(operand));
    return fromRange(FLOAT64.applyFunction(name, operand.value), range, operand.dependsOnX);
  }

  compare(relation: ComparisonOperator, left: Operand, right: Operand): Operand {
    const isTie = areTied(left, right);
    this.isAtJump ||= isTie && (left.dependsOnX || right.dependsOnX);
    return toExact(FLOAT64.compare(relation, left.value, isTie ? left.value : right.value));
  }

  selectBranch(condition: Operand, whenTrue: () => Operand, whenFalse: () => Operand): Operand {
    const result = this.compare('!=', condition, toExact(0));
    return result.value === 1 ? whenTrue() : result.value === 0 ? whenFalse() : result;
  }

  private power(base: Operand, exponent: Operand): Operand {
    const isInteger = Number.isInteger(exponent.value);
    const checked = isInteger && exponent.value >= 0 ? base : this.checkDomain(base, exponent.value < 0, !isInteger);
    const exponentRange = isInteger && checked.value <= 0 ? I.toInterval(exponent.value) : toRange(exponent);
    const value = FLOAT64.applyOperator('^', checked.value, exponent.value);
    return fromRange(value, I.power(toRange(checked), exponentRange), base.dependsOnX || exponent.dependsOnX);
  }

  /** Sets `isSingular` if `operand` is outside the domain. Returns `operand`, set to 0 if it is 0 within its error. */
  private checkDomain(operand: Operand, excludesZero: boolean, excludesNegative: boolean): Operand {
    if (!areTied(operand, toExact(0))) {
      this.isSingular ||= excludesNegative && operand.value < 0;
      return operand;
    }
    const hasUnderflowed = operand.error > 0 && operand.error < 1e-250;
    this.isSingular ||= excludesZero && !hasUnderflowed;
    return { ...operand, value: 0 };
  }
}

/** Returns the error that the operands contribute to their sum, difference, product or quotient. */
function propagateError(operator: BinaryOperator, left: ValueWithError, right: ValueWithError, value: number): number {
  if (operator === '*') return left.error * Math.abs(right.value) + right.error * (Math.abs(left.value) + left.error);
  if (operator === '/') return (left.error + right.error * Math.abs(value)) / (Math.abs(right.value) - right.error);
  return left.error + right.error;
}

function toExact(value: number): Operand {
  return { value, error: 0, dependsOnX: false };
}

function areTied(left: ValueWithError, right: ValueWithError): boolean {
  const gap = Math.abs(left.value - right.value);
  return gap <= left.error + right.error && gap < Infinity;
}

function toRange({ value, error }: ValueWithError): I.Interval {
  return I.toInterval(value - error, value + error);
}

function fromRange(value: number, range: I.Interval, dependsOnX: boolean): Operand {
  const propagated = Math.max(range.upper - value, value - range.lower, 0);
  return { value, error: propagated + Number.EPSILON * Math.abs(value), dependsOnX };
}
