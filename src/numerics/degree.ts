import type { Arithmetic, RealFunction } from './real-function';

/** An upper bound on the degree (Infinity for a non-polynomial), and the `value` of a literal constant, else NaN. */
interface DegreeBound {
  value: number;
  degree: number;
}

const withDegree = (degree: number): DegreeBound => ({ value: NaN, degree });
const boundNonpolynomial = (...operands: DegreeBound[]): DegreeBound =>
  withDegree(operands.every(({ degree }) => degree === 0) ? 0 : Infinity);

const DEGREE_ARITHMETIC: Arithmetic<DegreeBound> = {
  fromNumber: (value) => ({ value, degree: 0 }),
  negate: ({ value, degree }) => ({ value: -value, degree }),
  applyOperator(operator, left, right) {
    if (operator === '+' || operator === '-') return withDegree(Math.max(left.degree, right.degree));
    if (operator === '*') return withDegree(left.degree + right.degree);
    if (operator === '/' && right.degree === 0) return withDegree(left.degree);
    if (operator === '^' && Number.isInteger(right.value) && right.value > 0)
      return withDegree(left.degree * right.value);
    return boundNonpolynomial(left, right);
  },
  applyFunction: (_, operand) => boundNonpolynomial(operand),
  compare: (_, left, right) => boundNonpolynomial(left, right),
  selectBranch: () => withDegree(Infinity),
};

/** Returns an upper bound on the degree of `f`, or Infinity if `f` is not written as a polynomial. */
export function getPolynomialDegree(f: RealFunction): number {
  return f.evaluateIn(DEGREE_ARITHMETIC, withDegree(1)).degree;
}
