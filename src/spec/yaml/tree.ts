import { createFix, replaceSpan, type Edit, type Fix, type Span } from '../diagnostic';

/** A scalar as text: YAML's implicit typing of numbers, dates and booleans is not applied. */
export interface ScalarNode extends Span {
  kind: 'scalar';
  text: string;
  style: 'plain' | 'quoted' | 'block';
  /** True inside braces or brackets, where a comma ends a plain scalar. */
  isInFlow: boolean;
}

export interface ListNode extends Span {
  kind: 'list';
  items: YamlNode[];
  isFlow: boolean;
}

export interface MappingNode extends Span {
  kind: 'mapping';
  entries: MappingEntry[];
  isFlow: boolean;
}

/** A value whose error has already been reported. */
export interface InvalidNode extends Span {
  kind: 'invalid';
}

export type YamlNode = ScalarNode | ListNode | MappingNode | InvalidNode;

export interface MappingEntry {
  key: ScalarNode;
  /** Aliases are resolved. A key with no value has an empty scalar. */
  value: YamlNode;
  /** Span of the value in the source: `value` itself, or the span of the alias that refers to it. */
  valueSpan: Span;
  /** True if included by the merge key `<<`. */
  isMerged: boolean;
}

export function createPlainScalar(source: string, { start, end }: Span, isInFlow: boolean): ScalarNode {
  return { kind: 'scalar', start, end, text: source.slice(start, end), style: 'plain', isInFlow };
}

export function createInvalidNode({ start, end }: Span): InvalidNode {
  return { kind: 'invalid', start, end };
}

export function isEmptyScalar(node: YamlNode): boolean {
  return node.kind === 'scalar' && node.text === '';
}

/** Returns the items of a list. Any other value is a one-item list. */
export function getListItems(node: YamlNode): YamlNode[] {
  return node.kind === 'list' ? node.items : [node];
}

/** Maps `part` of `scalar.text` to `source`, across quotes and folds. After an escape, returns the entire span. */
export function toSourceSpan(source: string, scalar: ScalarNode, part: Span): Span {
  const { text, style } = scalar;
  const textStart = style === 'block' ? source.indexOf('\n', scalar.start) : scalar.start + Number(style === 'quoted');
  if (source.startsWith(text, textStart)) return { start: textStart + part.start, end: textStart + part.end };
  let start = textStart;
  let end = textStart;
  for (let index = 0; index < part.end; index++) {
    if (/\s/.test(text[index] ?? ' ')) continue;
    while (/\s/.test(source[end])) end++;
    if (source[end] !== text[index]) return { start: scalar.start, end: scalar.end };
    if (index <= part.start) start = end;
    end++;
  }
  return { start: part.start === part.end ? end : start, end };
}

/** Serializes `text` as a YAML scalar, quoted only if necessary. */
export function toYamlScalar(text: string, isInFlow: boolean): string {
  const isUnsafe = /^[\s!&*|>%@`'"#,[\]{}]|^[-?:](\s|$)|:(\s|$)|\s#|\s$|\n/.test(text);
  return isUnsafe || (isInFlow && /[,[\]{}]/.test(text)) ? JSON.stringify(text) : text;
}

/** Serializes `node` in single-line flow style. */
export function toFlowYaml(node: YamlNode): string {
  if (node.kind === 'list') return `[${node.items.map(toFlowYaml).join(', ')}]`;
  if (node.kind !== 'mapping') return node.kind === 'scalar' ? toYamlScalar(node.text, true) : '';
  return `{ ${node.entries.map(({ key, value }) => `${toFlowYaml(key)}: ${toFlowYaml(value)}`).join(', ')} }`;
}

/** Returns an edit that replaces the scalar's text. A quoted scalar stays quoted, so JSON stays valid. */
export function rewriteScalar(scalar: ScalarNode, text: string): Edit {
  return replaceSpan(scalar, scalar.style === 'quoted' ? JSON.stringify(text) : toYamlScalar(text, scalar.isInFlow));
}

/** Returns the fix "Write `text`", which replaces the scalar's text. */
export function createWriteFix(scalar: ScalarNode, text: string): Fix {
  return createFix(`Write ${text}`, rewriteScalar(scalar, text));
}

/** Returns the fix "Change to `name`", which replaces a key, keyword or param name. */
export function createChangeFix(scalar: ScalarNode, name: string): Fix {
  return createFix(`Change to ${name}`, rewriteScalar(scalar, name));
}

/** Returns a fix that replaces `span` with `text` in double quotes. */
export function createQuotingFix(span: Span, text: string, title = 'Put it in quotes'): Fix {
  return createFix(title, replaceSpan(span, JSON.stringify(text)));
}
