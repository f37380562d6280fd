import { readSpec } from '../spec/read';
import type { ParamOverrides, SpecDocument } from '../spec/spec';
import { formatList } from '../numerics/format';
import { createError } from './diagnostics/constructors';

export { evaluateNumericInput } from '../formula/user-input';
export { SPEC_LIMITS } from '../spec/limits';
export { readSpec, type SpecDocument };

/** Returns a copy of `document` with no spec and this error as its only diagnostic. */
export function toErrorDocument(document: SpecDocument, code: string, message: string): SpecDocument {
  return { ...document, spec: null, diagnostics: [createError(code, document.getSpan('model'), message)] };
}

/** Parses a spec with `params` overriding its values. An undeclared name is an error, so that typos are reported. */
export function readSpecWithParams(text: string, params: ParamOverrides, dataFile?: string): SpecDocument {
  const document = readSpec(text, params, dataFile);
  const declaredParams = document.spec?.params;
  const unknownName = Object.keys(params).find((name) => declaredParams?.has(name) === false);
  if (unknownName === undefined) return document;
  const paramList = formatList([...(declaredParams?.keys() ?? [])], 'and');
  const namesText = paramList ? `Its params are ${paramList}.` : 'It has no params section.';
  return toErrorDocument(document, 'unknown-param', `The spec has no param ${unknownName}. ${namesText}`);
}

/** Returns `document`, or an error document if the spec is valid but lacks `section`. */
export function requireSection(document: SpecDocument, section: 'data' | 'sweep'): SpecDocument {
  if (!document.spec || document.hasKey(section)) return document;
  const purpose =
    section === 'data'
      ? 'says which column to read, such as data: { file: log.csv, counts: errors }'
      : 'names a param and its values, such as sweep: { b: [1, 2, 3] }';
  return toErrorDocument(document, 'missing-key', `This spec has no ${section} section. Add one that ${purpose}.`);
}
