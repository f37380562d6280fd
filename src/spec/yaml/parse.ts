import { isScalar, type Document } from 'yaml';
import { replaceSpan, type Span } from '../diagnostic';
import type { DiagnosticCollector } from '../diagnostic-collector';
import { SPEC_LIMITS } from '../limits';
import { TreeBuilder } from './build';
import { composeDocuments, SpecLimitError } from './compose';
import { MaskedSource, hasBadSeparator, repairLines } from './repair';
import { reportFirstYamlError } from './line-errors';
import { createInvalidNode, type YamlNode } from './tree';

/** Each additional syntax error requires a reparse. These bound the count and the total characters reparsed. */
const MAX_REPARSES = 20;
const MAX_REPARSED_CHARACTERS = SPEC_LIMITS.maxBytes / 2;

export interface ParsedYaml {
  /** Null for an empty file. */
  root: YamlNode | null;
  /** False if unparsable lines were skipped, so that an absent key may be on one of them. */
  isComplete: boolean;
  /** Nodes that an alias refers to. */
  aliasTargets: ReadonlySet<YamlNode>;
}

/** Parses `text` with error recovery, and reports each YAML error once. */
export function parseYaml(text: string, diagnostics: DiagnosticCollector): ParsedYaml {
  const root = createInvalidNode({ start: 0, end: 0 });
  const failure: ParsedYaml = { root, isComplete: false, aliasTargets: new Set() };
  try {
    checkSize(text);
    if (!checkEncoding(text, diagnostics)) return failure;
    return parseText(maskNonYamlLines(normalizeWhitespace(text), diagnostics), diagnostics) ?? failure;
  } catch (error) {
    if (!(error instanceof SpecLimitError)) throw error;
    diagnostics.report('over-limit', error.span, error.message);
    return failure;
  }
}

function checkSize(text: string): void {
  // A UTF-16 code unit takes 1 to 3 bytes in UTF-8.
  const { maxBytes } = SPEC_LIMITS;
  if (text.length > maxBytes || (3 * text.length > maxBytes && new TextEncoder().encode(text).length > maxBytes))
    throw new SpecLimitError('A spec may be at most 1 MB. Data belong in a file of their own.', { start: 0, end: 1 });
}

/** Reports control characters and U+FFFD, which other encodings decoded as UTF-8 produce. True if there are none. */
function checkEncoding(text: string, diagnostics: DiagnosticCollector): boolean {
  const start = text.search(/[^\P{Cc}\t\n\r]|\uFFFD/u);
  if (start < 0) return true;
  const code = text.charCodeAt(start).toString(16).toUpperCase().padStart(4, '0');
  const message = /[\0\uFFFD]/.test(text)
    ? 'This file is not UTF-8 text. Save it with the encoding UTF-8.'
    : `There is an invisible control character here, U+${code}, as in text copied from a terminal. Delete it.`;
  diagnostics.report('not-text', { start, end: start + 1 }, message);
  return false;
}

/** Replaces Unicode spaces and lone carriage returns with their YAML equivalents, preserving offsets. */
function normalizeWhitespace(text: string): string {
  return text.replace(/[\u00A0\u2002-\u200A\u202F\u3000]/g, ' ').replace(/\r(?!\n)/g, '\n');
}

/** Reports Markdown code fences and `//` comment lines, and replaces them with spaces. */
function maskNonYamlLines(text: string, diagnostics: DiagnosticCollector): string {
  const pattern = /(?<=^\uFEFF?)(```|\/\/).*/gm;
  const matches = [...text.matchAll(pattern)];
  const lines = matches.map(({ index, 0: line }) => ({ start: index, end: index + line.length, text: line }));
  if (lines.length === 0) return text;
  const edits = lines.map((line) => replaceSpan(line, line.text.startsWith('/') ? `#${line.text.slice(2)}` : ''));
  const [message, title] = lines[0].text.startsWith('/')
    ? ['A comment starts with #, not //.', 'Start comments with #']
    : ['These backticks belong to Markdown, not to the spec.', 'Remove the backticks'];
  diagnostics.report('syntax', lines[0], message, { title, edits });
  return text.replace(pattern, (line) => ' '.repeat(line.length));
}

function parseText(source: string, diagnostics: DiagnosticCollector): ParsedYaml | null {
  const masked = new MaskedSource(source, diagnostics);
  let parsed = parseFirstDocument(source);
  if (parsed.document.errors.length > 0 || hasBadSeparator(source)) {
    repairLines(masked);
    if (diagnostics.isFull) return null;
    if (masked.text !== source) parsed = parseFirstDocument(masked.text);
  }
  let reparseCount = 0;
  while (parsed.document.errors.length > 0) {
    const canContinue = reportFirstYamlError(masked, parsed.document);
    if (!canContinue || ++reparseCount > Math.min(MAX_REPARSES, MAX_REPARSED_CHARACTERS / source.length)) return null;
    parsed = parseFirstDocument(masked.text);
  }
  if (parsed.secondDocumentSpan) {
    const message = 'A second spec starts here. Give each spec a file of its own.';
    diagnostics.report('second-document', parsed.secondDocumentSpan, message);
  }
  const builder = new TreeBuilder(masked);
  const { contents } = parsed.document;
  const root = contents && hasContent(parsed.document) ? builder.buildNode(contents, false, 0) : null;
  return { root, isComplete: masked.isComplete, aliasTargets: builder.aliasTargets };
}

/** Skips empty documents, so that a leading or trailing `---` is ignored. */
function parseFirstDocument(text: string): { document: Document.Parsed; secondDocumentSpan: Span | null } {
  const documents = composeDocuments(text);
  const nonEmptyDocuments = documents.filter((candidate) => hasContent(candidate) || candidate.errors.length > 0);
  const [document = documents[0], second] = nonEmptyDocuments;
  const span = second ? { start: second.range[0], end: Math.min(second.range[0] + 3, text.length) } : null;
  return { document, secondDocumentSpan: span };
}

function hasContent({ contents }: Document.Parsed): boolean {
  return contents !== null && !(isScalar(contents) && contents.source === '' && !contents.tag);
}
