import { POINT_TOLERANCE } from '../../../numerics/error-bounds';
import { countOperations } from '../../../numerics/float-arithmetic';
import { magnitude } from '../../../numerics/interval';
import { pickRoundNumber, roundToSignificantDigits } from '../../../numerics/round-numbers';
import { compareGrowth, ORDER_ONE } from '../../../numerics/series';
import type { Control } from '../../optimize/problem';
import { isAdmissible, type Sign, type SignedRange, splitRangesBySign } from './admissible-set';
import { Incumbent, type InfimumCandidate } from './incumbent';
import { type InformationCost, isExpansionAbove } from './information-cost';
import { createSearchBox, isTailBox, type SearchBox, tightenBound } from './search-box';

/** Relative optimality gap at which the search stops. */
const TOLERANCE = 1e-11;

/** Work limit, in boxes times operations of the formula. */
const MAX_WORK = 300_000;
const MAX_BOXES = 6000;

/** Boxes that can only tie with the incumbent may show that it is attained. Maximum splits of these per incumbent. */
const MAX_TIES = 250;

/** Boxes with |u| above this, or below its reciprocal, are bounded but not split. */
const MAX_ABS_U = 1e100;

export interface Infimum extends InfimumCandidate {
  /** Lower bound on the objective over the admissible set. */
  bound: number;
  isProved: boolean;
}

/** Returns the infimum of `objective` over the admissible u ≠ 0, by branch and bound. */
export function findInfimum(objective: InformationCost, control: Control): Infimum {
  return new BranchAndBound(objective, control).run();
}

class BranchAndBound {
  private readonly incumbent: Incumbent;
  /** Sorted by descending `getPriority`, and popped from the end. */
  private readonly boxes: SearchBox[] = [];
  /** Processed after the finite boxes, so that the search moves outward from |u| = 1. */
  private readonly tailBoxes: SearchBox[] = [];
  private bound = Infinity;
  private isProved = true;
  private ties = { count: 0, threshold: Infinity };

  constructor(
    private readonly objective: InformationCost,
    private readonly control: Control,
  ) {
    const endpoints = control.ranges.flatMap(({ lower, upper }) => [lower, upper]);
    this.incumbent = new Incumbent(objective, endpoints);
  }

  run(): Infimum {
    const signedRanges = splitRangesBySign(this.control);
    for (const level of this.control.levels) if (level !== 0) this.incumbent.visitPoint(level, 'minimum');
    for (const range of signedRanges) this.visitEnds(range);
    for (const { sign, lower, upper } of signedRanges) this.addBox(sign, lower, upper);
    if (this.boxes.length + this.tailBoxes.length > 0) this.processBoxes();
    this.refineIncumbent(signedRanges);
    const { best } = this.incumbent;
    return { ...best, bound: Math.min(this.bound, best.value - best.error), isProved: this.isProved };
  }

  private visitEnds({ sign, lower, upper, includesLower, includesUpper }: SignedRange): void {
    const visitEnd = (absU: number, isIncluded: boolean, inwardSign: Sign): void => {
      if (isIncluded) this.incumbent.visitPoint(sign * absU, 'minimum', lower < upper ? [inwardSign] : []);
      else if (lower < upper) this.incumbent.visitLimit(sign * absU + 0, inwardSign);
    };
    visitEnd(upper, includesUpper, sign > 0 ? -1 : 1);
    visitEnd(lower, includesLower, sign);
  }

  private processBoxes(): void {
    let remainingSplits = Math.min(MAX_BOXES, MAX_WORK / countOperations(this.objective)) / 2;
    for (let box = this.popBox(); box; box = this.popBox()) {
      if (isTailBox(box)) this.preferLimit(box.sign, box.lower === 0 ? 0 : Infinity);
      if (this.tryPrune(box)) continue;
      const absU = chooseSplitPoint(box);
      if (remainingSplits-- > 0 && absU <= MAX_ABS_U && absU >= 1 / MAX_ABS_U) this.splitBox(box, absU);
      else this.abandonBox(box);
    }
  }

  private popBox(): SearchBox | undefined {
    return this.boxes.pop() ?? this.tailBoxes.shift();
  }

  private splitBox({ sign, lower, upper, mayBeNonsmooth }: SearchBox, absU: number): void {
    const u = sign * absU;
    const sample = this.incumbent.visitInteriorPoint(u, 'probe');
    const { best } = this.incumbent;
    const isCompetitive = sample && sample.value - sample.error <= best.value + best.error;
    if (isCompetitive && (!mayBeNonsmooth || best.kind === 'limit')) {
      const from = Math.max(lower * (1 + POINT_TOLERANCE), absU / 4);
      const to = Math.min(upper * (1 - POINT_TOLERANCE), absU * 4);
      this.incumbent.findTurningPoint(u, sign * from, sign * to);
    }
    this.addBox(sign, lower, absU);
    this.addBox(sign, absU, upper);
  }

  private addBox(sign: Sign, lower: number, upper: number): void {
    const box = createSearchBox(this.objective, sign, lower, upper);
    if (!box || this.objective.isSameDiscontinuity(sign * lower, sign * upper)) return;
    const { series, isExact } = box.expansion;
    const isConstant = isExact && series.every((term) => compareGrowth(term, ORDER_ONE) === 0);
    for (const absU of isConstant ? [chooseSplitPoint(box)] : box.turningPoints)
      this.incumbent.visitInteriorPoint(sign * absU, 'minimum');
    if (box.isSolved && box.turningPoints.length > 0) return;
    if (!box.mayBeUndefined && (box.bound > this.upperCutoff || (isExact && box.bound >= this.lowerCutoff))) {
      this.bound = Math.min(this.bound, box.bound);
      return;
    }
    tightenBound(this.objective, box);
    if (isTailBox(box)) this.tailBoxes.push(box);
    else this.boxes.splice(this.boxes.findLastIndex((other) => getPriority(other) >= getPriority(box)) + 1, 0, box);
  }

  /** Prunes `box` if it can give no further information, and returns whether it did. */
  private tryPrune(box: SearchBox): boolean {
    if (box.mayBeUndefined || box.bound < this.lowerCutoff || this.shouldExploreTie(box)) return false;
    this.bound = Math.min(this.bound, box.bound);
    return true;
  }

  /** A tie is explored if it may attain a limit, or locate a jump or a kink exactly. */
  private shouldExploreTie(box: SearchBox): boolean {
    const { kind, value } = this.incumbent.best;
    if (box.bound > this.upperCutoff || kind === 'minimum' || value === -Infinity || box.expansion.isExact)
      return false;
    if (kind === 'limit' ? isExpansionAbove(box.expansion, value) : !box.mayBeNonsmooth) return false;
    if (this.upperCutoff < this.ties.threshold) this.ties = { count: 0, threshold: this.lowerCutoff };
    return this.ties.count++ < MAX_TIES;
  }

  private abandonBox(box: SearchBox): void {
    this.bound = Math.min(this.bound, box.bound);
    this.isProved &&= box.bound >= this.lowerCutoff && !box.mayBeUndefined;
  }

  /**
   * Replaces the incumbent by the lim inf at 0 or infinity if it is within tolerance of that but strictly above. This
   * confirms the limit of an oscillating objective, and stops a distant point from tying with a limit by rounding
   * alone.
   */
  private preferLimit(sign: Sign, absU: number): void {
    const { best } = this.incumbent;
    if (best.kind === 'limit') return;
    const [point, side]: [number, Sign] = absU === 0 ? [0, sign] : [sign * absU, sign > 0 ? -1 : 1];
    const limit = this.objective.getLimit(point, side);
    const scale = magnitude(limit) < Infinity ? magnitude(limit) : limit.lower === 0 ? this.objective.timeCost : 0;
    const isAtLimit = Math.abs(best.value - limit.lower) <= 2 * TOLERANCE * scale;
    if (isAtLimit && this.objective.isAboveLevel(best.u, limit.lower)) {
      this.incumbent.best = { kind: 'limit', u: point, side, value: limit.lower, error: 0 };
    }
  }

  private refineIncumbent(signedRanges: readonly SignedRange[]): void {
    const { incumbent, objective } = this;
    const start = incumbent.best.u;
    if (incumbent.best.kind === 'limit' || Number.isNaN(start)) return;
    const absU = Math.abs(start);
    const range = signedRanges.find(({ sign, lower, upper }) => sign * start > lower && sign * start < upper);
    // A probe within the tolerance of a smooth minimum may still be far from it in u.
    for (let fraction = 1e-7; range && fraction < 0.5 && incumbent.best.kind === 'probe'; fraction *= 10) {
      const radius = 0.99 * Math.min(fraction * absU, absU - range.lower, range.upper - absU);
      incumbent.findTurningPoint(start, start - radius, start + radius);
    }
    const { kind, u, value } = incumbent.best;
    if (u < 0 && isAdmissible(this.control, -u)) incumbent.visitPoint(-u, kind);
    if (objective.timeCost / u ** 2 > TOLERANCE * Math.abs(value)) return;
    for (const { sign, upper } of signedRanges) if (upper === Infinity) this.preferLimit(sign, upper);
  }

  /** A box whose bound is at least this cannot improve on the incumbent by more than `tolerance`. */
  private get lowerCutoff(): number {
    return this.incumbent.best.value - this.tolerance;
  }

  /** A box whose bound exceeds this cannot tie with the incumbent. */
  private get upperCutoff(): number {
    return this.incumbent.best.value + this.tolerance;
  }

  private get tolerance(): number {
    const { value, error, u } = this.incumbent.best;
    if (!Number.isFinite(value)) return 0;
    const maxError = 1e-3 * (Math.abs(value) + this.objective.timeCost / u ** 2);
    return TOLERANCE * Math.abs(value) + Math.min(4 * error, maxError);
  }
}

/** The lowest value is processed first, so a box in which the cost may be undefined precedes all others. */
function getPriority({ bound, mayBeUndefined }: SearchBox): number {
  return mayBeUndefined ? -Infinity : bound;
}

/** Returns a round |u|, since jumps and kinks mostly lie on one. Tail boxes are split at growing powers of ten. */
function chooseSplitPoint({ lower, upper }: SearchBox): number {
  const getNextPowerOfTen = (absU: number): number => (absU < 1 ? 1 : 10 ** Math.floor(1.3 * Math.log10(absU) + 1.01));
  if (upper === Infinity) return getNextPowerOfTen(lower);
  return lower === 0 ? roundToSignificantDigits(1 / getNextPowerOfTen(1 / upper), 1) : pickRoundNumber(lower, upper);
}
