// In flow collections YAML splits at every comma, including those in `max(u, 1)` and `5,5`.
// This module rejoins the fragments, so that the error is reported once.
import { parseFormula } from '../../formula/parse';
import { applyEdits, createFix, replaceSpan, type Span } from '../diagnostic';

import { quoteText } from '../format';
import type { MaskedSource } from './repair';
import { createInvalidNode, createPlainScalar, createQuotingFix, isEmptyScalar } from './tree';
import type { MappingEntry, ScalarNode, YamlNode } from './tree';

/** Keeps the scan linear when a parenthesis is unclosed. Heuristic: more arguments than fit on a line. */
const MAX_FRAGMENTS = 50;

export function rejoinEntries(entries: readonly MappingEntry[], masked: MaskedSource): MappingEntry[] {
  const fragments = entries.map(({ key, value }) => (isEmptyScalar(value) && value.start === key.end ? key : null));
  const result: MappingEntry[] = [];
  for (let index = 0; index < entries.length; index++) {
    const entry = entries[index];
    const count = entry.valueSpan === entry.value ? countFragments(entry.value, fragments, index + 1, true) : 0;
    index += count;
    const value = count > 0 && joinFragments({ start: entry.value.start, end: entries[index].key.end }, masked);
    result.push(value ? { ...entry, value, valueSpan: value } : entry);
  }
  return result;
}

export function rejoinItems(items: readonly YamlNode[], masked: MaskedSource): YamlNode[] {
  // In `[0,5, 1,5]` spacing distinguishes decimal commas from separators. `[1,2,4]` is an ordinary list.
  const hasSpacedCommas = items.some((item, index) => index > 0 && item.start > items[index - 1].end + 1);
  const result: YamlNode[] = [];
  for (let index = 0; index < items.length; index++) {
    const first = items[index];
    const next = items.at(index + 1);
    const shouldJoinDigits = hasSpacedCommas || (isPlainScalar(next) && /^0\d/.test(next.text));
    const count = countFragments(first, items, index + 1, shouldJoinDigits);
    index += count;
    const span = { start: first.start, end: items[index].end };
    const text = count > 0 ? masked.source.slice(span.start, span.end) : '';
    if (count === 0) result.push(first);
    else if (text.includes('(')) result.push(joinFragments(span, masked));
    else if (/^[^.,]*,[^.,]*$|,0\d/.test(text)) result.push(reportAmbiguousComma(span, text, masked));
    else result.push(...items.slice(index - count, index + 1));
  }
  return result;
}

/** Returns how many `fragments`, from `startIndex` on, continue `value`. */
function countFragments(
  value: YamlNode,
  fragments: readonly (YamlNode | null)[],
  startIndex: number,
  shouldJoinDigits: boolean,
): number {
  if (!isPlainScalar(value)) return 0;
  let last = value;
  let depth = countOpenParentheses(value.text);
  let count = 0;
  for (; count < MAX_FRAGMENTS; count++) {
    const fragment = fragments[startIndex + count];
    if (!isPlainScalar(fragment) || fragment.start <= last.end) break;
    const isAdjacent = fragment.start === last.end + 1;
    const isSplitNumber = isAdjacent && /\d/.test(last.text.slice(-1)) && /^\d/.test(fragment.text);
    if (depth <= 0 && !(shouldJoinDigits && isSplitNumber)) break;
    depth += countOpenParentheses(fragment.text);
    last = fragment;
  }
  return depth > 0 ? 0 : count;
}

function isPlainScalar(node: YamlNode | null | undefined): node is ScalarNode {
  return node?.kind === 'scalar' && node.style === 'plain';
}

function countOpenParentheses(text: string): number {
  let depth = 0;
  for (const character of text) depth += character === '(' ? 1 : character === ')' ? -1 : 0;
  return depth;
}

function joinFragments(span: Span, { source, diagnostics }: MaskedSource): ScalarNode {
  const scalar = createPlainScalar(source, span, true);
  const message = `Inside braces or brackets a comma ends the value, so ${quoteText(scalar.text)} needs quotes.`;
  diagnostics.reportFallback(span, span, message, createQuotingFix(span, scalar.text));
  return scalar;
}

function reportAmbiguousComma(span: Span, text: string, { diagnostics }: MaskedSource): YamlNode {
  const parsed = parseFormula(text);
  const singleNumbers = 'error' in parsed ? parsed.error.fixes.map((fix) => applyEdits(text, [fix])) : [];
  const interpretations = [...singleNumbers, text.replaceAll(',', ', ')];
  const fixes = interpretations.map((replacement) => createFix(`Write ${replacement}`, replaceSpan(span, replacement)));
  const message = `Is ${quoteText(text)} one number or several? Decimals take a point, and items a comma and a space.`;
  diagnostics.report('not-a-number', span, message, ...fixes);
  return createInvalidNode(span);
}
