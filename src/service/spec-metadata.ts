// Reads and edits a spec without solving it.
import { applyEdits, type Edit } from '../spec/diagnostic';
import { readSpec } from '../spec/read';
import type { ParamOverrides } from './job';

export interface SpecMetadata {
  title: string | null;
  params: ReadonlyMap<string, number>;
  dataFile: string | null;
}

/** Returns null if the spec has an error. */
export function readSpecMetadata(text: string): SpecMetadata | null {
  const { spec } = readSpec(text);
  return spec && { title: spec.title, params: spec.params, dataFile: spec.data?.file ?? null };
}

/** Returns the edits that write `overrides` into the spec's params, in descending order of offset. */
export function buildOverrideEdits(text: string, overrides: ParamOverrides): Edit[] {
  const document = readSpec(text);
  return Object.entries(overrides)
    .map(([name, value]) => document.setValue(`params.${name}`, String(value)))
    .sort((a, b) => b.start - a.start);
}

export function applyOverrides(text: string, overrides: ParamOverrides): string {
  return applyEdits(text, buildOverrideEdits(text, overrides));
}
