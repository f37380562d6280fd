// Parses user input where a number is expected.
import { evaluateFormula } from './evaluate';
import { createFormulaError } from './errors';
import { parseFormula, type FormulaParseResult } from './parse';
import { collectNameNodes } from './syntax';

const ISO_DATE = /(?<![\w.])\d{4}-\d\d?-\d\d?(?![\d.])/;
const OTHER_DATE = /^(\d\d?([-/.])\d\d?\2(19|20)\d\d|(19|20)\d\d([/.])\d\d?\5\d\d?|(19|20)\d\d-(0[1-9]|1[0-2]))$/;
const UNSUPPORTED_LITERAL = /^[-+]?(\.?(inf|nan)|infinity|∞|n\/?a|0x[\da-f]+|0o[0-7]+)$/i;

/** Like `parseFormula`, but rejects dates (`2024-01-05` is not 2018) and non-finite or non-decimal literals. */
export function parseNumericInput(text: string, isKnownName: (name: string) => boolean): FormulaParseResult {
  const date = ISO_DATE.exec(text) ?? OTHER_DATE.exec(text);
  if (date) {
    const hint = 'Only data.start and data.end take dates. If it is arithmetic, put spaces around the signs.';
    const message = `${date[0]} is a date, and a number is needed here. ${hint}`;
    const span = { start: date.index, end: date.index + date[0].length };
    return { error: createFormulaError('not-a-number', message, span) };
  }
  if (!UNSUPPORTED_LITERAL.test(text) || text.split(/[-+/]/).some(isKnownName)) return parseFormula(text);
  const message = `A finite number in decimal digits is needed here, not "${text.slice(0, 40)}".`;
  return { error: createFormulaError('not-a-number', message, { start: 0, end: text.length }) };
}

/** Returns the value of `text`, such as `2%` or `1/1500`, as in a spec, or an error message. */
export function evaluateNumericInput(text: string, params: ReadonlyMap<string, number> = new Map()): number | string {
  const parsed = parseNumericInput(text.trim(), (name) => params.has(name));
  if ('error' in parsed) {
    const { code, message } = parsed.error;
    return code === 'missing-sign' ? 'Write a number with no unit, and * for a product.' : message;
  }
  const unknown = collectNameNodes(parsed.node).find(({ name }) => !params.has(name));
  if (unknown) return `"${unknown.name}" is not a number.`;
  const value = evaluateFormula(parsed.node, (name) => params.get(name) ?? NaN);
  return Number.isFinite(value) ? value : 'This has no finite value.';
}
