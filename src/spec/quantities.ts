// Numbers with a suffix, such as `42 days`, `400k` or `2 per hour`. A fix is offered only if it preserves the amount.
import { FORMULA_CONSTANTS } from '../formula/functions';
import { getSecondsPerUnit } from '../numerics/time-units';
import { containsSpan, createFix, type Fix } from './diagnostic';
import type { KeyMetadata } from './schema-parts';
import type { SpecStructure } from './structure';
import { formatLiteral, quoteText } from './format';
import { createWriteFix, rewriteScalar, type ScalarNode } from './yaml/tree';

interface Quantity {
  /** Includes any magnitude factor: 400000 for `400k`. */
  amount: number;
  /** The text after the digits, verbatim. */
  suffix: string;
  unit: string | null;
  /** 1000 in `2 per 1000 hours`. Null if the unit is not a denominator. */
  perAmount: number | null;
}

/** Lower-case `m` is omitted as ambiguous: it also means minutes, months and milli. */
const MAGNITUDES: readonly [pattern: RegExp, factor: number][] = [
  [/^([kK]|[tT]housand)$/, 1e3],
  [/^(M|[mM]illion)$/, 1e6],
  [/^(bn|[bB]illion)$/, 1e9],
];

const NUMBER_WITH_SUFFIX =
  /^(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?!e[-+]?\d) *((?:\/ *)?[a-z]+(?:[ /]+[a-z\d]+){0,4})$/i;
const PER_UNIT = /^(?:[a-z]+ *)?(?:\/ *|\b(?:per|an?) +)(?:(\d+) *)?([a-z]+)$/i;

/** Returns null if `text` is not a number with a suffix, or if the suffix names a param or constant. */
export function parseQuantity(text: string, isKnownName: (name: string) => boolean): Quantity | null {
  const [, digits, suffix] = NUMBER_WITH_SUFFIX.exec(text) ?? [];
  const words = suffix?.match(/[a-z]\w*/gi);
  if (!words || /^0[xo]/i.test(text)) return null;
  if (words.some((word) => isKnownName(word) || FORMULA_CONSTANTS.some(({ name }) => name === word))) return null;
  const factor = MAGNITUDES.find(([pattern]) => suffix.startsWith(words[0]) && pattern.test(words[0]))?.[1];
  const rest = factor ? suffix.slice(words[0].length).trim() : suffix;
  const [, count = '1', perUnit] = PER_UNIT.exec(rest) ?? [];
  // `1/tau` is a formula with an undefined param, not a rate.
  if (suffix.startsWith('/') && !(perUnit && getSecondsPerUnit(perUnit))) return null;
  const amount = Number(digits) * (factor ?? 1);
  return { amount, suffix, unit: perUnit ?? (rest || null), perAmount: perUnit ? Number(count) : null };
}

export function reportQuantity(quantity: Quantity, scalar: ScalarNode, structure: SpecStructure): void {
  const field = [...structure.fields.values()].findLast(({ value }) => containsSpan(value, scalar));
  const dimension = field?.definition.dimension;
  const conversionHint = dimension?.includes('step')
    ? `This test's length is counted in ${structure.specModel.stepUnit}s.`
    : 'Convert it to the one unit of all times and rates, which time_unit names.';
  const hint = quantity.unit && dimension ? conversionHint : 'Write it out in digits.';
  const message = `A number cannot be followed by ${quoteText(quantity.suffix)}. ${hint}`;
  const fixes = suggestConversionFixes(quantity, dimension, scalar, structure);
  structure.diagnostics.report('not-a-number', scalar, message, ...fixes);
}

function suggestConversionFixes(
  { amount, unit, perAmount }: Quantity,
  dimension: KeyMetadata['dimension'],
  scalar: ScalarNode,
  structure: SpecStructure,
): Fix[] {
  if (unit === null) return [createWriteFix(scalar, formatLiteral(amount))];
  const pluralUnit = pluralizeUnit(unit);
  const formatUnconverted = (): string => formatFraction(amount, perAmount ?? 1);
  if (dimension === (perAmount === null ? 'steps' : 'per-step'))
    return pluralUnit === `${structure.specModel.stepUnit}s` ? [createWriteFix(scalar, formatUnconverted())] : [];
  if (dimension !== 'either' && dimension !== (perAmount === null ? 'time' : 'per-time')) return [];
  const timeUnitNode = structure.fields.get('time_unit')?.value;
  if (!timeUnitNode) {
    if (!getSecondsPerUnit(unit)) return [];
    const title = `Write ${formatUnconverted()}, and set time_unit to ${pluralUnit}`;
    return [createFix(title, rewriteScalar(scalar, formatUnconverted()), structure.setValue('time_unit', pluralUnit))];
  }
  const timeUnit = timeUnitNode.kind === 'scalar' ? timeUnitNode.text.trim() : '';
  const [from, to] = pluralUnit === pluralizeUnit(timeUnit) ? [1, 1] : [unit, timeUnit].map(getSecondsPerUnit);
  if (!from || !to) return [];
  const text = perAmount === null ? formatFraction(amount * from, to) : formatFraction(amount * to, perAmount * from);
  const note = perAmount === null ? `in ${timeUnit}` : `with time in ${timeUnit}`;
  return [createFix(`Write ${text} (${note})`, rewriteScalar(scalar, text))];
}

function pluralizeUnit(unit: string): string {
  const timeUnits = ['seconds', 'minutes', 'hours', 'days', 'weeks', 'years'];
  const timeUnit = timeUnits.find((name) => getSecondsPerUnit(name) === getSecondsPerUnit(unit));
  return timeUnit ?? unit.toLowerCase().replace(/s?$/, 's');
}

/** Returns a decimal if it is under 12 characters, else a reduced fraction such as `1/24`. */
function formatFraction(numerator: number, denominator: number): string {
  const decimal = formatLiteral(numerator / denominator);
  if (decimal.length < 12) return decimal;
  const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
  const commonDivisor = Number.isSafeInteger(numerator) ? gcd(Math.abs(numerator), denominator) : 1;
  return `${formatLiteral(numerator / commonDivisor)}/${denominator / commonDivisor}`;
}
