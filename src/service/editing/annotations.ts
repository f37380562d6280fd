// Code lenses, inlay hints and the document outline.
import { isScheduled } from '../../core/index';
import { formatNumber } from '../../numerics/format';
import type { Summary } from '../../present/summary';
import type { Span } from '../../spec/diagnostic';
import type { SpecField } from '../../spec/layout';
import type { SpecSource } from '../../spec/read';
import type { SpecAnalysis } from '../job';

export interface SpecCodeLens {
  span: Span;
  title: string;
}

export interface SpecInlayHint {
  offset: number;
  label: string;
  /** Plain text. */
  tooltip?: string;
}

export interface OutlineItem {
  name: string;
  detail: string;
  kind: 'section' | 'param' | 'value';
  keySpan: Span;
  span: Span;
  children: OutlineItem[];
}

/** Returns the one-line result that is shown above `model`. `analysis` is null while it is running. */
export function getCodeLens(source: SpecSource, analysis: SpecAnalysis | null): SpecCodeLens | null {
  if (!source.hasKey('model')) return null;
  const errorCount = analysis?.diagnostics.filter(({ severity }) => severity === 'error').length;
  const status =
    errorCount === undefined ? 'Solving…' : `Not solved: ${errorCount} ${errorCount === 1 ? 'error' : 'errors'}`;
  return { span: source.getSpan('model'), title: analysis?.summary?.headline ?? status };
}

export function getInlayHints(source: SpecSource, analysis: SpecAnalysis | null): SpecInlayHint[] {
  return [...getFormulaHints(source), ...(analysis?.summary ? getResultHints(source, analysis.summary) : [])];
}

function getFormulaHints({ reader, paramContext }: SpecSource): SpecInlayHint[] {
  const hints = new Map<number, SpecInlayHint>();
  for (const { scalar, evaluate } of reader.numericValues) {
    const value = /^[-+−]?[\d.]+(e[-+]?\d+)? ?%?$/i.test(scalar.text) ? NaN : evaluate(paramContext);
    if (!Number.isNaN(value)) hints.set(scalar.end, { offset: scalar.end, label: `= ${formatNumber(value)}` });
  }
  return [...hints.values()];
}

function getResultHints(source: SpecSource, summary: Summary): SpecInlayHint[] {
  const quantities = [...summary.keyQuantities, ...summary.quantities];
  const createHints = (path: string, key: string, formatLabel: (text: string) => string): SpecInlayHint[] => {
    const quantity = quantities.find((each) => each.path === path);
    const { end } = source.getSpan(key);
    const offset = source.text[end] === ':' ? end + 1 : end;
    return quantity ? [{ offset, label: formatLabel(quantity.text), tooltip: quantity.explanation }] : [];
  };
  const mayVary = source.spec !== null && isScheduled(source.spec.problem);
  const formatControl = (text: string): string => (mayVary ? `u = ${text} at the start` : `u* = ${text}`);
  const prior = source.spec?.problem.prior;
  const isMinimax = prior && prior.lower < prior.upper;
  return [
    ...(source.hasKey('control') ? createHints('control.u', 'control', formatControl) : []),
    ...(isMinimax ? createHints('prior', 'prior', (text) => `least favourable prior = ${text}`) : []),
  ];
}

export function getOutline({ reader: { structure }, text }: SpecSource): OutlineItem[] {
  const toOutlineItem = ({ name, key, value, valueSpan, children, definition }: SpecField): OutlineItem => ({
    name: name.trim() || '""',
    detail:
      value.kind === 'mapping' ? '' : text.slice(valueSpan.start, valueSpan.end).slice(0, 80).replace(/\s+/g, ' '),
    kind: value.kind === 'mapping' ? 'section' : definition.path === 'params.*' ? 'param' : 'value',
    keySpan: key,
    span: { start: key.start, end: Math.max(key.end, valueSpan.end) },
    // Skip the keys from a YAML alias: they are located elsewhere in the text.
    children: children.filter((child) => child.key.start > key.start).map(toOutlineItem),
  });
  return structure.topLevelFields.map(toOutlineItem);
}
