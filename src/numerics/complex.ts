/** An immutable complex number. Division and `log1p` need moduli between 1e-150 and 1e150. */
export class Complex {
  constructor(
    readonly re: number,
    readonly im: number = 0,
  ) {}

  get modulus(): number {
    return Math.sqrt(this.re * this.re + this.im * this.im);
  }

  add(other: Complex): Complex {
    return new Complex(this.re + other.re, this.im + other.im);
  }

  subtract(other: Complex): Complex {
    return new Complex(this.re - other.re, this.im - other.im);
  }

  multiply(other: Complex): Complex {
    return new Complex(this.re * other.re - this.im * other.im, this.re * other.im + this.im * other.re);
  }

  divide({ re, im }: Complex): Complex {
    const norm = re * re + im * im;
    return new Complex((this.re * re + this.im * im) / norm, (this.im * re - this.re * im) / norm);
  }

  addReal(real: number): Complex {
    return new Complex(this.re + real, this.im);
  }

  scale(real: number): Complex {
    return new Complex(this.re * real, this.im * real);
  }

  exp(): Complex {
    const modulus = Math.exp(this.re);
    return modulus === 0 ? new Complex(0) : new Complex(modulus * Math.cos(this.im), modulus * Math.sin(this.im));
  }

  /** e^z − 1, without cancellation near 0. */
  expm1(): Complex {
    return this.modulus > 0.25 ? this.exp().addReal(-1) : this.expm1MinusX().add(this);
  }

  /** e^z − 1 − z, without cancellation near 0. */
  expm1MinusX(): Complex {
    const { re, im, modulus } = this;
    if (modulus > 0.25) return this.exp().addReal(-1).subtract(this);
    let sumRe = 1;
    let sumIm = 0;
    for (let order = modulus > 0.01 ? 13 : 8; order > 2; order--) {
      const next = 1 + (sumRe * re - sumIm * im) / order;
      sumIm = (sumRe * im + sumIm * re) / order;
      sumRe = next;
    }
    return this.multiply(this).multiply(new Complex(sumRe / 2, sumIm / 2));
  }

  /** The principal ln(1 + z), without cancellation near 0. */
  log1p(): Complex {
    const { re, im } = this;
    return new Complex(Math.log1p(re * (2 + re) + im * im) / 2, Math.atan2(im, 1 + re));
  }
}
