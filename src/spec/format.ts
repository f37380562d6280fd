import { roundToSignificantDigits } from '../numerics/round-numbers';

const MAX_EXCERPT_LENGTH = 40;

/** Collapses whitespace and truncates user input, for use in a message. */
export function truncateText(text: string): string {
  const line = text.slice(0, 2 * MAX_EXCERPT_LENGTH).replace(/\s+/g, ' ');
  return line.length > MAX_EXCERPT_LENGTH ? `${line.slice(0, MAX_EXCERPT_LENGTH - 1)}…` : line;
}

export function quoteText(text: string): string {
  return `"${truncateText(text)}"`;
}

/** Formats `value` for a quick fix, to 15 significant digits to hide floating-point error. */
export function formatLiteral(value: number): string {
  return String(roundToSignificantDigits(value, 15));
}
