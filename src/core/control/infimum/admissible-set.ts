import type { Control, RealInterval } from '../../optimize/problem';

export type Sign = 1 | -1;

/** The part of an admissible range where u has one sign. The ends are values of |u|. */
export interface SignedRange extends RealInterval {
  sign: Sign;
}

export function isAdmissible({ ranges, levels }: Control, u: number): boolean {
  const containsU = ({ lower, upper, includesLower, includesUpper }: RealInterval): boolean =>
    (u > lower || (u === lower && includesLower)) && (u < upper || (u === upper && includesUpper));
  return levels.includes(u) || ranges.some(containsU);
}

/** Splits the admissible ranges at 0, which is excluded. The positive ranges come first. */
export function splitRangesBySign({ ranges }: Control): SignedRange[] {
  const mirrored = ranges.map((range) => ({
    lower: -range.upper,
    upper: -range.lower,
    includesLower: range.includesUpper,
    includesUpper: range.includesLower,
  }));
  return [...getPositiveParts(ranges, 1), ...getPositiveParts(mirrored, -1)];
}

function getPositiveParts(ranges: readonly RealInterval[], sign: Sign): SignedRange[] {
  return ranges
    .filter(({ upper }) => upper > 0)
    .map((range) => ({ ...range, sign, ...(range.lower <= 0 && { lower: 0, includesLower: false }) }));
}
