// Validates the YAML keys against the schema. A misspelled key is reported, then read as its suggested correction.
import { formatList } from '../numerics/format';
import { createFix, replaceSpan, type Fix } from './diagnostic';
import { truncateText } from './format';
import {
  appliesToModel,
  describeValue,
  findChildKey,
  getExample,
  getKeyModels,
  joinKeyPath,
  ROOT_KEY,
  specializeKey,
} from './keys';
import type { SpecField } from './layout';
import { suggestKeyword, validateLeaf } from './leaf-validation';
import { SPEC_LIMITS } from './limits';
import { MODEL_NAMES } from './schema-parts';
import type { SpecStructure } from './structure';
import { reportOtherModelKey, reportUnknownKey, suggestKey } from './unknown-keys';
import { createInvalidNode, isEmptyScalar, type MappingNode } from './yaml/tree';

/** Records the model and the valid keys in `structure`, and reports the other keys. */
export function validateStructure(structure: SpecStructure): void {
  const { yaml, diagnostics } = structure;
  if (!yaml.root) {
    reportMissingModel(structure, 'The spec is empty. It starts with a model.', MODEL_NAMES);
  } else if (yaml.root.kind === 'mapping') {
    validateRoot(yaml.root, structure);
  } else if (yaml.root.kind !== 'invalid') {
    diagnostics.report('wrong-kind', structure.getSpan(), 'A spec is a set of keys, such as "model: poisson".');
  }
}

function validateRoot(root: MappingNode, structure: SpecStructure): void {
  const modelNode = root.entries.find(({ key }) => suggestKey(ROOT_KEY.children, key.text)?.name === 'model')?.value;
  const explicitModel = modelNode?.kind === 'scalar' ? suggestKeyword(modelNode.text, MODEL_NAMES) : undefined;
  const modelsByKey = root.entries.map(({ key }) => getKeyModels(findChildKey(ROOT_KEY, key.text) ?? ROOT_KEY));
  const inferredModel = modelsByKey.find((models) => models.length === 1)?.[0];
  structure.model = explicitModel ?? inferredModel ?? 'poisson';
  if (!explicitModel && !inferredModel) structure.uncertainSections.add('');
  validateSection(root, { definition: ROOT_KEY, path: '', children: structure.topLevelFields }, structure);
  for (const report of structure.deferredReports) if (!structure.diagnostics.isFull) report();
  if (!modelNode && structure.yaml.isComplete) {
    const message = `The spec needs a model: ${formatList(MODEL_NAMES, 'or')}.`;
    reportMissingModel(structure, message, inferredModel ? [inferredModel] : MODEL_NAMES);
  }
  for (const field of structure.fields.values()) checkRequiredKeys(field, structure);
}

function reportMissingModel(structure: SpecStructure, message: string, models: readonly string[]): void {
  const fixes = models.map((model) => createFix(`Add model: ${model}`, structure.setValue('model', model)));
  structure.diagnostics.report('missing-key', structure.getSpan(), message, ...fixes);
}

function checkRequiredKeys({ path, value, definition, children }: SpecField, structure: SpecStructure): void {
  if (structure.diagnostics.isFull || (value.kind !== 'mapping' && definition.leaf)) return;
  const missingKeys = definition.children.filter(
    ({ name, isRequired }) => isRequired && !structure.fields.has(joinKeyPath(path, name)),
  );
  const [first] = missingKeys;
  if (!first) return;
  const message = `${path} needs ${formatList(missingKeys.map(({ name }) => name))}.`;
  const entries = missingKeys.map((child) => `${child.name}: ${getExample(child)}`);
  if (children.length === 0) structure.reportMissingKey(path, message, [path, `{ ${entries.join(', ')} }`]);
  else structure.reportMissingKey(path, message, [joinKeyPath(path, first.name), getExample(first)]);
}

/** The root, or the field whose value is a section. */
type SectionOwner = Pick<SpecField, 'definition' | 'path' | 'children'>;

function validateSection(section: MappingNode, owner: SectionOwner, structure: SpecStructure): void {
  const { diagnostics, fields } = structure;
  const presentKeys = new Set(section.entries.map(({ key }) => findChildKey(owner.definition, key.text)));
  const context = { structure, section, definition: owner.definition, path: owner.path, presentKeys };
  for (const entry of section.entries) {
    if (diagnostics.isFull || structure.deferredReports.length > SPEC_LIMITS.maxErrors) return;
    const child = findChildKey(owner.definition, entry.key.text) ?? reportUnknownKey(entry, context);
    if (!child) continue;
    const name = child.name === '*' ? entry.key.text : child.name;
    const path = joinKeyPath(owner.path, name);
    const definition = specializeKey(child, structure.model);
    const field: SpecField = { ...entry, name, path, definition, parent: section, children: [] };
    if (fields.has(path)) {
      const message = `${truncateText(path)} is given twice.`;
      if (!entry.isMerged) diagnostics.report('duplicate-key', entry.key, message, structure.createRemovalFix(field));
    } else if (!appliesToModel(child, structure.model)) {
      reportOtherModelKey(field, context);
    } else {
      fields.set(path, field);
      owner.children.push(field);
      validateValue(field, structure);
    }
  }
}

function validateValue(field: SpecField, structure: SpecStructure): void {
  const { value, definition } = field;
  if (value.kind === 'invalid') return;
  if (value.kind === 'mapping' && definition.children.length > 0) {
    validateSection(value, field, structure);
  } else if (definition.leaf) {
    field.value = validateLeaf(field, structure);
  } else if (!isEmptyScalar(value)) {
    const message = `${field.path} takes ${describeValue(definition)}.`;
    structure.diagnostics.report('wrong-kind', field.valueSpan, message, ...suggestPairFixes(field));
    field.value = createInvalidNode(value);
  }
}

/** Suggests `{ h0: 1, h1: 5 }` for `rates: [1, 5]` and for `rates: 1, 5`. */
function suggestPairFixes({ value, valueSpan, definition }: SpecField): Fix[] {
  const itemTexts = value.kind === 'list' ? value.items.map((item) => (item.kind === 'scalar' ? item.text : '')) : [];
  const texts = value.kind === 'scalar' ? value.text.split(', ') : itemTexts;
  const isPair = texts.length === 2 && texts.every((text) => /^[^,[\]{}:#]+$/.test(text));
  if (!isPair || definition.children[0].name !== 'h0') return [];
  const pair = `{ h0: ${texts[0]}, h1: ${texts[1]} }`;
  return [createFix(`Write ${pair}`, replaceSpan(valueSpan, pair))];
}
