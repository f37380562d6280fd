import { evaluateDerivative } from '../../../numerics/enclosure';
import { evaluateWithError, type PointEvaluation, type ValueWithError } from '../../../numerics/error-bounds';
import { midpoint } from '../../../numerics/interval';
import { findRootBrent } from '../../../numerics/roots';
import { snapToDecimal } from '../../../numerics/round-numbers';
import type { Sign } from './admissible-set';
import type { InformationCost } from './information-cost';

/**
 * Tie-breaking rank of each kind of candidate. Doubles cannot tell 1 + 1/u² from 1 at large u, so a `limit` outranks a
 * sampled `probe`, and a `minimum` (a level, an end, a kink or a turning point) outranks a limit.
 */
const TIE_RANKS = { probe: 0, limit: 1, minimum: 2 };

export interface InfimumCandidate extends ValueWithError {
  kind: keyof typeof TIE_RANKS;
  u: number;
  /** For a limit: u is approached from above (1) or below (−1). */
  side: Sign;
}

/** A probe whose rounding error exceeds this fraction of its terms is ignored, e.g. the sine of a huge number. */
const MAX_RELATIVE_ERROR = 1e-3;

/** The best candidate that the branch-and-bound search has found. */
export class Incumbent {
  best: InfimumCandidate = { kind: 'probe', u: NaN, side: 1, value: Infinity, error: 0 };

  constructor(
    private readonly objective: InformationCost,
    private readonly rangeEnds: readonly number[],
  ) {}

  update(candidate: InfimumCandidate): void {
    if (candidate.value < Infinity && isBetterCandidate(candidate, this.best)) this.best = candidate;
  }

  /** Evaluates `u`. Returns null if it is within rounding of a jump at a range end, whose far side is inadmissible. */
  visitInteriorPoint(u: number, kind: 'probe' | 'minimum'): PointEvaluation | null {
    const isRangeEnd = this.rangeEnds.some((end) => this.objective.isSameDiscontinuity(u, end));
    return isRangeEnd ? null : this.visitPoint(u, kind, [1, -1]);
  }

  /** Evaluates an admissible `u` and, if the cost jumps there, its one-sided limits from `sides`. */
  visitPoint(u: number, kind: 'probe' | 'minimum', sides: readonly Sign[] = []): PointEvaluation {
    const sample = this.objective.evaluatePoint(u);
    const { value, error, isAtJump, isAtKink } = sample;
    if (error <= MAX_RELATIVE_ERROR * (Math.abs(value) + this.objective.timeCost / u ** 2) || kind === 'minimum') {
      const finiteError = Number.isFinite(value + error) ? error : 0;
      this.update({ kind: isAtJump || isAtKink ? 'minimum' : kind, u, side: 1, value, error: finiteError });
    }
    if (isAtJump) for (const side of sides) this.visitLimit(u, side);
    return sample;
  }

  /** Evaluates the one-sided limit at `point`, if it exists. */
  visitLimit(point: number, side: Sign): void {
    const limit = this.objective.getLimit(point, side);
    if (!limit.isTight) return;
    const value = midpoint(limit);
    const error = Number.isFinite(value) ? limit.upper - limit.lower + 8 * Number.EPSILON * Math.abs(value) : 0;
    this.update({ kind: 'limit', u: point, side, value, error });
  }

  /** Searches for a zero of the slope between the probe `from` and whichever of `a` and `b` lies downhill. */
  findTurningPoint(from: number, a: number, b: number): void {
    const getSlope = (u: number): number => evaluateDerivative(this.objective, u);
    const fromSlope = getSlope(from);
    const to = fromSlope > 0 ? Math.min(a, b) : Math.max(a, b);
    const toSlope = getSlope(to);
    if (!(fromSlope * toSlope <= 0)) return;
    const u = snapToDecimal(findRootBrent((x) => getSlope(x) || 0, from, to, 0, fromSlope, toSlope));
    const { value, error } = evaluateWithError(this.objective, u);
    // Where the objective is flat to within rounding, the slope changes sign at random.
    const isStrictMinimum = [a, b].every((end) => this.objective.evaluate(end) > value + 4 * error);
    this.visitInteriorPoint(u, isStrictMinimum ? 'minimum' : 'probe');
  }
}

function isBetterCandidate(challenger: InfimumCandidate, incumbent: InfimumCandidate): boolean {
  const error = challenger.error + incumbent.error;
  const isTied = challenger.value === incumbent.value || Math.abs(challenger.value - incumbent.value) <= error;
  if (!isTied) return challenger.value < incumbent.value;
  if (challenger.kind !== incumbent.kind) return TIE_RANKS[challenger.kind] > TIE_RANKS[incumbent.kind];
  if (isPositive(challenger) !== isPositive(incumbent)) return isPositive(challenger);
  const margin = challenger.kind === 'probe' ? 0 : Number.EPSILON * Math.abs(incumbent.value);
  return challenger.value < incumbent.value - margin;
}

function isPositive({ u, side }: InfimumCandidate): boolean {
  return (u || side) > 0;
}
