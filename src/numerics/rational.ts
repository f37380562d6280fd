import { FLOAT64 } from './float-arithmetic';
import type { Arithmetic, BinaryOperator, RealFunction } from './real-function';

/** The denominator is positive. */
type Fraction = readonly [numerator: bigint, denominator: bigint];

/** Bounds the size of a numerator or denominator, and so the running time. */
const MAX_BITS = 20_000n;

/** Thrown by an operation whose result is undefined, irrational or too large. */
const NOT_REPRESENTABLE = Symbol('not representable');

/**
 * Evaluates f(x) in rational arithmetic and rounds once, to avoid cancellation. A number of up to 15 digits is read as
 * an exact decimal. Returns null unless `f` uses only + − * /, integer powers, abs, min, max and comparisons.
 */
export function evaluateExactly(f: RealFunction, x: number): number | null {
  try {
    return toNumber(f.evaluateIn(RATIONAL_ARITHMETIC, toFraction(x)));
  } catch (thrown) {
    if (thrown === NOT_REPRESENTABLE) return null;
    throw thrown;
  }
}

const RATIONAL_ARITHMETIC: Arithmetic<Fraction> = {
  fromNumber: toFraction,
  negate: ([numerator, denominator]) => [-numerator, denominator],
  applyOperator: (operator, left, right) => {
    const result = applyOperator(operator, left, right);
    if ((abs(result[0]) | result[1]) >> MAX_BITS) throw NOT_REPRESENTABLE;
    return result;
  },
  applyFunction: (name, [numerator, denominator]) => {
    if (name !== 'abs') throw NOT_REPRESENTABLE;
    return [abs(numerator), denominator];
  },
  compare: (relation, [p, q], [r, s]) => [BigInt(FLOAT64.compare(relation, Number(p * s - r * q), 0)), 1n],
  selectBranch: ([condition], whenTrue, whenFalse) => (condition === 0n ? whenFalse() : whenTrue()),
};

function applyOperator(operator: BinaryOperator, left: Fraction, right: Fraction): Fraction {
  const [[p, q], [r, s]] = [left, right];
  switch (operator) {
    case '+':
      return [p * s + r * q, q * s];
    case '-':
      return [p * s - r * q, q * s];
    case '*':
      return [p * r, q * s];
    case '/':
      if (r === 0n) throw NOT_REPRESENTABLE;
      return [(r < 0n ? -p : p) * s, q * abs(r)];
    case '^': {
      const exponent = abs(r / s);
      if (r % s !== 0n || exponent > 64n) throw NOT_REPRESENTABLE;
      const raised: Fraction = [p ** exponent, q ** exponent];
      return r < 0n ? applyOperator('/', [1n, 1n], raised) : raised;
    }
    default:
      return p * s < r * q === (operator === 'min') ? left : right;
  }
}

function toFraction(value: number): Fraction {
  if (!Number.isFinite(value)) throw NOT_REPRESENTABLE;
  const [digits, exponent] = value.toExponential().replace('.', '').split('e');
  const decimals = digits.replace('-', '').length - 1;
  if (decimals < 15) {
    const shift = BigInt(Number(exponent) - decimals);
    return shift < 0n ? [BigInt(digits), 10n ** -shift] : [BigInt(digits) * 10n ** shift, 1n];
  }
  let [numerator, bitCount] = [value, 0n];
  for (; !Number.isInteger(numerator); bitCount++) numerator *= 2;
  return [BigInt(numerator), 1n << bitCount];
}

function toNumber([numerator, denominator]: Fraction): number {
  const shift = 25 + denominator.toString().length - numerator.toString().length;
  const scale = 10n ** BigInt(Math.abs(shift));
  return Number(`${shift < 0 ? numerator / (denominator * scale) : (numerator * scale) / denominator}e${-shift}`);
}

function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}
