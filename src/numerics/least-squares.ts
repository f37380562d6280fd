/** A least-squares polynomial fit, in the basis of polynomials orthogonal over the data points (Forsythe 1957). */
export class FittedPolynomial {
  private readonly coefficients: number[] = [];
  /** p[j + 1] = (x − shifts[j]) · p[j] − ratios[j] · p[j − 1] */
  private readonly shifts: number[] = [];
  private readonly ratios: number[] = [];

  /** `xs` must have more than `degree` distinct values. */
  constructor(xs: readonly number[], values: readonly number[], degree: number) {
    let [previous, basis, previousNorm] = [xs.map(() => 0), xs.map(() => 1), 1];
    for (let order = 0; order <= degree; order++) {
      let [norm, moment, projection] = [0, 0, 0];
      for (let index = 0; index < xs.length; index++) {
        norm += basis[index] * basis[index];
        moment += basis[index] * basis[index] * xs[index];
        projection += basis[index] * values[index];
      }
      const [shift, ratio] = [moment / norm, norm / previousNorm];
      this.coefficients.push(projection / norm);
      this.shifts.push(shift);
      this.ratios.push(ratio);
      const next = xs.map((x, index) => (x - shift) * basis[index] - ratio * previous[index]);
      [previous, basis, previousNorm] = [basis, next, norm];
    }
  }

  evaluate(x: number): { value: number; slope: number } {
    const { coefficients, shifts, ratios } = this;
    let [value, slope, previous, basis, previousSlope, basisSlope] = [0, 0, 0, 1, 0, 0];
    for (let order = 0; order < coefficients.length; order++) {
      value += coefficients[order] * basis;
      slope += coefficients[order] * basisSlope;
      const next = (x - shifts[order]) * basis - ratios[order] * previous;
      const nextSlope = basis + (x - shifts[order]) * basisSlope - ratios[order] * previousSlope;
      previous = basis;
      basis = next;
      previousSlope = basisSlope;
      basisSlope = nextSlope;
    }
    return { value, slope };
  }
}
