// Reads values in the `data` section. Most name columns or cell values, so they are kept verbatim.
import type { RowFilter } from '../data/request';
import { parseFormula } from '../formula/parse';
import { collectNameNodes } from '../formula/syntax';
import { getSecondsPerUnit } from '../numerics/time-units';
import type { SpecField } from './layout';
import { ANY_NUMBER, type NumberDomain } from './domains';
import type { SpecReader } from './reader';
import type { KeyPath } from './schema';
import { getListItems } from './yaml/tree';

/** Matches text that resembles a date or a time of day. The data layer validates it. */
const DATE_LIKE =
  /^\d{1,4}([-/.])\d\d?\1\d{1,4}(?![\d.])|^\d{4}[-/](\d\d|W\d.*|Q\d|\d{3})$|^\d\d[-/](19|20)\d\d$|^\d{8}T|\d:\d\d/i;
const MONTH = /\b(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\b/i;

/** Returns the field's trimmed scalars; a single value is a one-item list. */
export function getFieldTexts(field: SpecField | undefined): string[] {
  const items = field ? getListItems(field.value) : [];
  return items.flatMap((item) => (item.kind === 'scalar' ? [item.text.trim()] : []));
}

/** Reads a mapping from column names to cell values. */
export function readRowFilter(reader: SpecReader, key: KeyPath): RowFilter {
  const field = reader.getField(key);
  if (field?.children.length === 0)
    reader.structure.reportMissingKey(key, `${key} needs a column and its value, as in { result: fail }.`);
  return Object.fromEntries((field?.children ?? []).map((child) => [child.name, getFieldTexts(child)]));
}

/** Returns a number, the text of a date, or `now` for `data.end`. */
export function readTimePoint(reader: SpecReader, key: KeyPath): string | number | null {
  const text = reader.getText(key);
  if (text === null) return null;
  if (DATE_LIKE.test(text)) return text;
  const isNumber = isFormula(text, reader);
  if (!isNumber && key === 'data.end' && /^now$/i.test(text)) return 'now';
  return !isNumber && MONTH.test(text) ? text : reader.readNumber(key, ANY_NUMBER)(reader.context);
}

export function readColumnOrNumber(reader: SpecReader, key: KeyPath, domain: NumberDomain): string | number | null {
  const text = reader.getText(key);
  // `e` and `pi` are taken as column names, not constants.
  const isNumber = text !== null && isFormula(text, reader) && (/\d/.test(text) || !/^(e|pi|π)$/.test(text));
  // "5 minutes" is read as a number, so that it gets the unit conversion fix.
  const isDuration = getSecondsPerUnit(/^[\d.]+ (\p{L}+)$/u.exec(text ?? '')?.[1] ?? null) !== null;
  return isNumber || isDuration ? reader.readNumber(key, domain)(reader.context) : text;
}

function isFormula(text: string, { formulas }: SpecReader): boolean {
  const parsed = parseFormula(text);
  return 'node' in parsed && collectNameNodes(parsed.node).every(({ name }) => formulas.isParam(name));
}
