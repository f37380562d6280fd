import type { LlrCoefficients } from '../../model/model';
import { WienerModel } from '../../model/wiener';

/**
 * A Wiener model whose X is the log likelihood ratio, since the raw signal has no boundary when its intensity varies.
 * Rates, and steps that give no intensity, use that of `signalModel`.
 */
export class LlrModel extends WienerModel {
  override readonly llr: LlrCoefficients = { perUnit: 1, slope: 0 };

  constructor(readonly signalModel: WienerModel) {
    super(signalModel.hypotheses, signalModel.noise, signalModel.intensity * Math.sign(signalModel.signalToNoise));
  }

  override getMeanRate(drift: number): number {
    return this.getLogOddsDrift(drift) * this.getVarianceRate();
  }

  override getVarianceRate(): number {
    return this.signalToNoise ** 2;
  }

  /** Returns the change in the log likelihood ratio for a signal `increment` over time `length` at `intensity`. */
  computeLlrIncrement(increment: number, length: number, intensity: number): number {
    const { perUnit, slope } = new WienerModel(this.hypotheses, this.noise, intensity).llr;
    return perUnit * (increment - slope * length);
  }
}
