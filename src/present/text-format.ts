// Helpers for English text.
import { formatNumber, groupThousands } from '../numerics/format';

export const HYPOTHESIS_NAMES = { h0: 'H0', h1: 'H1' } as const;

export function capitalize(text: string): string {
  return text.replace(/^./u, (first) => first.toUpperCase());
}

export function withUnit(label: string, unit: string | null): string {
  return unit ? `${label} (${unit})` : label;
}

/** Returns the singular of a regular English plural. Short symbols, such as ms, are unchanged. */
export function toSingular(unit: string): string {
  return unit.replace(/(?<=[a-z]{2}[^aeiou])ies$/i, 'y').replace(/(?<=ch|sh|ss|x)es$|(?<=[a-z]{2}[^isu\W])s$/i, '');
}

/** Formats `value` with thousands separators, for sentences. Tables omit them, so that cells paste as numbers. */
export function formatGrouped(value: number, digits?: number): string {
  return formatNumber(value, digits).replace(/(?<![.\d])\d{4,}/, groupThousands);
}

/** For example, "1 day" or "2,500 trials". */
export function formatAmount(value: number, unit: string, digits?: number): string {
  const text = formatGrouped(value, digits);
  return `${text} ${text === '1' ? toSingular(unit) : unit}`;
}
