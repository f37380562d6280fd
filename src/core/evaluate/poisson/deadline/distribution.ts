import { findPartitionPoint } from '../../../../numerics/binary-search';
import { memoize } from '../../../../numerics/memoize';
import { findRootBrent } from '../../../../numerics/roots';
import { CountDistribution } from '../../../model/count-distribution';
import { computeLogRatio } from '../../../model/count-model';
import { getMidpointTheta, type Hypothesis, type Model } from '../../../model/model';
import type { CountBoundary } from '../../../plan/boundary';
import type {
  Atom,
  OperatingCharacteristics,
  PlanEvaluator,
  StoppingTimeDistribution,
} from '../../../plan/characteristics';
import { CountForwardPass, type UpperExitInterval } from './forward-pass';
import { getKernelSize, MAX_KERNEL_SIZE, PoissonKernel } from './kernel';

/** One forward pass serves the rates whose logarithm is within this many jumps of the midpoint rate's. */
const MAX_SHARED_TILT = 0.7;
/** Above this jump, or this variance of the log odds, a pass at one rate truncates paths that matter at another. */
const SHARING_LIMITS = { jump: 1.2, variance: 200 };

/** Scratch buffers, filled before every use and shared by all distributions. */
const kernel = new PoissonKernel();
const masses = new Float64Array(MAX_KERNEL_SIZE);

/** Evaluates `boundary` for a model whose H1 is the higher rate. Rates near the hypotheses share one forward pass. */
export function evaluateCountBoundary(model: Model, boundary: CountBoundary): PlanEvaluator {
  const [midpoint, jump] = [getMidpointTheta(model), model.llr.perUnit];
  const [lower, upper] = [-1, 1].map((sign) => model.applyTilt(midpoint, sign * MAX_SHARED_TILT * jump));
  const canShare = jump < SHARING_LIMITS.jump && jump * jump * midpoint * boundary.deadline < SHARING_LIMITS.variance;
  const getSharedPass = memoize(() => new CountForwardPass(boundary, midpoint, { lower, upper }));
  const cache = new Map<number, CountBoundaryDistribution>();
  const getDistribution = (rate: number): CountBoundaryDistribution => {
    const pass = canShare && lower <= rate && rate <= upper ? getSharedPass() : undefined;
    const distribution = cache.get(rate) ?? new CountBoundaryDistribution(boundary, rate, pass);
    if (rate === model.hypotheses.h0 || rate === model.hypotheses.h1) cache.set(rate, distribution);
    return distribution;
  };
  return { getDistribution, computeCharacteristics: (rate) => getDistribution(rate).characteristics };
}

/**
 * The exact stopping-time distribution of a count boundary whose upper side decides H1: an atom at each count's lower
 * stopping time, and a density for the events that stop on the upper side.
 */
export class CountBoundaryDistribution implements StoppingTimeDistribution {
  readonly approximate = false;
  readonly characteristics: OperatingCharacteristics;
  private readonly allAtoms: Atom[] = [];
  private readonly intervals: readonly UpperExitInterval[];
  /** Entry i is the probability that an event has stopped the test before interval i. */
  private readonly upperCumulative = [0];
  /** Entry i is the total probability of the first i atoms on the lower side. */
  private readonly lowerCumulative = [0];
  private readonly tilt: number;

  constructor(
    private readonly boundary: CountBoundary,
    private readonly rate: number,
    private readonly pass = new CountForwardPass(boundary, rate),
  ) {
    this.tilt = computeLogRatio(rate, pass.rate);
    let [lower, upper, events, lowerTime] = [0, boundary.upperTimes.length === 0 ? 1 : 0, 0, 0];
    for (const { time, count, mass } of pass.lowerExits) {
      const probability = mass * this.getLikelihoodRatio(count, time);
      if (this.allAtoms.at(-1)?.time === time) this.allAtoms[this.allAtoms.length - 1].probability += probability;
      else this.allAtoms.push({ time, probability, side: 'h0' });
      this.lowerCumulative[this.allAtoms.length] = lower += probability;
      events += count * probability;
      lowerTime += time * probability;
    }
    for (const interval of pass.intervals) {
      const probability = this.getUpperExit(interval, interval.to - interval.from);
      this.upperCumulative.push((upper += probability));
      events += (interval.top + 1) * probability;
    }
    this.intervals = boundary.defersUpperStop ? [] : pass.intervals;
    if (boundary.defersUpperStop && upper > 0)
      this.allAtoms.push({ time: boundary.deadline, probability: upper, side: 'h1' });
    const [firstLowerTime] = boundary.lowerTimes;
    // By Wald's identity, the mean count at the stop is the rate times the mean time.
    const waldMeanTime = rate * firstLowerTime < 1e-17 ? firstLowerTime : events / rate;
    const meanTime = boundary.defersUpperStop ? lowerTime + upper * boundary.deadline : waldMeanTime;
    const probability = { h0: Math.min(lower, 1), h1: Math.min(upper, 1) };
    this.characteristics = { probability, meanTime: Math.min(meanTime, boundary.deadline) };
  }

  cdf(time: number, side?: Hypothesis): number {
    const atomCount = findPartitionPoint(this.allAtoms, (atom) => atom.time <= time);
    const lower = this.lowerCumulative[Math.min(atomCount, this.lowerCumulative.length - 1)];
    const upper =
      atomCount < this.lowerCumulative.length ? this.getUpperCdf(time) : this.characteristics.probability.h1;
    return Math.min((side === 'h1' ? 0 : lower) + (side === 'h0' ? 0 : upper), 1);
  }

  density(time: number, side?: Hypothesis): number {
    const interval = this.intervals[findPartitionPoint(this.intervals, ({ from }) => from <= time) - 1];
    if (!interval || time > interval.to || side === 'h0') return 0;
    const filled = this.fillKernel(interval, time - interval.from);
    return this.rate * filled.computeDotProduct(this.getTopMasses(interval), 0, interval.size);
  }

  atoms(until: number): Atom[] {
    return this.allAtoms.filter(({ time, probability }) => time <= until && probability > 0);
  }

  quantile(level: number, side?: Hypothesis): number {
    const { allAtoms, intervals } = this;
    if (level >= 1 && this.rate > 0 && !side) return getMaxStoppingTime(this.boundary);
    // Rounding may leave the total probability just below `level`.
    const targetLevel = Math.min(level, this.cdf(Infinity, side));
    if (!(targetLevel > 0)) return 0;
    const getExcess = (time: number): number => this.cdf(time, side) - targetLevel;
    const atom = allAtoms[findPartitionPoint(allAtoms, ({ time }) => getExcess(time) < 0)];
    if (atom && getExcess(atom.time * (1 - Number.EPSILON)) < 0) return atom.time;
    const interval = intervals[findPartitionPoint(intervals, ({ to }) => getExcess(to) < 0)];
    return getExcess(interval.from) < 0 ? findRootBrent(getExcess, interval.from, interval.to) : interval.from;
  }

  laplace(discount: number, side?: Hypothesis): number {
    let sum = 0;
    for (const atom of this.allAtoms) {
      if (atom.side === (side ?? atom.side)) sum += atom.probability * Math.exp(-discount * atom.time);
    }
    // Discounting is equivalent to killing the path at the first event of a second Poisson process.
    const [survival, combined] = [this.rate / (this.rate + discount), new CountDistribution()];
    for (const interval of side === 'h0' || this.rate === 0 ? [] : this.intervals) {
      combined.setPoisson((this.rate + discount) * (interval.to - interval.from), interval.size);
      const topMasses = this.getTopMasses(interval);
      for (let depth = 0, weight = Math.exp(-discount * interval.from); depth < interval.size; depth++) {
        sum += topMasses[depth] * (weight *= survival) * combined.getProbabilityAtLeast(depth + 1);
      }
    }
    return Math.min(sum, 1);
  }

  private getUpperCdf(time: number): number {
    const index = findPartitionPoint(this.intervals, ({ from }) => from < time) - 1;
    if (index < 0) return 0;
    const interval = this.intervals[index];
    return this.upperCumulative[index] + this.getUpperExit(interval, Math.min(time, interval.to) - interval.from);
  }

  /** Returns the probability of exceeding `interval.top` within the first `span` of `interval`. */
  private getUpperExit(interval: UpperExitInterval, span: number): number {
    return this.fillKernel(interval, span).weightByTails(this.getTopMasses(interval), interval.size);
  }

  private fillKernel({ size }: UpperExitInterval, span: number): PoissonKernel {
    const mean = this.rate * span;
    return kernel.fill(mean, Math.max(getKernelSize(mean, Infinity), size + 8));
  }

  /** Returns the probabilities of the counts from `top` down, at the interval's start, in a shared buffer. */
  private getTopMasses({ from, top, offset, size }: UpperExitInterval): Float64Array {
    const { topMasses, rate } = this.pass;
    const step = this.tilt === 0 ? 1 : rate / this.rate;
    for (let depth = 0, ratio = this.getLikelihoodRatio(top, from); depth < size; depth++, ratio *= step) {
      masses[depth] = topMasses[offset + depth] * ratio;
    }
    return masses;
  }

  private getLikelihoodRatio(count: number, time: number): number {
    return this.tilt === 0 ? 1 : Math.exp(this.tilt * count - (this.rate - this.pass.rate) * time);
  }
}

/** Returns the deadline, or the first lower stopping time that comes before the next count may continue. */
function getMaxStoppingTime({ deadline, lowerTimes, upperTimes }: CountBoundary): number {
  return lowerTimes.find((time, count) => time <= upperTimes[count + 1]) ?? deadline;
}
