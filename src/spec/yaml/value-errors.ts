import type { ErrorCode, YAMLError } from 'yaml';
import { applyEdits, createFix, insertText, replaceSpan, type Fix, type Span } from '../diagnostic';
import { composeDocuments } from './compose';

export interface ValueSyntaxError {
  span: Span;
  message: string;
  fix: Fix;
}

const KEY_PREFIX = 'k: ';
const CLOSING_DELIMITERS: Readonly<Record<string, string>> = { '{': '}', '[': ']', '"': '"', "'": "'" };

const ERROR_MESSAGES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'Within double quotes a backslash starts an escape. Use single quotes, or forward slashes.',
  BAD_SCALAR_START: 'A value that starts with this character needs quotes.',
  UNEXPECTED_TOKEN: 'This does not belong here. If it is part of a value, put the whole value in quotes.',
  BLOCK_IN_FLOW: 'A comma is missing here, or a value with a colon in it needs quotes.',
};

export function describeYamlError({ code, message }: YAMLError): string {
  return ERROR_MESSAGES[code] ?? `This is not valid YAML. ${message.slice(0, 120).replace(/\.?$/, '.')}`;
}

/** Returns the first YAML error in `value`, which starts at `offset` in the source. */
export function findYamlError(value: string, offset: number): Omit<ValueSyntaxError, 'fix'> | null {
  const [error] = composeDocuments(KEY_PREFIX + value)[0].errors;
  if (!error) return null;
  const colon = error.code === 'BLOCK_AS_IMPLICIT_KEY' ? value.search(/:(\s|$)/) : -1;
  const index = colon < 0 ? Math.min(Math.max(error.pos[0] - KEY_PREFIX.length, 0), value.length - 1) : colon;
  const message = colon < 0 ? describeYamlError(error) : 'A value with a colon in it needs quotes.';
  return { span: { start: offset + index, end: offset + index + 1 }, message };
}

/** Returns the first of the common punctuation errors whose fix makes `value` parse. */
export function diagnosePunctuation(value: string, offset: number): ValueSyntaxError | null {
  const error = [detectWindowsPath, detectMissingCommas, detectUnclosedDelimiter, detectMissingBraces]
    .map((detect) => detect(value))
    .find((candidate) => candidate && !findYamlError(applyEdits(value, candidate.fix.edits), 0));
  if (!error) return null;
  const shiftSpan = <T extends Span>(span: T): T => ({ ...span, start: offset + span.start, end: offset + span.end });
  return { ...error, span: shiftSpan(error.span), fix: { ...error.fix, edits: error.fix.edits.map(shiftSpan) } };
}

/** In double quotes, the `\t` of `"C:\temp"` is a tab, and the `\U` of `"C:\Users"` is an invalid escape. */
export function detectWindowsPath(value: string, offset = 0): ValueSyntaxError | null {
  const path = /"[^"\n\\]*\\[^"\n]*\.\w{2,4}"/.exec(value);
  if (!path) return null;
  const span = { start: offset + path.index, end: offset + path.index + path[0].length };
  const fixedPath = path[0].replace(/^"\\\\(?=\w)/, '"//').replace(/\\\\?/g, '/');
  const message =
    'Within double quotes a backslash starts an escape, such as \\t for a tab. Forward slashes work on every system.';
  return { span, message, fix: createFix('Use forward slashes', replaceSpan(span, fixedPath)) };
}

function detectMissingCommas(value: string): ValueSyntaxError | null {
  const gaps = value.startsWith('{') ? [...value.matchAll(/(?<=[^\s,{])\s+(?=[A-Za-z_]\w*: )/g)] : [];
  const edits = gaps.map(({ index }) => ({
    start: value[index - 1] === ';' ? index - 1 : index,
    end: index,
    text: ',',
  }));
  if (edits.length === 0) return null;
  const span = { start: edits[0].start, end: edits[0].end + 1 };
  return { span, message: 'Entries in braces need a comma between them.', fix: { title: 'Add the comma', edits } };
}

function detectUnclosedDelimiter(value: string): ValueSyntaxError | null {
  const [opener, closer] = [value[0], CLOSING_DELIMITERS[value[0]]];
  if (!closer) return null;
  const hasMismatchedCloser =
    (opener === '{' && !value.includes('[') && value.endsWith(']')) || (opener === '[' && value.endsWith('}'));
  const end = { start: value.length - Number(hasMismatchedCloser), end: value.length };
  const edit = replaceSpan(end, !hasMismatchedCloser && value.startsWith('{ ') ? ' }' : closer);
  const fix = createFix(`Close it with ${closer}`, edit);
  return { span: { start: 0, end: 1 }, message: `This ${opener} is never closed.`, fix };
}

function detectMissingBraces(value: string): ValueSyntaxError | null {
  if (!/^[a-z_]\w*: [^:]*(?:\}$|, ?[a-z_]\w*: )/.test(value)) return null;
  const edits = [insertText(0, '{ '), insertText(value.length, value.endsWith('}') ? '' : ' }')];
  const span = { start: 0, end: value.length };
  return { span, message: 'Entries on one line go in braces.', fix: { title: 'Add braces', edits } };
}
