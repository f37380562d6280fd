import type * as z from 'zod/mini';
import type { ModelName } from '../core/index';
import { formatList } from '../numerics/format';
import { SPEC_MODELS } from './models';
import { SPEC_SCHEMA, type KeyPath } from './schema';
import { TYPE_NAMES, KEY_METADATA, type KeyMetadata } from './schema-parts';

/** A schema key with its metadata, as a tree node. */
export interface KeyDefinition extends KeyMetadata {
  /** `*` for a user-defined name. */
  name: string;
  path: string;
  snippet: string;
  isRequired: boolean;
  /** Nested keys; empty unless the value may be a section. */
  children: KeyDefinition[];
  /** Schema and display name of its non-section value, if it accepts one. */
  leaf: { schema: z.ZodMiniType; typeName: string } | null;
  keywords: readonly string[];
}

type KeySchema = z.ZodMiniOptional<z.ZodMiniType> | z.ZodMiniNonOptional<z.ZodMiniType>;

export const ROOT_KEY: KeyDefinition = {
  name: '',
  path: '',
  description: 'A sequential test of two hypotheses.',
  snippet: '',
  isRequired: true,
  children: buildChildKeys(SPEC_SCHEMA, ''),
  leaf: null,
  keywords: [],
};

/** Matches `name` case-insensitively. */
export function findChildKey(parent: KeyDefinition, name: string): KeyDefinition | undefined {
  const lowerCase = name.toLowerCase();
  return parent.children.find((child) => child.name === lowerCase || child.name === '*');
}

/** Returns the models that the key is restricted to; empty if it applies to all. */
export function getKeyModels({ model }: KeyDefinition): readonly ModelName[] {
  return typeof model === 'string' ? [model] : (model ?? []);
}

export function appliesToModel(key: KeyDefinition, model: ModelName): boolean {
  return !key.model || getKeyModels(key).includes(model);
}

/** Returns `key` with the metadata overrides of `model` applied. */
export function specializeKey(key: KeyDefinition, model: ModelName | undefined): KeyDefinition {
  return model && key.getModelOverrides ? { ...key, ...key.getModelOverrides(SPEC_MODELS[model]) } : key;
}

export function joinKeyPath(parent: string, name: string): string {
  return parent === '' ? name : `${parent}.${name}`;
}

/** Describes the values that a key accepts, for messages. */
export function describeValue({ leaf, children, keywords }: KeyDefinition): string {
  const names = children.map(({ name }) => name);
  const section = names[0] === '*' ? 'names with their values' : `the keys ${formatList(names)}`;
  const leafName = keywords.length > 0 ? formatList(keywords, 'or') : leaf?.typeName;
  return [...(leafName ? [leafName] : []), ...(names.length > 0 ? [section] : [])].join(', or ');
}

/** Expands a key's snippet to plain text, using each placeholder's default or first choice. */
export function getExample({ snippet }: Pick<KeyDefinition, 'snippet'>): string {
  return snippet.replace(/\$\{\d+\|([^,|]*)[^}]*\}|\$\{\d+:([^}]*)\}|\$\d+/g, '$1$2');
}

export function getExampleForPath(path: KeyPath, model: ModelName): string {
  const definition = path.split('.').reduce((key, name) => findChildKey(key, name) ?? key, ROOT_KEY);
  return getExample(specializeKey(definition, model));
}

function buildChildKeys(schema: z.ZodMiniType, parent: string): KeyDefinition[] {
  const shape = (schema as z.ZodMiniObject).shape ?? { '*': (schema as z.ZodMiniRecord).def.valueType };
  return Object.entries(shape).map(([name, key]) => buildKeyDefinition(name, parent, key as KeySchema));
}

function buildKeyDefinition(name: string, parent: string, key: KeySchema): KeyDefinition {
  const path = joinKeyPath(parent, name);
  const value = key.def.innerType;
  const isUnion = value.def.type === 'union' && !TYPE_NAMES.has(value);
  const options = isUnion ? (value as z.ZodMiniUnion<z.ZodMiniType[]>).def.options : [value];
  const section = options.find(({ def }) => def.type === 'object' || def.type === 'record');
  const leaf = options.find((option) => option !== section);
  const keywords = leaf?.def.type === 'enum' ? (leaf as z.ZodMiniEnum).options.map(String) : [];
  return {
    snippet: '$1',
    ...(KEY_METADATA.get(key) as KeyMetadata),
    name,
    path,
    isRequired: key.def.type === 'nonoptional' && name !== '*',
    children: section ? buildChildKeys(section, path) : [],
    leaf: leaf ? { schema: leaf, typeName: TYPE_NAMES.get(leaf)?.name ?? 'a keyword' } : null,
    keywords,
  };
}
