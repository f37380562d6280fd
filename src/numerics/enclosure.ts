import * as I from './interval';
import { FLOAT64 } from './float-arithmetic';
import type { Interval } from './interval';
import type { Arithmetic, BinaryOperator, ComparisonOperator, MathFunctionName, RealFunction } from './real-function';

/** Bounds on a function and its derivative over an interval of its variable. */
export interface Enclosure {
  value: Interval;
  /** The entire real line if the function may be discontinuous. */
  slope: Interval;
  /** The function may have a jump or a kink. */
  mayBeNonsmooth: boolean;
  mayBeUndefined: boolean;
}

interface Operand extends Enclosure {
  atLower: number;
  atUpper: number;
}

/**
 * Interval arithmetic with derivatives. Each operation is tightened by the mean value theorem from both endpoints, so
 * the bounds are exact where it is monotone, and otherwise overestimate by O((`upper` − `lower`)²).
 */
export function encloseFunction(f: RealFunction, lower: number, upper: number): Enclosure {
  return f.evaluateIn(new EnclosureArithmetic(upper - lower), createOperand({ lower, upper }, I.ONE, lower, upper));
}

/** Returns NaN where `f` is not differentiable. */
export function evaluateDerivative(f: RealFunction, x: number): number {
  return I.midpoint(encloseFunction(f, x, x).slope);
}

class EnclosureArithmetic implements Arithmetic<Operand> {
  constructor(private readonly width: number) {}

  fromNumber(value: number): Operand {
    return createOperand(I.toInterval(value), I.ZERO, value, value);
  }

  negate(operand: Operand): Operand {
    return this.applyOperator('-', this.fromNumber(0), operand);
  }

  applyOperator(operator: BinaryOperator, left: Operand, right: Operand): Operand {
    const isMinOrMax = operator === 'min' || operator === 'max';
    const mayBeUndefined =
      left.mayBeUndefined || right.mayBeUndefined || canOperatorFail(operator, left.value, right.value);
    if (isMinOrMax) {
      const { lower, upper } = this.applyOperator('-', left, right).value;
      if (lower >= 0 || upper <= 0) return { ...(lower >= 0 === (operator === 'max') ? left : right), mayBeUndefined };
    }
    const value = I.applyOperator(operator, left.value, right.value);
    return this.tightenBounds({
      value,
      slope: differentiateOperator(operator, left, right, value),
      mayBeNonsmooth: left.mayBeNonsmooth || right.mayBeNonsmooth || isMinOrMax,
      mayBeUndefined,
      atLower: FLOAT64.applyOperator(operator, left.atLower, right.atLower),
      atUpper: FLOAT64.applyOperator(operator, left.atUpper, right.atUpper),
    });
  }

  applyFunction(name: MathFunctionName, operand: Operand): Operand {
    const { lower, upper } = operand.value;
    const value = I.applyFunction(name, operand.value);
    const isStepFunction = name === 'floor' || name === 'ceil';
    const mayJump = isStepFunction && !I.isPoint(value);
    const leavesDomain = name === 'sqrt' ? lower < 0 : (name === 'ln' || name === 'log10') && lower <= 0;
    return this.tightenBounds({
      value,
      slope: mayJump ? I.ENTIRE : I.multiply(differentiateFunction(name, operand.value, value), operand.slope),
      mayBeNonsmooth: isStepFunction ? mayJump : operand.mayBeNonsmooth || (name === 'abs' && lower < 0 && upper > 0),
      mayBeUndefined: operand.mayBeUndefined || leavesDomain,
      atLower: FLOAT64.applyFunction(name, operand.atLower),
      atUpper: FLOAT64.applyFunction(name, operand.atUpper),
    });
  }

  compare(relation: ComparisonOperator, left: Operand, right: Operand): Operand {
    const difference = this.applyOperator('-', left, right);
    const value = I.evaluateRelation(relation, difference.value);
    if (!I.isPoint(value)) return createJumpOperand(value, difference.mayBeUndefined);
    return { ...createOperand(value, I.ZERO, value.lower, value.lower), mayBeUndefined: difference.mayBeUndefined };
  }

  selectBranch(condition: Operand, whenTrue: () => Operand, whenFalse: () => Operand): Operand {
    const indicator = I.evaluateRelation('!=', condition.value);
    const first = indicator.upper === 1 ? whenTrue() : whenFalse();
    if (I.isPoint(indicator)) return { ...first, mayBeUndefined: first.mayBeUndefined || condition.mayBeUndefined };
    const second = whenFalse();
    const mayBeUndefined = condition.mayBeUndefined || first.mayBeUndefined || second.mayBeUndefined;
    return createJumpOperand(I.hull(first.value, second.value), mayBeUndefined);
  }

  private tightenBounds(result: Operand): Operand {
    if (result.mayBeUndefined) result.slope = I.ENTIRE;
    const { atLower, atUpper } = result;
    const { lower: minSlope, upper: maxSlope } = result.slope;
    if (!Number.isFinite(atLower + atUpper)) return result;
    const ends = I.fromEndpoints(atLower, atUpper);
    if (minSlope >= 0 || maxSlope <= 0) {
      result.value = ends;
      return result;
    }
    // The lines with the extreme slopes through the two endpoints intersect below and above the graph.
    const weight = maxSlope / (maxSlope - minSlope);
    const margin = -minSlope * weight * this.width + 4 * Number.EPSILON * I.magnitude(ends);
    const lowest = weight * atLower + (-minSlope / (maxSlope - minSlope)) * atUpper - margin;
    const highest = weight * atUpper + (-minSlope / (maxSlope - minSlope)) * atLower + margin;
    result.value = I.intersect(result.value, I.hull(ends, I.toInterval(lowest, highest)));
    return result;
  }
}

/** Returns an operand that is smooth and defined throughout the interval. */
function createOperand(value: Interval, slope: Interval, atLower: number, atUpper: number): Operand {
  return { value, slope, mayBeNonsmooth: false, mayBeUndefined: false, atLower, atUpper };
}

function createJumpOperand(value: Interval, mayBeUndefined: boolean): Operand {
  return { value, slope: I.ENTIRE, mayBeNonsmooth: true, mayBeUndefined, atLower: NaN, atUpper: NaN };
}

function canOperatorFail(operator: BinaryOperator, left: Interval, right: Interval): boolean {
  return operator === '/' ? I.containsZero(right) : operator === '^' && I.canPowerFail(left, right);
}

function differentiateOperator(operator: BinaryOperator, left: Operand, right: Operand, value: Interval): Interval {
  switch (operator) {
    case '+':
    case '-':
      return I.applyOperator(operator, left.slope, right.slope);
    case '*':
      return I.add(I.multiply(left.slope, right.value), I.multiply(left.value, right.slope));
    case '/':
      return I.divide(I.subtract(left.slope, I.multiply(value, right.slope)), right.value);
    case '^': {
      const byBase = I.multiply(right.value, I.power(left.value, I.subtract(right.value, I.ONE)));
      const byExponent = I.magnitude(right.slope) === 0 ? I.ZERO : I.multiply(value, I.applyFunction('ln', left.value));
      return I.add(I.multiply(byBase, left.slope), I.multiply(byExponent, right.slope));
    }
    default:
      return I.hull(left.slope, right.slope);
  }
}

function differentiateFunction(name: MathFunctionName, operand: Interval, value: Interval): Interval {
  switch (name) {
    case 'abs':
      return { lower: operand.lower < 0 ? -1 : 1, upper: operand.upper > 0 || operand.lower >= 0 ? 1 : -1 };
    case 'sqrt':
      return I.divide(I.toInterval(0.5), value);
    case 'exp':
      return value;
    case 'ln':
    case 'log10':
      return I.divide(I.toInterval(name === 'ln' ? 1 : Math.LOG10E), operand);
    case 'sin':
      return I.applyFunction('cos', operand);
    case 'cos':
      return I.negate(I.applyFunction('sin', operand));
    case 'tanh': {
      const { lower, upper } = I.applyFunction('abs', operand);
      return { lower: Math.cosh(upper) ** -2, upper: Math.cosh(lower) ** -2 };
    }
    default:
      return I.ZERO;
  }
}
