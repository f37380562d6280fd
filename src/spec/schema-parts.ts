import * as z from 'zod/mini';
import type { ModelName } from '../core/index';
import type { SpecModel } from './models';

export const MODEL_NAMES = ['poisson', 'wiener', 'binomial', 'two-rates'] as const satisfies ModelName[];

/** Documentation and editor metadata of a key. Descriptions are Markdown. */
export interface KeyMetadata {
  description: string;
  /** Completion value in snippet syntax: `${1:x}` is a placeholder. Defaults to `$1`, an empty placeholder. */
  snippet?: string;
  default?: string;
  /** Restricts the key to these models. */
  model?: ModelName | readonly ModelName[];
  /** Keys of a section that share a group are mutually exclusive. */
  group?: string;
  /** Lower-case alternative names, for suggestions. Includes other models' equivalent keys. */
  synonyms?: readonly string[];
  /** Common name of 1 minus this value, such as `power`. */
  complement?: string;
  /** Physical dimension, for the quick fix that converts a value with a unit. */
  dimension?: 'time' | 'per-time' | 'either' | 'steps' | 'per-step';
  /** The free variable of the key's formula. */
  variable?: string;
  /** Additional completion values, with their descriptions. */
  suggestions?: Readonly<Record<string, string>>;
  /** Returns the metadata that replaces these defaults for `model`. */
  getModelOverrides?(model: SpecModel): Partial<KeyMetadata>;
}

type KeyOverrides = Partial<KeyMetadata>;

/** Applies `getOverrides` only to models whose sample size is a count of trials or events. */
export function overrideIfDiscrete(getOverrides: (unit: string) => KeyOverrides): (model: SpecModel) => KeyOverrides {
  return ({ stepUnit }) => (stepUnit ? getOverrides(stepUnit) : {});
}

export type ScalarSchema = z.ZodMiniUnion<readonly [z.ZodMiniString, z.ZodMiniNumber]>;

/** Display names of value schemas, for messages and the reference page. */
export const TYPE_NAMES = z.registry<{ name: string }>();
export const KEY_METADATA = new Map<unknown, KeyMetadata>();

export function registerType<Schema extends z.ZodMiniType>(name: string, schema: Schema): Schema {
  TYPE_NAMES.add(schema, { name });
  return schema;
}

/** The reader treats every scalar as text. `z.number()` is for editors that validate against the JSON Schema. */
export function defineScalarType(name: string): ScalarSchema {
  return registerType(name, z.union([z.string(), z.number()]));
}

/** Returns a type that accepts a list of `item`, or a single `item`. */
export function defineListType<T extends z.ZodMiniType>(name: string, item: T): z.ZodMiniUnion<[z.ZodMiniArray<T>, T]> {
  return registerType(name, z.union([z.array(item), item]));
}

export function defineOptional<T extends z.ZodMiniType>(schema: T, metadata: KeyMetadata): z.ZodMiniOptional<T> {
  return registerKey(z.optional(schema), metadata);
}

export function defineRequired<T extends z.ZodMiniType>(schema: T, metadata: KeyMetadata): z.ZodMiniNonOptional<T> {
  return registerKey(z.nonoptional(schema), metadata);
}

/** `key` is a wrapper with its own identity in `KEY_METADATA`, since value schemas are shared. */
function registerKey<Key>(key: Key, metadata: KeyMetadata): Key {
  KEY_METADATA.set(key, metadata);
  return key;
}

export const textSchema = defineScalarType('text');
export const numberSchema = defineScalarType('a number');
export const numberListSchema = defineListType('a list of numbers', numberSchema);
