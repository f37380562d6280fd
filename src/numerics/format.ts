import { roundToSignificantDigits } from './round-numbers';

/** Formats `value` to `digits` significant digits without trailing zeros. Below 1e7, keeps every integer digit. */
export function formatNumber(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '−∞';
  const size = Math.abs(value);
  const rounded = size >= 10 ** digits && size < 1e7 ? Math.round(size) : roundToSignificantDigits(size, digits);
  const text = rounded !== 0 && (rounded < 1e-4 || rounded >= 1e7) ? rounded.toExponential() : String(rounded);
  return (value < 0 ? '−' : '') + text.replace('e+', 'e');
}

export function formatPercent(probability: number, digits = 3): string {
  return probability > 0 && probability < 1e-6
    ? formatNumber(probability, digits)
    : `${formatNumber(100 * probability, digits)}%`;
}

/** Formats `probability` as a decimal, with enough digits that a value close to 1 is not rounded to 1. */
export function formatProbability(probability: number): string {
  return formatNumber(probability, Math.min(Math.max(4, 2 - Math.floor(Math.log10(1 - probability))), 16));
}

/** Returns, for example, "10,000". */
export function groupThousands(integer: number | string): string {
  return Number(integer).toLocaleString('en-US');
}

/** Returns, for example, "a, b and c". The first use of `Intl` takes about 15 ms, so avoid it at start-up. */
export function formatList(items: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  return new Intl.ListFormat('en-GB', { type: conjunction === 'and' ? 'conjunction' : 'disjunction' }).format(items);
}
