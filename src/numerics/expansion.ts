import * as I from './interval';
import type { Interval } from './interval';
import type { Arithmetic, BinaryOperator, ComparisonOperator, MathFunctionName, RealFunction } from './real-function';
import type { Series } from './series';
import * as S from './series';
import * as F from './series-functions';

/** A function as a series in t over the interval `span`. */
export interface SeriesExpansion {
  series: Series;
  span: Interval;
  /** The factors are constants, up to rounding: the function is a sum of powers over `span`. */
  isExact: boolean;
  /** If true, `series` is unbounded and carries no information. */
  mayBeUndefined: boolean;
}

/** The highest power of a sum that is expanded by multiplication. */
const MAX_DEGREE = 24;

/**
 * Expands f(origin + sign · t^power) for t in `span`, which may be unbounded. Unlike interval arithmetic, a series
 * simplifies x²/x² to 1, identifies the dominant term in a limit, and stays accurate where f(x) − f(0) would cancel.
 */
export function expandSeries(f: RealFunction, span: Interval, power: 1 | -1, origin = 0, sign = 1): SeriesExpansion {
  const arithmetic = new SeriesArithmetic(span);
  const variable = S.addSeries(S.fromConstant(origin), S.fromTerm(I.toInterval(sign), { rate: 0, power, log: 0 }));
  const series = f.evaluateIn(arithmetic, variable);
  if (arithmetic.mayBeUndefined) return { series: S.fromTerm(I.ENTIRE), span, isExact: false, mayBeUndefined: true };
  return { series, span, isExact: arithmetic.isExact, mayBeUndefined: false };
}

class SeriesArithmetic implements Arithmetic<Series> {
  isExact = true;
  mayBeUndefined = false;

  constructor(private readonly span: Interval) {}

  fromNumber(value: number): Series {
    return S.fromConstant(value);
  }

  negate(operand: Series): Series {
    return S.scaleSeries(operand, I.toInterval(-1));
  }

  applyOperator(operator: BinaryOperator, left: Series, right: Series): Series {
    switch (operator) {
      case '+':
        return S.addSeries(left, right);
      case '-':
        return S.subtractSeries(left, right);
      case '*':
        return this.multiply(left, right);
      case '/':
        return this.multiply(left, this.power(right, -1));
      case '^': {
        const exponent = toConstant(right);
        if (exponent !== null) return this.power(left, exponent);
        return this.applyFunction('exp', this.multiply(right, this.applyFunction('ln', left)));
      }
      default: {
        const { lower, upper } = S.getSignRange(S.subtractSeries(left, right), this.span);
        if (lower < 0 && upper > 0) return this.encloseBoth(left, right);
        return lower >= 0 === (operator === 'max') ? left : right;
      }
    }
  }

  applyFunction(name: MathFunctionName, operand: Series): Series {
    if (name === 'sqrt') return this.power(operand, 0.5);
    if (name === 'abs') return this.abs(operand);
    if (name === 'log10') return S.scaleSeries(this.applyFunction('ln', operand), I.toInterval(Math.LOG10E));
    if (name === 'ceil') return this.negate(this.applyFunction('floor', this.negate(operand)));
    if (name === 'floor') {
      const floor = F.expandFloor(operand, this.span);
      this.isExact &&= toConstant(floor) !== null;
      return floor;
    }
    this.isExact &&= toConstant(operand) !== null;
    if (name === 'ln') return this.checkDefined(F.expandLn(operand, this.span));
    if (name === 'exp') return F.expandExp(operand, this.span);
    return name === 'tanh' ? F.expandTanh(operand, this.span) : F.expandSinusoid(name, operand, this.span);
  }

  compare(relation: ComparisonOperator, left: Series, right: Series): Series {
    const indicator = I.evaluateRelation(relation, S.getSignRange(S.subtractSeries(left, right), this.span));
    this.isExact &&= I.isPoint(indicator);
    return S.fromTerm(indicator);
  }

  selectBranch(condition: Series, whenTrue: () => Series, whenFalse: () => Series): Series {
    const indicator = I.evaluateRelation('!=', S.getSignRange(condition, this.span));
    if (!I.isPoint(indicator)) return this.encloseBoth(whenTrue(), whenFalse());
    return indicator.lower === 1 ? whenTrue() : whenFalse();
  }

  private multiply(left: Series, right: Series): Series {
    const maxTerms = this.isExact ? MAX_DEGREE + 2 : F.MAX_SERIES_TERMS;
    const terms = S.multiplySeries(left, right, this.span, maxTerms);
    this.isExact &&= terms.length < maxTerms;
    return terms;
  }

  private power(base: Series, exponent: number): Series {
    const isPolynomial = Number.isInteger(exponent) && exponent >= 0 && exponent <= MAX_DEGREE;
    if (exponent === 0 || (isPolynomial && base.length > 1)) {
      let result = this.fromNumber(1);
      for (let count = 0; count < exponent; count++) result = this.multiply(result, base);
      return result;
    }
    this.isExact &&= base.length < 2;
    return this.checkDefined(F.expandPower(base, exponent, this.span));
  }

  private abs(operand: Series): Series {
    const { lower, upper } = S.getSignRange(operand, this.span);
    if (lower >= 0 || upper <= 0) return lower >= 0 ? operand : this.negate(operand);
    this.isExact = false;
    return S.fromTerm(I.applyFunction('abs', { lower, upper }), operand[0]);
  }

  private encloseBoth(a: Series, b: Series): Series {
    this.isExact = false;
    return S.mergeTerms(a, b, I.hull);
  }

  private checkDefined(series: Series | null): Series {
    this.mayBeUndefined ||= series === null;
    return series ?? S.fromTerm(I.ENTIRE);
  }
}

function toConstant(series: Series): number | null {
  if (series.length === 0) return 0;
  const [{ factor }] = series;
  const isConstant = series.length === 1 && S.compareGrowth(series[0], S.ORDER_ONE) === 0 && I.isPoint(factor);
  return isConstant ? factor.lower : null;
}
