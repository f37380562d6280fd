// YAML parser errors cascade and rarely point at their cause. This module finds each unparsable `key: value` line,
// reports it once and masks it, so that the rest of the file parses normally.
import { applyEdits, createFix, replaceSpan, type Edit, type Span } from '../diagnostic';
import type { DiagnosticCollector } from '../diagnostic-collector';
import { findYamlError, diagnosePunctuation } from './value-errors';
import { createInvalidNode, createPlainScalar, createQuotingFix, type YamlNode } from './tree';

/** Source text with its syntax errors masked. Masks preserve length, so offsets are valid in `source` too. */
export class MaskedSource {
  text: string;
  /** Nodes for the masked values, by the offset of their key. */
  readonly maskedValues = new Map<number, YamlNode>();
  /** False once a key has been masked or dropped. */
  isComplete = true;

  constructor(
    readonly source: string,
    readonly diagnostics: DiagnosticCollector,
  ) {
    this.text = source;
  }

  applyMasks(edits: readonly Edit[]): void {
    this.text = applyEdits(this.text, edits);
  }

  /** Returns an edit that replaces `span` with spaces, keeping its line breaks. */
  createBlankMask(span: Span): Edit {
    return replaceSpan(span, this.source.slice(span.start, span.end).replace(/[^\r\n]/g, ' '));
  }
}

const ENTRY_LINE = /^(\uFEFF?)([ \t]*)(?:([A-Za-z_][\w-]*|"\w+"|'\w+')( *:| *=(?!=)| (?= *[[{]))([ \t]*))?(\S.*)?$/gm;
/** Formula syntax that YAML misparses: the colon of `x ? y : z`, an interval such as `[0, 1)`, a leading `>`. */
const FORMULA_INDICATORS =
  /(?<=\?[^:?]{1,200}):|[[\]][^[\](){},]{1,80},[^[\](){},]{1,80}[[)]|\([^[\](){},]{1,80},[^[\](){},]{1,80}\]|(?<=[:[,] ?)>/g;

/** Detects lines such as `miss:2` or `miss = 2`, which can parse as plain scalars with no YAML error. */
export function hasBadSeparator(text: string): boolean {
  return /^\uFEFF?[ \t]*[A-Za-z_]\w*(:[^\s:]| *=[^=])/m.test(text);
}

export function repairLines(masked: MaskedSource): void {
  const { source, diagnostics } = masked;
  if (/^(?:\s|#.*\n|---)*\{/.test(source.slice(0, 4096))) return;
  const masks: Edit[] = [];
  const tabbedLines: Span[] = [];
  let scannedEnd = 0;
  for (const match of source.matchAll(ENTRY_LINE)) {
    const { index, 0: line, 1: bom, 2: indent, 3: key, 4: symbol, 5: spaces, 6: rest } = match;
    if (diagnostics.isFull) break;
    if (index < scannedEnd || (key === undefined && !rest?.startsWith('-'))) continue;
    const keyStart = index + bom.length + indent.length;
    if (indent.includes('\t')) tabbedLines.push({ start: index + bom.length, end: index + line.length });
    if (key === undefined || rest === undefined || rest.startsWith('#')) continue;
    const separator = { start: keyStart + key.length, end: keyStart + key.length + symbol.length + spaces.length };
    const value = findValueSpan(source, separator.end, rest, indent.length);
    scannedEnd = value.end;
    if (symbol.endsWith(':') && spaces !== '') masks.push(...repairValue(masked, keyStart, value));
    else masks.push(...repairSeparator(masked, keyStart, separator, value));
  }
  masked.applyMasks(masks);
  if (tabbedLines.length > 0) repairTabs(masked, tabbedLines);
}

function repairTabs(masked: MaskedSource, lines: readonly Span[]): void {
  const { source, diagnostics } = masked;
  const indentUnit = /^ +(?=[A-Za-z_-])/m.exec(source)?.[0];
  const indents = lines.map(({ start, end }) => ({ start, end: start + source.slice(start, end).search(/\S/) }));
  const expandTabs = ({ start, end }: Span): string => source.slice(start, end).replaceAll('\t', indentUnit ?? '  ');
  const spacesFix = createFix('Indent with spaces', ...indents.map((span) => replaceSpan(span, expandTabs(span))));
  const removalFix = createFix('Remove the indentation', ...indents.map((span) => replaceSpan(span, '')));
  diagnostics.report('syntax', indents[0], 'YAML is indented with spaces, not tabs.', spacesFix, removalFix);
  // Masking a tab with one space aligns only at the start of a section, and only if no line is space-indented.
  const isAligned =
    !indentUnit && /:\s*(#.*\n\s*)*$/.test(source.slice(Math.max(lines[0].start - 200, 0), lines[0].start));
  masked.applyMasks((isAligned ? indents : lines).map((span) => masked.createBlankMask(span)));
  if (!isAligned) masked.isComplete = false;
}

/** A flow, quoted or block value extends over the following lines that are indented by more than `indent`. */
function findValueSpan(source: string, start: number, rest: string, indent: number): Span {
  let end = start + (/^["']/.test(rest) ? rest : rest.split(/\s#/, 1)[0]).trimEnd().length;
  const isClosed = /^[[{].*[\]}]$/.test(source.slice(start, end)) && !findYamlError(source.slice(start, end), 0);
  if (!isClosed && /^(&\S+\s+)?[[{"'|>]/.test(rest)) {
    const nextLine = /.*(?:\r?\n[ \t]*(?:#.*)?(?=\r?\n))*\r?\n([ \t]*)(\S.*)/y;
    nextLine.lastIndex = start;
    for (let line; (line = nextLine.exec(source)) && (line[1].length > indent || /^[\]}]/.test(line[2]));) {
      end = nextLine.lastIndex;
    }
  }
  return { start, end };
}

function repairSeparator(masked: MaskedSource, keyStart: number, separator: Span, value: Span): Edit[] {
  reportBadSeparator(masked, separator);
  const scalar = createPlainScalar(masked.source, value, false);
  masked.maskedValues.set(keyStart, /^[[{"'|>&*]/.test(scalar.text) ? createInvalidNode(value) : scalar);
  const { start } = separator;
  return [replaceSpan({ start, end: start + 1 }, ':'), masked.createBlankMask({ start: start + 1, end: value.end })];
}

export function reportBadSeparator({ source, diagnostics }: MaskedSource, separator: Span): void {
  const [message, title] = source.slice(separator.start, separator.end).includes(':')
    ? ['A colon needs a space after it.', 'Add a space']
    : ['A key and its value are joined by a colon.', 'Use a colon'];
  diagnostics.report('syntax', separator, message, createFix(title, replaceSpan(separator, ': ')));
}

function repairValue(masked: MaskedSource, keyStart: number, value: Span): Edit[] {
  const { source, diagnostics } = masked;
  const text = source.slice(value.start, value.end);
  const error = /[[\]{}:"'|>%@`]|^[-,?*&!]/.test(text) ? findYamlError(text, value.start) : null;
  if (!error) return [];
  const { span, message } = error;
  const quotingFix = createQuotingFix(value, text, 'Put the value in quotes');
  const maskedText = text.replace(FORMULA_INDICATORS, (part) => '_'.repeat(part.length));
  if (maskedText !== text && !findYamlError(maskedText, 0)) {
    diagnostics.reportFallback(value, span, message, ...(/^[[{]/.test(maskedText) ? [] : [quotingFix]));
    return [replaceSpan(value, maskedText)];
  }
  const syntaxError = diagnosePunctuation(text, value.start);
  const isPlainText = !syntaxError && !/^[[{"']|\n/.test(text);
  if (syntaxError) diagnostics.report('syntax', syntaxError.span, syntaxError.message, syntaxError.fix);
  else if (isPlainText) diagnostics.reportFallback(value, span, message, quotingFix);
  else diagnostics.report('syntax', span, message);
  masked.maskedValues.set(keyStart, isPlainText ? createPlainScalar(source, value, false) : createInvalidNode(value));
  return [masked.createBlankMask(value)];
}
