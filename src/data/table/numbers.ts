export type DecimalMark = '.' | ',';

/** For each decimal mark, the patterns of a number without and with thousands separators. */
const NUMBER_PATTERNS = {
  '.': {
    ungrouped: /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i,
    grouped: /^[-+]?[1-9]\d{0,2}([,'’\s])\d{3}(?:\1\d{3})*(?:\.\d*)?$/,
  },
  ',': {
    ungrouped: /^[-+]?(?:\d+(?:,\d+)?|,\d+)(?:e[-+]?\d+)?$/i,
    grouped: /^[-+]?[1-9]\d{0,2}([.'’\s])\d{3}(?:\1\d{3})*(?:,\d+)?$/,
  },
};
/** A number with a currency sign before it or a unit after it. */
const NUMBER_WITH_UNIT =
  /^([-+−]?)(\p{Sc}?)\s?([-+−]?[\d.,][\d.,'’\s]{0,30}?(?:e[-+]?\d+)?)\s?([\p{L}\p{Sc}°%‰][\p{L}°/²³]{0,11}|\p{L}+[23]?\/\p{L}+[23]?)?$/iu;

/** Returns NaN if `cell` is not a number with the decimal mark `mark`. */
export function parseCellNumber(cell: string, mark: DecimalMark): number {
  const { ungrouped, grouped } = NUMBER_PATTERNS[mark];
  if (ungrouped.test(cell)) return Number(mark === '.' ? cell : cell.replace(',', '.'));
  if (cell.includes('−')) return parseCellNumber(cell.replaceAll('−', '-'), mark);
  const separator = grouped.exec(cell)?.[1];
  return separator ? parseCellNumber(cell.replaceAll(separator, ''), mark) : NaN;
}

/** Tries a decimal point, then a comma. For heuristics only, never for observations. */
export function parseLenientNumber(cell: string): number {
  const value = parseCellNumber(cell, '.');
  return Number.isNaN(value) ? parseCellNumber(cell, ',') : value;
}

/** Splits `cell` into its number and its unit or currency sign, which may be empty. */
export function splitUnit(cell: string): [numberText: string, unit: string] {
  const parts = NUMBER_WITH_UNIT.exec(cell);
  return parts ? [parts[1] + parts[3], parts[2] + (parts[4] ?? '')] : [cell, ''];
}

/** Returns the only decimal mark with which `cell` parses, as for `0,5`, or null, as for `1,234` and `12`. */
export function detectDecimalMark(cell: string): DecimalMark | null {
  const isValidWithPoint = !Number.isNaN(parseCellNumber(cell, '.'));
  const isValidWithComma = !Number.isNaN(parseCellNumber(cell, ','));
  if (isValidWithPoint === isValidWithComma) return null;
  return isValidWithPoint ? '.' : ',';
}
