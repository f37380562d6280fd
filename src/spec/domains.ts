import type { Fix } from './diagnostic';
import { formatLiteral } from './format';
import { createWriteFix, type ScalarNode } from './yaml/tree';

/** The values that a numeric key accepts. */
export interface NumberDomain {
  contains(value: number): boolean;
  /** Accepts only integers, up to floating-point error: `0.07*100` is 7. */
  isInteger?: true;
  /** Follows "must be" in error messages. */
  description: string;
  suggestFixes?(value: number, scalar: ScalarNode): Fix[];
}

export const ANY_NUMBER: NumberDomain = { contains: () => true, description: 'a number' };
export const POSITIVE: NumberDomain = { contains: (value) => value > 0, description: 'above 0' };
export const INVERTIBLE: NumberDomain = { ...POSITIVE, contains: (value) => value > 0 && 1 / value < Infinity };
export const NON_NEGATIVE: NumberDomain = { contains: (value) => value >= 0, description: 'at least 0' };
export const UNIT_INTERVAL: NumberDomain = { contains: (x) => x >= 0 && x <= 1, description: 'from 0 to 1' };
export const PROPORTION: NumberDomain = { ...UNIT_INTERVAL, suggestFixes: suggestPercentFixes };

export const PROBABILITY: NumberDomain = {
  contains: (value) => value > 0 && value < 1,
  description: 'a probability, above 0 and below 1',
  suggestFixes: suggestPercentFixes,
};

/** Below 0.5, a one-sided bound would lie on the wrong side of the estimate: 5% is an error for 95%. */
export const CONFIDENCE: NumberDomain = {
  contains: (value) => value >= 0.5 && value < 1,
  description: 'at least 50% and below 100%',
  suggestFixes: (value, scalar) => (value >= 50 ? suggestPercentFixes(value, scalar) : []),
};

export function createIntegerDomain(min: number, description: string): NumberDomain {
  return { contains: (value) => value >= min, isInteger: true, description };
}

/** Suggests `5%` and `0.05` for the literal `5`. */
function suggestPercentFixes(value: number, scalar: ScalarNode): Fix[] {
  if (!(value >= 1 && value < 100) || !/^[\d.]+$/.test(scalar.text)) return [];
  return [createWriteFix(scalar, `${formatLiteral(value)}%`), createWriteFix(scalar, formatLiteral(value / 100))];
}
