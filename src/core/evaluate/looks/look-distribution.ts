import { findPartitionPoint } from '../../../numerics/binary-search';
import { HYPOTHESES, type Hypothesis, type PerHypothesis } from '../../model/model';
import type { Atom, OperatingCharacteristics, StoppingTimeDistribution } from '../../plan/characteristics';
import { type Looks, roundLookTime } from '../../plan/schedule';

/** The probability of stopping on each side at one look, and an upper bound on that of continuing. */
export interface ExitProbabilities extends PerHypothesis {
  continuing: number;
}

/** Whether the probability of continuing is too small to change the probability of either side. */
export function isNegligible(continuing: number, stopped: PerHypothesis): boolean {
  return !(continuing > 1e-11 * Math.min(stopped.h0, stopped.h1) + 1e-45);
}

/** The distribution of a stopping time that falls on looks. Looks are computed on demand. */
export class LookDistribution implements StoppingTimeDistribution {
  readonly approximate = false;
  /** Indexed by look. */
  private readonly exitProbabilities: PerHypothesis<number[]> = { h0: [], h1: [] };
  /** Index i is the sum over the first i looks. Searches do not need these, so they are summed on demand. */
  private readonly cumulative: PerHypothesis<number[]> = { h0: [0], h1: [0] };
  private readonly stopped: PerHypothesis = { h0: 0, h1: 0 };
  private timeSum = 0;
  private isComplete = false;

  constructor(
    private readonly looks: Looks,
    private readonly getExits: (look: number) => ExitProbabilities,
  ) {}

  computeCharacteristics(): OperatingCharacteristics {
    this.extendTo(Infinity);
    const { h0, h1 } = this.stopped;
    return { probability: { h0: h0 / (h0 + h1), h1: h1 / (h0 + h1) }, meanTime: this.timeSum / (h0 + h1) };
  }

  cdf(time: number, side?: Hypothesis): number {
    return Math.min(this.getCumulative(this.extendTo(this.looks.countUpTo(time)), side), 1);
  }

  density(): number {
    return 0;
  }

  atoms(until: number): Atom[] {
    const atoms: Atom[] = [];
    for (let look = 0, lookCount = this.extendTo(this.looks.countUpTo(until)); look < lookCount; look++) {
      for (const side of HYPOTHESES) {
        const probability = this.exitProbabilities[side][look];
        if (probability > 0) atoms.push({ time: roundLookTime(this.looks.getTime(look)), probability, side });
      }
    }
    return atoms;
  }

  quantile(level: number, side?: Hypothesis): number {
    const computed = this.exitProbabilities.h0;
    const { stopped } = this;
    while (!this.isComplete && (side ? stopped[side] : stopped.h0 + stopped.h1) < level)
      this.extendTo(computed.length + 1);
    // Rounding may leave the total probability just below `level`.
    const targetLevel = Math.min(level, this.getCumulative(computed.length, side));
    const index = findPartitionPoint(computed, (_, look) => this.getCumulative(look + 1, side) < targetLevel);
    return roundLookTime(this.looks.getTime(index));
  }

  laplace(rate: number, side?: Hypothesis): number {
    this.extendTo(Infinity);
    let sum = 0;
    for (const name of side ? [side] : HYPOTHESES) {
      for (const [look, mass] of this.exitProbabilities[name].entries())
        sum += mass * Math.exp(-rate * this.looks.getTime(look));
    }
    return Math.min(sum, 1);
  }

  private getCumulative(lookCount: number, side?: Hypothesis): number {
    for (const name of HYPOTHESES) {
      const [cumulative, probabilities] = [this.cumulative[name], this.exitProbabilities[name]];
      for (let look = cumulative.length - 1; look < lookCount; look++)
        cumulative.push(cumulative[look] + probabilities[look]);
    }
    return side ? this.cumulative[side][lookCount] : this.cumulative.h0[lookCount] + this.cumulative.h1[lookCount];
  }

  /** Computes up to `lookCount` looks, and returns how many of them have non-negligible probability. */
  private extendTo(lookCount: number): number {
    const { exitProbabilities: probabilities, stopped } = this;
    const computed = probabilities.h0;
    while (!this.isComplete && computed.length < lookCount) {
      const exits = this.getExits(computed.length);
      this.timeSum += this.looks.getTime(computed.length) * (exits.h0 + exits.h1);
      computed.push(exits.h0);
      probabilities.h1.push(exits.h1);
      stopped.h0 += exits.h0;
      stopped.h1 += exits.h1;
      this.isComplete = isNegligible(exits.continuing, stopped);
    }
    return Math.min(lookCount, computed.length);
  }
}
