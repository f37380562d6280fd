import { fastExp } from '../../../../numerics/fast-exp';
import type { SideIndex } from './moving-limits';

/**
 * End corrections of the trapezoid rule for an integrand with a square-root endpoint, from Navot's extension of the
 * Euler–Maclaurin formula (1961). They cancel the terms in ζ(−1/2) to ζ(−11/2).
 */
const END_WEIGHTS = [
  1.9906602600290015, -0.5817570314234666, 2.653543434321085, -0.051573272701206596, 1.3714239502400527,
  0.9439737660425815,
];

export const SQRT_TWO_PI = Math.sqrt(2 * Math.PI);

/** Sums, over earlier exits, of the normal transition density from the exit to a point on a limit. */
export interface KernelSums {
  density: number;
  /** The same sum, with each term weighted by distance / elapsed time. */
  flux: number;
  /** The derivative of `flux` with respect to the limit's level. */
  fluxSlope: number;
}

/**
 * The exit history of a Brownian motion between two moving limits. The density f of exiting through a limit b at time t
 * solves a Volterra equation of the second kind (Buonocore, Giorno, Nobile and Ricciardi, 1990): f(t) = φ_t(b)·(b/t −
 * b') − (flux − b'·density), with b measured from the start. The kernel vanishes at t itself, so each step is explicit.
 */
export class VolterraSums {
  /** The number of steps before the current one. */
  private size = -1;
  private readonly times: Float64Array;
  private readonly remainingTimes: Float64Array;
  /** The reciprocal of the time since each earlier step. */
  private readonly inverseLags: Float64Array;
  private readonly sqrtInverseLags: Float64Array;
  private readonly levels: Float64Array[];
  /** The exit probability in a step is mass · exp(−exponent). They are stored separately to avoid underflow. */
  private readonly masses: Float64Array[];
  private readonly exponents: Float64Array[];

  constructor(
    private readonly sides: readonly SideIndex[],
    stepCount: number,
  ) {
    const table = new Float64Array(10 * stepCount);
    const getColumn = (column: number): Float64Array => table.subarray(column * stepCount, (column + 1) * stepCount);
    const columns = Array.from({ length: 10 }, (_, column) => getColumn(column));
    [this.times, this.remainingTimes, this.inverseLags, this.sqrtInverseLags] = columns;
    [this.levels, this.masses, this.exponents] = [4, 6, 8].map((first) => columns.slice(first, first + 2));
  }

  beginStep(time: number, remaining: number): void {
    const { times, remainingTimes, inverseLags, sqrtInverseLags } = this;
    const size = ++this.size;
    times[size] = time;
    remainingTimes[size] = remaining;
    for (let step = 0; step < size; step++) {
      inverseLags[step] = 1 / (remaining < time ? remainingTimes[step] - remaining : time - times[step]);
      sqrtInverseLags[step] = Math.sqrt(inverseLags[step]);
    }
  }

  addExit(side: SideIndex, level: number, mass: number, exponent: number): void {
    this.levels[side][this.size] = level;
    this.masses[side][this.size] = mass;
    this.exponents[side][this.size] = exponent;
  }

  /** Returns the sums for a limit at `level`, multiplied by exp(`exponent`). */
  sumKernel(side: SideIndex, level: number, exponent: number): KernelSums {
    const { inverseLags, sqrtInverseLags, size } = this;
    let density = 0;
    let flux = 0;
    let fluxSlope = 0;
    for (const from of this.sides) {
      const levels = this.levels[from];
      const masses = this.masses[from];
      const exponents = this.exponents[from];
      const sign = from === side ? -1 : 1;
      const correctedFrom = from === side ? size - END_WEIGHTS.length : size;
      for (let step = 0; step < size; step++) {
        const distance = level + sign * levels[step];
        const speed = distance * inverseLags[step];
        const logFactor = exponent - exponents[step] - 0.5 * distance * speed;
        if (logFactor < -40) continue;
        let term = masses[step] * fastExp(logFactor) * sqrtInverseLags[step];
        if (step >= correctedFrom) term *= END_WEIGHTS[size - 1 - step];
        density += term;
        flux += term * speed;
        fluxSlope += term * (inverseLags[step] - speed * speed);
      }
    }
    return { density: density / SQRT_TWO_PI, flux: flux / SQRT_TWO_PI, fluxSlope: fluxSlope / SQRT_TWO_PI };
  }
}
