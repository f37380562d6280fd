import type { ModelName } from '../core/index';
import { formatList } from '../numerics/format';
import { createFix, insertText, type Fix } from './diagnostic';
import { appliesToModel, getKeyModels, ROOT_KEY, type KeyDefinition } from './keys';
import type { SpecEntry, SpecField } from './layout';
import type { SpecStructure } from './structure';
import { normalizeWord, findClosestMatch } from './suggest';
import { quoteText } from './format';
import { createChangeFix, isEmptyScalar, rewriteScalar, type MappingEntry, type MappingNode } from './yaml/tree';

/** The section that contains a key. */
interface KeyContext {
  structure: SpecStructure;
  section: MappingNode;
  definition: KeyDefinition;
  path: string;
  /** Definitions of the keys present in the section. */
  presentKeys: Set<KeyDefinition | undefined>;
}

export function reportOtherModelKey(field: SpecField, context: KeyContext): void {
  const { structure, path, presentKeys } = context;
  const { key, definition } = field;
  const alternatives = context.definition.children.filter(
    (other) => definition.group && other.group === definition.group && appliesToModel(other, structure.model),
  );
  const isSubstitute = alternatives.length > 0 && !alternatives.some((alternative) => presentKeys.has(alternative));
  if (isSubstitute) structure.uncertainSections.add(path);
  const counterpart = isSubstitute && alternatives.find(({ synonyms }) => synonyms?.includes(definition.name));
  const models = getKeyModels(definition);
  const message = `${field.path} belongs to the ${formatList(models)} ${models.length > 1 ? 'models' : 'model'}, and this spec is ${structure.model}.`;
  structure.deferredReports.push(() => {
    const fixes = counterpart ? [createChangeFix(key, counterpart.name)] : [];
    for (const model of isSubstitute ? models : [])
      fixes.push(createFix(`Change the model to ${model}`, structure.setValue('model', model)));
    structure.diagnostics.report('other-model', key, message, ...fixes, structure.createRemovalFix(field));
  });
}

/** Reports a key that the section's schema lacks. Returns its correction if that is unambiguous. */
export function reportUnknownKey(entry: MappingEntry, context: KeyContext): KeyDefinition | undefined {
  const { structure, section, definition, path, presentKeys } = context;
  const { key, value } = entry;
  const validKeys = definition.children.filter((child) => appliesToModel(child, structure.model));
  const matches = findKeysByName(key.text, structure.model);
  const indentFixes = suggestIndentFixes(entry, matches, context);
  const absentKeys = validKeys.filter((child) => !presentKeys.has(child));
  const suggestion =
    indentFixes.length > 0 ? undefined : (suggestKey(absentKeys, key.text) ?? findSoleAbsentKey(key.text, absentKeys));
  const prefix = `${path === '' ? 'A spec' : path} has no key ${quoteText(key.text)}.`;
  const complement = absentKeys.find((child) => child.complement === key.text.toLowerCase());
  if (complement && value.kind === 'scalar') {
    const formula = /^[\w.%]+$/.test(value.text) ? `1 - ${value.text}` : `1 - (${value.text})`;
    const edits = [rewriteScalar(key, complement.name), rewriteScalar(value, formula)];
    const fix = createFix(`Write ${complement.name}: ${formula}`, ...edits);
    const message = `${prefix} Give ${complement.name}, which is 1 minus the ${complement.complement}.`;
    structure.diagnostics.report('unknown-key', key, message, fix);
    structure.uncertainSections.add(path);
    return undefined;
  }
  if (suggestion && (value.kind === 'mapping' || suggestion.leaf || matches.length === 0)) {
    presentKeys.add(suggestion);
    const fix = createChangeFix(key, suggestion.name);
    structure.diagnostics.report('unknown-key', key, `${prefix} Did you mean ${suggestion.name}?`, fix);
    return suggestion;
  }
  // Allowed at the top level: `$schema`, which editors use, and keys that only define an anchor.
  const isIgnorable = key.text === '$schema' || structure.yaml.aliasTargets.has(value);
  if (path === '' && matches[0]?.name !== key.text.toLowerCase() && isIgnorable && !suggestKey(validKeys, key.text))
    return undefined;
  const parents = matches.map(getParentPath);
  // An unknown top-level key may be a param that is missing its indentation.
  for (const sectionPath of [path, ...parents, ...(path === '' && matches.length === 0 ? ['params'] : [])])
    structure.uncertainSections.add(sectionPath);
  const validNames = validKeys.map(({ name }) => name);
  const hint = matches.length > 0 ? describeValidParents(parents) : `Its keys are ${formatList(validNames)}.`;
  structure.deferredReports.push(() => {
    const misplaced = { ...entry, parent: section };
    const unusedMatches = matches.filter((match) => !match.path.includes('*') && !structure.fields.has(match.path));
    const fixes =
      indentFixes.length > 0 ? indentFixes : unusedMatches.map((match) => createMoveFix(misplaced, match, structure));
    if (fixes.length === 0) fixes.push(structure.createRemovalFix(misplaced));
    structure.diagnostics.report('unknown-key', key, `${prefix} ${hint}`, ...fixes);
  });
  return undefined;
}

/** Returns the keys named `input` in any section; failing that, required keys with that synonym, such as `alpha`. */
function findKeysByName(input: string, model: ModelName): KeyDefinition[] {
  const [keys, name] = [listDescendantKeys(ROOT_KEY, model), input.toLowerCase()];
  const exactMatches = keys.filter((key) => key.name === name);
  if (exactMatches.length > 0 || name.length < 2) return exactMatches;
  return keys.filter((key) => key.isRequired && key.synonyms?.includes(name) && key.path.split('.').length === 2);
}

/** Returns all keys nested in `parent` that apply to `model`. */
function listDescendantKeys(parent: KeyDefinition, model: ModelName): KeyDefinition[] {
  const children = parent.children.filter((child) => appliesToModel(child, model));
  return children.flatMap((child) => [child, ...listDescendantKeys(child, model)]);
}

function getParentPath({ path }: KeyDefinition): string {
  return path.split('.').slice(0, -1).join('.');
}

function createMoveFix(misplaced: SpecEntry, target: KeyDefinition, structure: SpecStructure): Fix {
  const parent = getParentPath(target);
  const title = parent ? `Move it under ${parent}` : 'Move it to the top level';
  return createFix(title, ...structure.moveField(misplaced, target.path));
}

/** Returns the key that has `input` as a synonym; failing that, the key that `input` misspells. */
export function suggestKey(keys: readonly KeyDefinition[], input: string): KeyDefinition | undefined {
  const names = keys.map(({ name }) => name);
  const closestName = findClosestMatch(input, names);
  const isInput = (synonym: string): boolean => normalizeWord(synonym) === normalizeWord(input);
  return keys.find(({ synonyms }) => synonyms?.some(isInput)) ?? keys.find(({ name }) => name === closestName);
}

/** Returns the only absent key if it has the same initial as `input`: `h1` for `{ h0: 1, h2: 5 }`. */
function findSoleAbsentKey(input: string, absentKeys: readonly KeyDefinition[]): KeyDefinition | undefined {
  return absentKeys.length === 1 && absentKeys[0].name[0] === input[0]?.toLowerCase() ? absentKeys[0] : undefined;
}

function describeValidParents(parents: readonly string[]): string {
  const names = parents.map((parent) => parent.replace('.*', ''));
  return parents.includes('') ? 'It belongs at the top level.' : `It belongs under ${formatList(names, 'or')}.`;
}

/** Suggests indenting a key that is valid in the preceding section. */
function suggestIndentFixes(entry: MappingEntry, matches: readonly KeyDefinition[], context: KeyContext): Fix[] {
  const { key, valueSpan } = entry;
  const { structure, section } = context;
  const { text, topLevelFields } = structure;
  const previous = topLevelFields.at(-1);
  if (previous?.parent !== section || section.isFlow || text.slice(key.end, valueSpan.end).includes('\n')) return [];
  const { value, definition } = previous;
  const isBlockSection = isEmptyScalar(value) || (value.kind === 'mapping' && !value.isFlow);
  const childMatches = matches.filter((match) => definition.children.includes(match));
  if (!isBlockSection || !childMatches.some(({ name }) => name === key.text.toLowerCase())) return [];
  const getColumn = (offset: number): number => offset - text.lastIndexOf('\n', offset);
  const indentWidth = isEmptyScalar(value) ? 2 : getColumn(value.start) - getColumn(key.start);
  return [createFix(`Indent under ${previous.name}`, insertText(key.start, ' '.repeat(Math.max(indentWidth, 1))))];
}
