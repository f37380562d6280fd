import { expm1MinusX } from '../../../numerics/special';
import { ScaleFunction, ScaleValues } from './scale-function';

/** The largest δ·u for which the table entries stay within double range. */
export const MAX_TABLE_EXPONENT = 690;

/** The scale functions at the integer distance n. */
interface TableRow {
  /** q(n) = W0(n) − W0(n − 1), with W0(0) taken as 0. */
  increment: number;
  /** W0(n) − 1 */
  excess: number;
  deficit: number;
  /** Σ (W0(i) − 1) over 1 ≤ i ≤ n. */
  excessSum: number;
  /** Σ q(i)·e^(−δ(n − i)) */
  decayedIncrements: number;
  /** Σ W0(i)·e^(−δ(n − i)) */
  decayedValues: number;
}

/**
 * Scale functions from a table at integer distances, extended on demand. Between rows they are Poisson-weighted means
 * of the table, and above `asymptoticStart` closed forms in the two real roots. All terms are positive, so the relative
 * error stays below about 3e-11, whereas the textbook alternating sum loses all precision by 30 jumps.
 * Domain: δ·min(u + 1, `asymptoticStart`) ≤ `MAX_TABLE_EXPONENT`.
 */
export class TabulatedScale extends ScaleFunction {
  private readonly rows: TableRow[];
  /** t(m) = P(Poisson(μ0) > m) */
  private readonly tails: number[];
  /** T(m) = t(m) + t(m + 1) + … */
  private readonly tailSums: number[];
  private readonly decay = Math.exp(-this.logRatio);
  private anchor: ScaleValues | null = null;

  constructor(logRatio: number) {
    super(logRatio);
    const { lowRate, limit } = this;
    const last = 20 + Math.ceil(3 * logRatio);
    const tails = (this.tails = new Array<number>(last + 1));
    const tailSums = (this.tailSums = new Array<number>(last + 1));
    const zeroMass = Math.exp(-lowRate);
    for (let count = 0, mass = zeroMass; count <= last; count++) tails[count] = mass *= lowRate / (count + 1);
    tailSums[last] = tails[last];
    for (let count = last - 1; count >= 0; count--) {
      tails[count] += tails[count + 1];
      tailSums[count] = tailSums[count + 1] + tails[count];
    }
    const increment = 1 / zeroMass;
    const excess = tails[0] * increment;
    this.rows = [
      { increment: 0, excess: -1, deficit: limit, excessSum: 0, decayedIncrements: 0, decayedValues: 0 },
      {
        increment,
        excess,
        deficit: limit * increment * tailSums[1],
        excessSum: excess,
        decayedIncrements: increment,
        decayedValues: increment,
      },
    ];
  }

  evaluate(distance: number, result: ScaleValues): ScaleValues {
    if (distance > this.asymptoticStart) this.extrapolate(distance, result);
    else this.interpolate(distance, result);
    return result;
  }

  private extendTable(lastRow: number): void {
    const { rows, tails, tailSums, decay } = this;
    for (let n = rows.length; n <= lastRow; n++) {
      const previous = rows[n - 1];
      let inflow = 0;
      let outflow = 0;
      for (let lag = Math.min(n, tails.length - 1) - 1; lag >= 1; lag--) {
        const earlier = rows[n - lag].increment;
        inflow += earlier * tails[lag];
        outflow += earlier * tailSums[lag + 1];
      }
      const increment = rows[1].increment * inflow;
      const excess = previous.excess + increment;
      rows.push({
        increment,
        excess,
        deficit: this.limit * (outflow + increment * tailSums[1]),
        excessSum: previous.excessSum + excess,
        decayedIncrements: increment + decay * previous.decayedIncrements,
        decayedValues: 1 + excess + decay * previous.decayedValues,
      });
    }
  }

  private interpolate(distance: number, result: ScaleValues): void {
    const { rows, logRatio, lowRate, highRate, limit } = this;
    const n = Math.floor(distance) + 1;
    if (n >= rows.length) this.extendTable(n);
    const mean = lowRate * (n - distance);
    let weight = Math.exp(-mean);
    let value = 0;
    let deficit = 0;
    let increment = 0;
    let excessSum = 0;
    let decayedIncrements = 0;
    let decayedValues = 0;
    for (let events = 0; events < 2 || weight * limit > 1e-17 * deficit; weight *= mean / ++events) {
      const lag = Math.min(events, n);
      const row = rows[n - lag];
      value += weight * (1 + row.excess);
      deficit += weight * row.deficit;
      increment += weight * row.increment;
      excessSum += weight * (row.excessSum - lag);
      decayedIncrements += weight * row.decayedIncrements;
      decayedValues += weight * row.decayedValues;
    }
    const growth = Math.exp(logRatio * distance);
    result.value = value;
    result.deficit = deficit;
    result.slope = lowRate * increment;
    // Below one jump the sums for the integrals would cancel, and W is a single exponential.
    result.lowIntegral = (n === 1 ? Math.expm1(lowRate * distance) : excessSum) / lowRate;
    result.highIntegral = (n === 1 ? Math.expm1(highRate * distance) : growth * decayedValues - n) / highRate;
    result.passageTime = (n * logRatio) / highRate + this.decay * growth * decayedIncrements;
    result.passageSlope = growth * result.slope;
  }

  private extrapolate(distance: number, result: ScaleValues): void {
    const { logRatio, deficitLimit, asymptoticStart } = this;
    const anchor = (this.anchor ??= this.evaluate(asymptoticStart, new ScaleValues()));
    const anchorGrowth = anchor.passageSlope / anchor.slope;
    const anchorDeficit = deficitLimit / anchorGrowth;
    const offset = distance - asymptoticStart;
    const exponent = logRatio * offset;
    result.value = anchor.value - anchorDeficit * Math.expm1(-exponent);
    result.deficit = anchorDeficit * Math.exp(-exponent);
    result.slope = logRatio * result.deficit;
    result.lowIntegral =
      anchor.lowIntegral + anchor.value * offset + (anchorDeficit * expm1MinusX(-exponent)) / logRatio;
    result.highIntegral =
      anchor.highIntegral +
      (anchorGrowth * anchor.value * Math.expm1(exponent) + deficitLimit * expm1MinusX(exponent)) / logRatio;
    result.passageTime = anchor.passageTime + deficitLimit * exponent;
    result.passageSlope = deficitLimit * logRatio;
  }
}
