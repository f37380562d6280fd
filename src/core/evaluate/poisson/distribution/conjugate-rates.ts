import { Complex } from '../../../../numerics/complex';

/** W0 is computed from its alternating sum below this distance, and from two roots above. Both are accurate to 1e-9. */
export const MIN_TWO_ROOT_DISTANCE = 10;
const ONE = new Complex(1);

/** The two rates ζ and ξ = ζ + δ = ζ·e^δ, and the scale function of ζ, for a complex δ with a positive real part. */
export class ConjugateRates {
  /** ζ */
  readonly low: Complex;
  /** 1 − ζ */
  readonly lowShortfall: Complex;
  /** ξ − 1 */
  readonly highExcess: Complex;
  /** ln ζ */
  readonly logLow: Complex;
  /** ln ξ */
  readonly logHigh: Complex;

  constructor(readonly gap: Complex) {
    const negated = gap.scale(-1);
    const remainder = negated.expm1MinusX();
    const isSmall = gap.modulus < 1;
    this.highExcess = remainder.divide(isSmall ? gap.subtract(remainder) : ONE.subtract(negated.exp()));
    this.low = isSmall ? this.highExcess.subtract(gap).addReal(1) : this.highExcess.addReal(1).multiply(negated.exp());
    this.lowShortfall = isSmall ? gap.subtract(this.highExcess) : ONE.subtract(this.low);
    this.logHigh = this.highExcess.log1p();
    this.logLow = this.logHigh.subtract(gap);
  }

  /** Returns W0 at the rate ζ. */
  evaluateScale(distance: number): Complex {
    if (distance < MIN_TWO_ROOT_DISTANCE) return this.sumAlternatingSeries(distance);
    const { gap, lowShortfall, highExcess } = this;
    // 1/(1 − ζ) − e^(−δu)/(ξ − 1), with the two poles at δ = 0 canceled analytically.
    const constant =
      gap.modulus < 1e-5 ? new Complex(2 / 3) : ONE.divide(lowShortfall).subtract(ONE.divide(highExcess));
    return constant.subtract(gap.scale(-distance).expm1().divide(highExcess));
  }

  private sumAlternatingSeries(distance: number): Complex {
    let sum = new Complex(0);
    for (let count = 0; count <= distance; count++) {
      const mean = this.low.scale(distance - count);
      let term = mean.exp();
      for (let factor = 1; factor <= count; factor++) term = term.multiply(mean).scale(-1 / factor);
      sum = sum.add(term);
    }
    return sum;
  }
}
