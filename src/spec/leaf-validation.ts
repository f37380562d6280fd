import { groupThousands } from '../numerics/format';
import { createFix, type Fix } from './diagnostic';
import { describeValue, getExample } from './keys';
import type { SpecField } from './layout';
import { SPEC_LIMITS } from './limits';
import { SPEC_MODELS } from './models';
import { MODEL_NAMES } from './schema-parts';
import type { SpecStructure } from './structure';
import { findClosestMatch } from './suggest';
import { truncateText, quoteText } from './format';
import { detectWindowsPath, type ValueSyntaxError } from './yaml/value-errors';
import { createChangeFix, createInvalidNode, createQuotingFix, isEmptyScalar, type YamlNode } from './yaml/tree';

const KEYWORD_SYNONYMS: Readonly<Record<string, RegExp>> = {
  ...Object.fromEntries(MODEL_NAMES.map((name) => [name, SPEC_MODELS[name].aliasPattern])),
  h0: /futil/i,
  h1: /efficacy|safety/i,
  'zero-one': /^0\W?1$/,
  squared: /quadratic|brier/i,
  'cross-entropy': /log|entropy/i,
  log: /log|geometric/i,
};

/** Returns the keyword that `input` misspells or is a synonym of. */
export function suggestKeyword<T extends string>(input: string, keywords: readonly T[]): T | undefined {
  return findClosestMatch(input, keywords) ?? keywords.find((keyword) => KEYWORD_SYNONYMS[keyword]?.test(input));
}

/** Validates a non-section value against the schema. Returns it with keywords normalized, or an `InvalidNode`. */
export function validateLeaf(field: SpecField, structure: SpecStructure): YamlNode {
  const { text, diagnostics } = structure;
  const { key, value, valueSpan, path, definition } = field;
  const { keywords, leaf } = definition;
  const label = truncateText(path);
  const pathError = path === 'data.file' ? detectEscapedPath(value, text) : null;
  if (pathError) {
    diagnostics.report('syntax', pathError.span, pathError.message, pathError.fix);
  } else if (isBlank(field)) {
    if (path === 'title' && value.kind === 'scalar') return { ...value, text: '' };
    const example = getExample(definition).trim();
    const fixes = example ? [createFix(`Write ${example}`, structure.setValue(path, example))] : [];
    diagnostics.report('missing-value', key, `${label} needs a value: ${describeValue(definition)}.`, ...fixes);
  } else if (value.kind === 'scalar' && keywords.length > 0) {
    const input = value.text.trim().toLowerCase();
    if (keywords.includes(input)) return { ...value, text: input };
    const suggestion = suggestKeyword(input, keywords);
    const fixes = (suggestion ? [suggestion] : keywords).map((keyword) => createChangeFix(value, keyword));
    const message = `${label} takes ${describeValue(definition)}, not ${quoteText(value.text)}.`;
    diagnostics.report('unknown-keyword', value, message, ...fixes);
  } else if (value.kind === 'list' && definition.path === 'prior') {
    return value;
  } else if (value.kind === 'list' && value.items.length > SPEC_LIMITS.maxListItems && !path.startsWith('sweep.')) {
    const message = `${path} may list at most ${groupThousands(SPEC_LIMITS.maxListItems)} values.`;
    diagnostics.report('over-limit', key, message);
  } else if (!leaf?.schema.safeParse(toValueShape(value)).success) {
    const fixes = value.kind === 'scalar' || valueSpan !== value ? [] : suggestQuotingFixes(field, text);
    const items = value.kind === 'list' && leaf?.typeName.includes('list') ? value.items : [];
    const span = items.find(({ kind }) => kind !== 'scalar') ?? valueSpan;
    diagnostics.report('wrong-kind', span, `${label} takes ${describeValue(definition)}.`, ...fixes);
  } else if (value.kind === 'list' && value.items.length === 0) {
    diagnostics.report('missing-value', valueSpan, `The list of ${label} is empty.`);
  } else {
    return value;
  }
  return createInvalidNode(value);
}

/** Detects a double-quoted Windows path whose backslashes all form valid escapes. */
function detectEscapedPath(value: YamlNode, source: string): ValueSyntaxError | null {
  if (value.kind !== 'scalar' || value.style !== 'quoted') return null;
  const isEscaped = /[\p{Cc}\u00a0\u2028\u2029]/u.test(value.text);
  return isEscaped ? detectWindowsPath(source.slice(value.start, value.end), value.start) : null;
}

/** `null` and `~` count as blank, except as a column name. */
function isBlank({ value, definition }: SpecField): boolean {
  const isNull = value.kind === 'scalar' && value.style === 'plain' && /^(~|null)$/i.test(value.text);
  return isEmptyScalar(value) || (isNull && !definition.leaf?.typeName.includes('column'));
}

/** Returns a JavaScript value with the structure of `node` and no content, for the schema to check. */
function toValueShape(node: YamlNode): unknown {
  if (node.kind === 'list') return node.items.map(toValueShape);
  return node.kind === 'mapping' ? {} : '';
}

/** YAML parses `title: [draft]` as a list. */
function suggestQuotingFixes({ value, definition }: SpecField, source: string): Fix[] {
  const rawText = source.slice(value.start, value.end);
  const acceptsText = /text|column/.test(definition.leaf?.typeName ?? '') && /^[[{].*$/.test(rawText);
  return acceptsText ? [createQuotingFix(value, rawText)] : [];
}
