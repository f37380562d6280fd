import type { ModelName } from '../../core/index';
import type { DataSource } from '../../data/request';
import { FORMULA_CONSTANTS, FORMULA_FUNCTIONS } from '../../formula/functions';
import type { Span } from '../../spec/diagnostic';
import {
  appliesToModel,
  describeValue,
  getExample,
  joinKeyPath,
  specializeKey,
  type KeyDefinition,
} from '../../spec/keys';
import { MODEL_NAMES } from '../../spec/schema-parts';
import { truncateText } from '../../spec/format';
import { toYamlScalar } from '../../spec/yaml/tree';
import { scanSpec, type CursorContext, type ScanResult } from './cursor';
import { listDataSuggestions, needsDataFile } from './data-completion';
import { formatKeyDocumentation } from './documentation';
import { SPEC_TEMPLATES } from './templates';

export interface Completion {
  label: string;
  kind: 'key' | 'value' | 'param' | 'function' | 'column' | 'template';
  /** The span that `text` replaces. */
  span: Span;
  text: string;
  /** `text` with tab stops, for editors that support snippets. */
  snippet?: string;
  detail?: string;
  /** Markdown. */
  documentation?: string;
}

export interface PreparedCompletion {
  /** The data file to pass to `getItems`, if the cursor is at a column name or a cell value. */
  dataFile: string | null;
  /** Returns the completions, most relevant first. */
  getItems(data?: DataSource): Completion[];
}

/** Mutually exclusive keys that do not share a `group` in the schema. */
const EXCLUSIVE_KEYS: readonly (readonly string[])[] = [
  ['targets', 'costs.miss'],
  ['targets', 'costs.false_alarm'],
  ['looks', 'deadline'],
  ['looks', 'look_every'],
];

export function prepareCompletion(text: string, offset: number): PreparedCompletion {
  const { cursor, values } = scanSpec(text, offset);
  if (!cursor) return { dataFile: null, getItems: () => [] };
  const model = MODEL_NAMES.find((name) => name === values.get('model')?.toLowerCase());
  const definition = specializeKey(cursor.definition, model);
  const context = { text, offset, cursor: { ...cursor, definition }, values, model };
  const getSpecCompletions = (): Completion[] =>
    cursor.expects === 'key' ? completeKeys(context) : [...completeValues(context), ...completeFormulaNames(context)];
  return {
    dataFile: (needsDataFile(cursor) && values.get('data.file')) || null,
    getItems: (data) => [...(data ? completeFromData(context, data) : []), ...getSpecCompletions()],
  };
}

interface CompletionContext extends ScanResult {
  text: string;
  offset: number;
  cursor: CursorContext;
  model: ModelName | undefined;
}

function completeKeys(context: CompletionContext): Completion[] {
  const { text, cursor, values } = context;
  const span = getWordSpan(context);
  const isNameOnly =
    /^["']?[ \t]*:/.test(text.slice(span.end, span.end + 20)) || /["']/.test(text[span.start - 1] ?? '');
  const keys = listCandidateKeys(context).map(([name, definition]): Completion => {
    const snippet = isNameOnly ? name : `${name}:${buildValueSnippet(definition, context)}`;
    const details = { detail: describeValue(definition), documentation: formatKeyDocumentation(definition) };
    return { label: name, kind: 'key', span, text: getExample({ snippet }), snippet, ...details };
  });
  const isEmptyFile = values.size === 0 && !cursor.inFlow && !isNameOnly;
  return isEmptyFile ? [...completeTemplates(span), ...keys] : keys;
}

function listCandidateKeys({ cursor, values, model }: CompletionContext): [string, KeyDefinition][] {
  const { path, definition } = cursor;
  const isUnavailable = (key: string): boolean =>
    values.has(key) || EXCLUSIVE_KEYS.some((keys) => keys.includes(key) && keys.some((other) => values.has(other)));
  const usedGroups = definition.children
    .filter((child) => values.has(joinKeyPath(path, child.name)))
    .map(({ group }) => group);
  return definition.children
    .filter((child) => (!model || appliesToModel(child, model)) && !(child.group && usedGroups.includes(child.group)))
    .toSorted((a, b) => Number(b.isRequired) - Number(a.isRequired))
    .flatMap((child) => {
      const names = child.name !== '*' ? [child.name] : path === 'sweep' ? [...extractParams(values).keys()] : [];
      return names.map((name): [string, KeyDefinition] => [name, specializeKey(child, model)]);
    })
    .filter(([name]) => !isUnavailable(joinKeyPath(path, name)));
}

/** Returns the snippet that follows the key's colon. In YAML flow style, a nested section must be in flow style too. */
function buildValueSnippet({ path, snippet }: KeyDefinition, { cursor, values }: CompletionContext): string {
  const [firstParam] = extractParams(values).keys();
  let adapted =
    path === 'sweep' && /^\w+$/.test(firstParam ?? '') ? snippet.replace('${1:a}', `\${1:${firstParam}}`) : snippet;
  if (path === 'costs' && values.has('targets')) adapted = adapted.split('\n', 2).join('\n');
  if (!adapted.startsWith('\n')) return ` ${adapted}`;
  return cursor.inFlow ? ` { ${adapted.trim().split(/\n\s*/).join(', ')} }` : adapted;
}

function completeTemplates(span: Span): Completion[] {
  return SPEC_TEMPLATES.map(({ label, description, lines }) => {
    const snippet = `${lines.join('\n')}\n`;
    const text = getExample({ snippet });
    const documentation = `${description}\n\n\`\`\`seqtest\n${text}\`\`\``;
    return { label, kind: 'template', span, text, snippet, documentation };
  });
}

function completeValues(context: CompletionContext): Completion[] {
  const { definition, inList, start } = context.cursor;
  const span = getValueSpan(context);
  const separator = context.text[span.start - 1] === ':' ? ' ' : '';
  // Enter accepts the first item, which must not turn a typed `0.2` into `0.2 <= p <= 0.6`.
  const prefix = context.text.slice(span.start, context.offset).toLowerCase();
  const values = Object.entries(definition.suggestions ?? {})
    .filter(([label]) => label.startsWith(prefix) && !/^\d/.test(prefix))
    .map(([label, detail]): Completion => ({ label, kind: 'value', span, text: separator + label, detail }));
  const snippet = buildValueSnippet(definition, context).replace(/^ /, separator);
  const isCollectionSnippet = /^[[{]/.test(snippet.trim()) && !inList && start === context.offset;
  const text = getExample({ snippet });
  return isCollectionSnippet ? [...values, { label: text.trim(), kind: 'value', span, text, snippet }] : values;
}

function completeFromData(context: CompletionContext, data: DataSource): Completion[] {
  const { cursor, text } = context;
  const span = getValueSpan(context);
  const isQuoted = span.start > cursor.start;
  const colon =
    cursor.expects === 'key' && !isQuoted && !/^[ \t]*:/.test(text.slice(span.end, span.end + 20)) ? ': ' : '';
  return listDataSuggestions(context, data).map((suggestion) => ({
    ...suggestion,
    span,
    text: (isQuoted ? suggestion.label : toYamlScalar(suggestion.label, cursor.inFlow)) + colon,
  }));
}

/** Returns the identifiers that a formula can use: its variable, params, functions and constants. */
function completeFormulaNames(context: CompletionContext): Completion[] {
  const { text, cursor } = context;
  const { path, definition } = cursor;
  const span = getWordSpan(context);
  const acceptsFormula = /number|formula|inequality/.test(definition.leaf?.typeName ?? '');
  if (!acceptsFormula || text[span.start - 1] === ':' || /^[\d.]/.test(text.slice(span.start, span.end))) return [];
  const toItem = (label: string, detail: string): Completion => ({ label, kind: 'param', span, text: label, detail });
  // Editors rank an exact match first, so Enter would accept `min` instead of `minimax`.
  const suggested = span.start === cursor.start ? Object.keys(definition.suggestions ?? {}) : [];
  const functions = FORMULA_FUNCTIONS.filter(({ name }) => !suggested.some((label) => label.startsWith(name)));
  const params = [...extractParams(context.values)].filter(([name]) => path !== `params.${name}`);
  return [
    ...(definition.variable ? [toItem(definition.variable, `The variable of ${path}`)] : []),
    ...params.map(([name, value]) => toItem(name, `= ${truncateText(value)}`)),
    ...functions.map(({ name, signature, documentation }): Completion => {
      const item: Completion = { ...toItem(name, signature), kind: 'function', documentation };
      return text[span.end] === '(' ? item : { ...item, snippet: `${name}($1)` };
    }),
    ...FORMULA_CONSTANTS.map(({ name, documentation }) => toItem(name, documentation)),
  ];
}

function extractParams(values: ScanResult['values']): Map<string, string> {
  const params = [...values].filter(([path]) => path.startsWith('params.') && !path.endsWith('<<'));
  return new Map(params.map(([path, value]) => [path.slice('params.'.length), value]));
}

const WORD_CHARACTER = /[\p{L}\d_.]/u;

function getWordSpan({ text, offset }: CompletionContext): Span {
  let [start, end] = [offset, offset];
  while (WORD_CHARACTER.test(text[start - 1] ?? '')) start--;
  while (WORD_CHARACTER.test(text[end] ?? '')) end++;
  return { start, end };
}

/** Returns the span from the value's start on this line, after any quote, to the end of the word at the cursor. */
function getValueSpan(context: CompletionContext): Span {
  const { text, cursor, offset } = context;
  const start = cursor.start + (cursor.start < offset && /["']/.test(text[cursor.start]) ? 1 : 0);
  return { start: Math.max(start, text.lastIndexOf('\n', offset - 1) + 1), end: getWordSpan(context).end };
}
