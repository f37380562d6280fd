import { applyEdits, containsSpan, replaceSpan, type Edit, type Span } from '../../spec/diagnostic';
import { validateParamName } from '../../spec/params';
import { readSpec, type SpecSource } from '../../spec/read';
import type { ScalarNode } from '../../spec/yaml/tree';

/** An occurrence of a param's name: in `params`, in a formula or in `sweep`. */
export interface ParamReference extends Span {
  name: string;
}

export function findParamReferenceAt(source: SpecSource, offset: number): ParamReference | null {
  const position = { start: offset, end: offset };
  return listParamReferences(source).find((reference) => containsSpan(reference, position)) ?? null;
}

/** Returns the references to `name`, the definition first. A formula with YAML aliases counts once. */
export function findParamReferences(source: SpecSource, name: string): ParamReference[] {
  const references = listParamReferences(source).filter((reference) => reference.name === name);
  return [...new Map(references.map((reference) => [reference.start, reference])).values()];
}

/** Returns the edits that rename the param at `offset` to `newName`, or an error message. */
export function renameParam(source: SpecSource, offset: number, newName: string): Edit[] | string {
  const oldName = findParamReferenceAt(source, offset)?.name;
  if (oldName === undefined) return 'Only a param can be renamed.';
  if (!source.spec) return 'Fix the errors first, so that every use of the param can be found.';
  if (newName !== oldName && source.spec.params.has(newName)) return `There is a param ${newName} already.`;
  const errorMessage = validateParamName(newName);
  if (errorMessage) return errorMessage;
  const references = findParamReferences(source, oldName);
  const edits = references.map((reference) => replaceSpan(reference, newName));
  // `newName` could shadow a data column, and a name written with an escape sequence cannot be replaced in place.
  const renamedSpec = readSpec(applyEdits(source.text, edits)).spec;
  const isVerbatim = references.every(({ start, end }) => source.text.slice(start, end) === oldName);
  const isEquivalent =
    renamedSpec && isVerbatim && JSON.stringify(renamedSpec.data) === JSON.stringify(source.spec.data);
  return isEquivalent ? edits : `Renaming ${oldName} to ${newName} would change what the spec means.`;
}

function listParamReferences({ reader }: SpecSource): ParamReference[] {
  const { formulas } = reader;
  const createReference = (scalar: ScalarNode, part: Span, name: string): ParamReference => ({
    ...formulas.getSourceSpan(scalar, part),
    name,
  });
  const keyReferences = (['params', 'sweep'] as const).flatMap((section) =>
    (reader.getField(section)?.children ?? [])
      .filter(({ name }) => formulas.isParam(name))
      .map(({ key, name }) => createReference(key, { start: 0, end: name.length }, name)),
  );
  const formulaReferences = formulas.parsedFormulas.flatMap(({ scalar, paramRefs }) =>
    paramRefs.map((use) => createReference(scalar, use, use.name)),
  );
  return [...keyReferences, ...formulaReferences];
}
