import type { Document, YAMLError } from 'yaml';
import { createFix, insertText, replaceSpan, type Span } from '../diagnostic';
import type { MaskedSource } from './repair';
import { describeYamlError } from './value-errors';

interface Line extends Span {
  /** Width of the indentation, which the span excludes. */
  indent: number;
  text: string;
}

/** Reports the first error left after `repairLines`, and masks its line. Returns whether parsing can continue. */
export function reportFirstYamlError(masked: MaskedSource, document: Document.Parsed): boolean {
  const error = document.errors.reduce((first, other) => (other.pos[0] < first.pos[0] ? other : first));
  const isFlow = /^[[{]/.test(masked.text.slice(document.contents?.range[0]));
  const lines = isFlow ? [] : getContentLines(masked.text);
  let index = lines.findIndex(({ end }) => end > error.pos[0]);
  if (index < 0) {
    reportErrorAtOffset(error, masked);
    return false;
  }
  // An over-indented line continues the previous value, so the parser reports the error on that value.
  if (error.code === 'BLOCK_AS_IMPLICIT_KEY' && lines[index + 1]?.indent > lines[index].indent) index++;
  const line = lines[index];
  reportLineError(line, findSiblingIndent(lines, index), error, masked);
  const next = lines.find((other, otherIndex) => otherIndex > index && other.indent <= line.indent);
  masked.applyMasks([masked.createBlankMask({ start: line.start, end: next?.start ?? masked.text.length })]);
  masked.isComplete = false;
  return true;
}

function reportErrorAtOffset(error: YAMLError, { text, diagnostics }: MaskedSource): void {
  const start = Math.max(Math.min(error.pos[0], text.trimEnd().length - 1), 0);
  const errorText = text.slice(start, Math.max(error.pos[1], start + 1)).split(/\r?\n/, 1)[0];
  const span = { start, end: start + errorText.length };
  // In JSON, a value without a trailing comma is parsed as part of the next key.
  const isCommaMissing = error.code === 'MULTILINE_IMPLICIT_KEY' || error.message.startsWith('Missing ,');
  const commaOffset = error.code === 'MISSING_CHAR' ? text.slice(0, start).trimEnd().length : span.end;
  const fix = createFix('Add the comma', insertText(commaOffset, ','));
  if (isCommaMissing) diagnostics.report('syntax', span, 'A comma is missing between two entries.', fix);
  else diagnostics.report('syntax', span, describeYamlError(error));
}

function reportLineError(line: Line, expectedIndent: number, error: YAMLError, { diagnostics }: MaskedSource): void {
  const hasKey = /:(\s|$)/.test(line.text);
  const word = /^[A-Za-z_]\w*(?=\s|$)/.exec(line.text)?.[0];
  if (word && !hasKey) {
    const span = { start: line.start, end: line.start + word.length };
    const fix = createFix('Add a colon', insertText(span.end, ':'));
    diagnostics.report('syntax', span, 'A key needs a colon after it.', fix);
  } else if (expectedIndent !== line.indent && (hasKey || line.text.startsWith('-'))) {
    const edit = replaceSpan({ start: line.start - line.indent, end: line.start }, ' '.repeat(expectedIndent));
    const fix = createFix('Line it up', edit);
    diagnostics.report('syntax', line, 'This line does not line up with the keys above it.', fix);
  } else {
    const message = hasKey ? describeYamlError(error) : 'Each line is "key: value", or a comment after #.';
    diagnostics.report('syntax', line, message);
  }
}

/** Returns the lines that are neither blank nor comments. */
function getContentLines(text: string): Line[] {
  return [...text.matchAll(/^\uFEFF?([ \t]*)([^\s#].*)/gm)].map(({ index, 0: line, 1: indent, 2: rest }) => ({
    start: index + line.length - rest.length,
    end: index + line.length,
    indent: indent.length,
    text: rest,
  }));
}

/** Returns the enclosing indentation level closest to that of `lines[index]`. */
function findSiblingIndent(lines: readonly Line[], index: number): number {
  const indent = lines[index].indent;
  let best = Infinity;
  for (let previous = index - 1, enclosingIndent = Infinity; previous >= 0; previous--) {
    enclosingIndent = Math.min(enclosingIndent, lines[previous].indent);
    if (Math.abs(enclosingIndent - indent) < Math.abs(best - indent)) best = enclosingIndent;
  }
  return Number.isFinite(best) ? best : indent;
}
