import { readSpec } from '../service/documents';
import type { ParamOverrides } from '../service/job';

/**
 * Returns the `overrides` that remain valid after an edit. An override is dropped if its param is edited or deleted,
 * but not if only a param in its formula is. Returns null if `newText` is invalid, since the edit is then ambiguous.
 */
export function retainOverrides(
  overrides: ParamOverrides,
  oldText: string | null,
  newText: string,
): ParamOverrides | null {
  const newDocument = readSpec(newText);
  if (!newDocument.spec) return null;
  const oldDocument = oldText === null ? newDocument : readSpec(oldText);
  const isRetained = (name: string): boolean => {
    const [oldValue, newValue] = [oldDocument, newDocument].map((document) => {
      const { start, end } = document.setValue(`params.${name}`, '0');
      return document.text.slice(start, end).trim();
    });
    return newDocument.hasKey(`params.${name}`) && (!oldDocument.spec || oldValue === newValue);
  };
  return Object.fromEntries(Object.entries(overrides).filter(([name]) => isRetained(name)));
}
