// The quick fixes that errors in several modules offer.
import { quoteCell, type DataQuickFix } from './error';
import type { DataRequest, RowOrder } from './request';
import { setFilterValues } from './table/row-filter';

/** The values of `time_unit` that quick fixes offer. */
export const COMMON_TIME_UNITS = ['seconds', 'minutes', 'hours', 'days', 'weeks', 'years'];

export const UNIT_EXPOSURE_FIX = { title: 'Each row covers 1 unit of time', set: { 'data.exposure': '1' } };

export function createOrderFix(order: RowOrder): DataQuickFix {
  const direction = order === 'oldest-first' ? 'top down' : 'bottom up';
  return { title: `Read the rows from the ${direction}`, set: { 'data.order': order } };
}

/** Renames `totals` to `counter` in each of the spec's `sections`. */
export function createBaselineFix(sections: readonly string[]): DataQuickFix {
  const rename = Object.fromEntries(sections.map((section) => [`${section}.totals`, 'counter']));
  return { title: 'Take the first row for the baseline', rename };
}

export function createMissingValueFix({ missing }: DataRequest, cell: string): DataQuickFix {
  return { title: `Take ${quoteCell(cell)} for no observation`, set: { 'data.missing': [...missing, cell] } };
}

/** Sets the values that `data.where` accepts in column `name`. */
export function createWhereFix({ where }: DataRequest, title: string, name: string, values: string[]): DataQuickFix {
  return { title, set: { 'data.where': setFilterValues(where, name, values) } };
}

/** `meanings` maps each value of the spec key `key` to the meaning that it gives to the ambiguous `text`. */
export function createAmbiguityFixes(text: string, key: string, meanings: Record<string, unknown>): DataQuickFix[] {
  return Object.keys(meanings).map((value) => ({ title: `Read ${text} as ${meanings[value]}`, set: { [key]: value } }));
}
