import type { Hypothesis } from '../../../model/model';
import { getLowerCrossingTime, type LinearBoundary } from '../../../plan/boundary';
import type { Atom, StoppingTimeDistribution } from '../../../plan/characteristics';
import { invertCdf } from '../../quantile';
import { computeExit, type NormalizedRate } from '../normalized-rate';
import type { ExitSummary } from '../two-sided-exit';
import { ApproximateExitTimes } from './approximate-exits';
import { ExactExitTimes } from './exact-exits';
import type { ExitTimeDistribution } from './exit-times';

/** In jumps. The cost of the exact distribution grows as the cube of the width. */
const MAX_EXACT_WIDTH = 64;
/** Keeps the sums of rates finite. */
const MAX_DISCOUNT = 1e200;

/** The distribution of the time at which a count exits two parallel lines, in the user's units and hypotheses. */
export class PoissonLinearDistribution implements StoppingTimeDistribution {
  readonly approximate: boolean;
  private readonly exit: ExitSummary;
  private readonly exitTimes: ExitTimeDistribution;

  /** `lowerSide` is the hypothesis that the lower line decides. */
  constructor(
    private readonly lines: LinearBoundary,
    private readonly lowerSide: Hypothesis,
    normalized: NormalizedRate,
  ) {
    const start = { toUpper: lines.upper, toLower: -lines.lower };
    this.exit = computeExit(normalized, start);
    this.approximate = start.toUpper + start.toLower > MAX_EXACT_WIDTH && normalized.rate > 0;
    if (this.approximate) this.exitTimes = new ApproximateExitTimes(start, normalized, this.exit);
    else this.exitTimes = new ExactExitTimes(start, normalized);
  }

  cdf(time: number, side?: Hypothesis): number {
    if (!(time > 0)) return 0;
    const { exitTimes, exit } = this;
    const lower = this.includesLower(side) ? Math.min(exitTimes.lowerCdf(this.countAtoms(time)), exit.lower) : 0;
    const upper = this.includesUpper(side) ? Math.min(exitTimes.upperCdf(time * this.lines.slope), exit.upper) : 0;
    return Math.min(lower + upper, 1);
  }

  density(time: number, side?: Hypothesis): number {
    if (time < 0) return 0;
    const { slope } = this.lines;
    const lower = this.includesLower(side) ? this.exitTimes.lowerDensity(time * slope) : 0;
    const upper = this.includesUpper(side) ? this.exitTimes.upperDensity(time * slope) : 0;
    return slope * (lower + upper);
  }

  atoms(until: number): Atom[] {
    return this.exitTimes
      .listLowerAtoms(this.countAtoms(until))
      .map((probability, count) => ({
        time: getLowerCrossingTime(this.lines, count),
        probability,
        side: this.lowerSide,
      }))
      .filter(({ probability }) => probability > 0);
  }

  quantile(level: number, side?: Hypothesis): number {
    const { exit, lines } = this;
    const cdf = (time: number): number => this.cdf(time, side);
    const guess = exit.meanTime / lines.slope;
    return invertCdf(cdf, level, guess, this.includesLower(side) ? lines : null);
  }

  laplace(rate: number, side?: Hypothesis): number {
    const { exit } = this;
    const { lower, upper } = rate > 0 ? this.exitTimes.laplace(Math.min(rate / this.lines.slope, MAX_DISCOUNT)) : exit;
    const lowerPart = this.includesLower(side) ? Math.min(lower, exit.lower) : 0;
    const sum = lowerPart + (this.includesUpper(side) ? Math.min(upper, exit.upper) : 0);
    return Math.min(sum, 1);
  }

  private includesLower(side?: Hypothesis): boolean {
    return side === undefined || side === this.lowerSide;
  }

  private includesUpper(side?: Hypothesis): boolean {
    return side !== this.lowerSide;
  }

  /** Compares `time` with the atoms' rounded times, so that each atom is included at exactly its reported time. */
  private countAtoms(time: number): number {
    const { lines } = this;
    const nearest = Math.max(Math.round(lines.slope * time + lines.lower), 0);
    return getLowerCrossingTime(lines, nearest) <= time ? nearest + 1 : nearest;
  }
}
