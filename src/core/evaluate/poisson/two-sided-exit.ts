import { getGaussLegendreRule } from '../../../numerics/quadrature';
import { expm1MinusX } from '../../../numerics/special';
import { type ScaleFunction, ScaleValues } from './scale-function';

/** Over fewer jumps than this, and under one expected event at the higher rate, differences of scale values cancel. */
const MAX_QUADRATURE_LENGTH = 1e-2;
const GAUSS_ORDER = 6;
const scratch = new ScaleValues();

/** The start of a test, in jumps. Both distances are stored, since either may be far smaller than their sum. */
export interface StartDistances {
  /** u, to the upper line. */
  toUpper: number;
  /** w − u, to the lower line; positive. */
  toLower: number;
}

/** The probability of exit at each line, and the mean exit time, under one rate. */
export interface ExitSummary {
  lower: number;
  upper: number;
  /** In periods. */
  meanTime: number;
}

/** The scale functions at the `start` and at the lower line (`end`), and their `change`, free of cancellation. */
export class TwoSidedExit {
  readonly start = new ScaleValues();
  readonly end = new ScaleValues();
  /** Only `value`, the two integrals and `passageTime` are set. */
  readonly change = new ScaleValues();
  private toUpper = NaN;
  private toLower = NaN;
  private width = NaN;

  constructor(private readonly scale: ScaleFunction) {}

  setWidth(width: number): this {
    if (width !== this.width) this.scale.evaluate(width, this.end);
    this.width = width;
    return this;
  }

  /** `toUpper + toLower` must equal the width last passed to `setWidth`. */
  setStart(toUpper: number, toLower: number): this {
    const { scale } = this;
    scale.evaluate(toUpper, this.start);
    this.toUpper = toUpper;
    this.toLower = toLower;
    if (toUpper > scale.asymptoticStart) this.setChangeInClosedForm();
    else if (toLower < MAX_QUADRATURE_LENGTH && toLower * scale.highRate < 1) this.setChangeByQuadrature();
    else this.setChangeByDifference();
    return this;
  }

  computeLowRateExit(): ExitSummary {
    const { start, end, change } = this;
    const lower = Math.min(start.value / end.value, 1);
    const upper = Math.min(change.value / end.value, 1);
    const isNearLower = this.toLower < this.toUpper;
    const total = end.lowIntegral;
    const meanTime = isNearLower ? change.lowIntegral - upper * total : lower * total - start.lowIntegral;
    return { lower, upper, meanTime };
  }

  computeHighRateExit(): ExitSummary {
    const { start, end, change } = this;
    const { logRatio } = this.scale;
    const likelihoodRatio = Math.exp(-logRatio * this.toLower);
    const lower = likelihoodRatio * Math.min(start.value / end.value, 1);
    const upper = (likelihoodRatio * change.value) / end.value - Math.expm1(-logRatio * this.toLower);
    // Of four equivalent formulas, use the one with the least cancellation.
    const isNearLower = this.toLower < this.toUpper;
    let meanTime: number;
    if (logRatio * this.width >= 1) {
      const total = end.passageTime;
      meanTime = (isNearLower ? upper * total - change.passageTime : start.passageTime - lower * total) / logRatio;
    } else {
      const total = end.highIntegral;
      meanTime = isNearLower ? change.highIntegral - upper * total : lower * total - start.highIntegral;
    }
    return { lower, upper: Math.min(upper, 1), meanTime };
  }

  private setChangeByDifference(): void {
    const { start, end, change } = this;
    change.value = end.value < start.deficit ? end.value - start.value : start.deficit - end.deficit;
    change.lowIntegral = end.lowIntegral - start.lowIntegral;
    change.highIntegral = end.highIntegral - start.highIntegral;
    change.passageTime = end.passageTime - start.passageTime;
  }

  private setChangeInClosedForm(): void {
    const { start, change, toLower } = this;
    const { logRatio, deficitLimit } = this.scale;
    const exponent = logRatio * toLower;
    change.value = -start.deficit * Math.expm1(-exponent);
    change.lowIntegral = start.value * toLower + (start.deficit * expm1MinusX(-exponent)) / logRatio;
    change.highIntegral =
      (deficitLimit * ((start.value / start.deficit) * Math.expm1(exponent) + expm1MinusX(exponent))) / logRatio;
    change.passageTime = deficitLimit * exponent;
  }

  /** The derivatives have kinks at integer distances, so the interval is split there. */
  private setChangeByQuadrature(): void {
    const { change, toUpper, toLower } = this;
    change.value = change.lowIntegral = change.highIntegral = change.passageTime = 0;
    const kink = Math.floor(toUpper) + 1;
    const toKink = Math.min(toLower, kink - toUpper);
    this.addIntegral(toUpper, toKink);
    if (toKink < toLower) this.addIntegral(kink, toLower - toKink);
  }

  private addIntegral(from: number, length: number): void {
    const { scale, change } = this;
    const { nodes, weights } = getGaussLegendreRule(GAUSS_ORDER);
    for (let index = 0; index < GAUSS_ORDER; index++) {
      const distance = from + (length * (1 + nodes[index])) / 2;
      const weight = (length * weights[index]) / 2;
      scale.evaluate(distance, scratch);
      change.value += weight * scratch.slope;
      change.lowIntegral += weight * scratch.value;
      change.highIntegral += weight * scratch.value * Math.exp(scale.logRatio * distance);
      change.passageTime += weight * scratch.passageSlope;
    }
  }
}
