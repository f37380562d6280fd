import { FORMULA_CONSTANTS, findFormulaFunction } from '../formula/functions';
import { tokenizeFormula } from '../formula/tokens';
import type { Edit, Fix } from './diagnostic';
import { ANY_NUMBER } from './domains';
import { VARIABLE_SECTIONS } from './formulas';
import type { SpecField } from './layout';
import type { Evaluator } from './evaluator';
import type { SpecReader } from './reader';
import { truncateText, quoteText } from './format';
import { createChangeFix } from './yaml/tree';

const MAX_CYCLE_NAMES_SHOWN = 5;

export interface SpecParam {
  field: SpecField;
  evaluate: Evaluator;
  /** Names of the params that its formula references. */
  dependencies: string[];
}

/** Returns an error message if `name` is reserved or not an identifier, else null. */
export function validateParamName(name: string): string | null {
  const [token] = tokenizeFormula(name.slice(0, 200));
  if (Object.hasOwn(VARIABLE_SECTIONS, name)) return `${name} is reserved for formulas in ${VARIABLE_SECTIONS[name]}.`;
  if (findFormulaFunction(name)?.name === name) return `${name} is reserved for the function of that name.`;
  if (FORMULA_CONSTANTS.some((entry) => entry.name === token.text))
    return `${name} is reserved for the constant of that name.`;
  if (name.toLowerCase() === 'minimax') return `${name} is reserved for the prior of that name.`;
  if (token.kind === 'name' && token.text === name) return null;
  return `${quoteText(name)} cannot be used in a formula. A name starts with a letter, and has only letters, digits and "_".`;
}

/** Returns the params in topological order, dependencies first. */
export function readParams(reader: SpecReader): Map<string, SpecParam> {
  const params = new Map<string, SpecParam>();
  const { parsedFormulas } = reader.formulas;
  for (const field of reader.getField('params')?.children ?? []) {
    const nameError = validateParamName(field.name);
    if (nameError) reader.report('bad-name', field.key, nameError, ...suggestNameFixes(field));
    const formulaIndex = parsedFormulas.length;
    const evaluate = reader.readNumberNode(field.value, field.name, ANY_NUMBER);
    const dependencies = parsedFormulas.at(formulaIndex)?.paramRefs.map(({ name }) => name) ?? [];
    params.set(field.name, { field, evaluate, dependencies });
  }
  return sortTopologically(params, reader);
}

function suggestNameFixes({ key, name }: SpecField): Fix[] {
  const validName = name.replace(/[\s.-]+/g, '_');
  return validateParamName(validName) ? [] : [createChangeFix(key, validName)];
}

/** Iterative depth-first search, since a dependency chain can overflow the call stack. Reports cycles. */
function sortTopologically(params: ReadonlyMap<string, SpecParam>, reader: SpecReader): Map<string, SpecParam> {
  const sorted = new Map<string, SpecParam>();
  /** Index in `stack` of each param being visited. */
  const stackIndices = new Map<string, number>();
  const stack: { param: SpecParam; nextIndex: number }[] = [];
  const pushParam = (param: SpecParam | undefined): void => {
    if (param && !sorted.has(param.field.name))
      stackIndices.set(param.field.name, stack.push({ param, nextIndex: 0 }) - 1);
  };
  for (const root of params.values()) {
    for (pushParam(root); stack.length > 0;) {
      const top = stack[stack.length - 1];
      const dependency = top.param.dependencies.at(top.nextIndex++);
      const cycleStart = dependency === undefined ? undefined : stackIndices.get(dependency);
      if (dependency === undefined) {
        sorted.set(top.param.field.name, top.param);
        stackIndices.delete(top.param.field.name);
        stack.pop();
      } else if (cycleStart === undefined) {
        pushParam(params.get(dependency));
      } else {
        const cycle = stack.slice(cycleStart, cycleStart + MAX_CYCLE_NAMES_SHOWN + 1).map(({ param }) => param);
        reportCycle(cycle, reader);
        top.param.evaluate = () => NaN;
      }
    }
  }
  return sorted;
}

function reportCycle(cycle: readonly SpecParam[], reader: SpecReader): void {
  const names = cycle.map(({ field }, index) => (index < MAX_CYCLE_NAMES_SHOWN ? truncateText(field.name) : '…'));
  const message = `${names[0]} is defined by itself: ${[...names, names[0]].join(' → ')}.`;
  reader.report('circular-params', cycle[0].field.key, message);
}

/** See `SpecDocument.setNumber`. */
export function createNumberEdit(reader: SpecReader, key: string, value: string): Edit | null {
  const { structure, formulas } = reader;
  const field = structure.fields.get(key);
  const parsed = formulas.parsedFormulas.find(({ scalar }) => scalar === field?.value);
  if (!parsed || parsed.paramRefs.length === 0) return structure.setValue(key, value);
  const [{ name }] = parsed.paramRefs;
  const referrers = formulas.parsedFormulas.filter(({ paramRefs }) => paramRefs.some((ref) => ref.name === name));
  const isSoleReference = parsed.formula.kind === 'name' && referrers.length === 1;
  return isSoleReference ? createNumberEdit(reader, `params.${name}`, value) : null;
}

/** Returns the params that depend transitively on `names`. `params` and the result are in topological order. */
export function findDependents(names: readonly string[], params: ReadonlyMap<string, SpecParam>): SpecParam[] {
  const changed = new Set(names);
  return [...params.values()].filter(
    ({ field, dependencies }) =>
      !changed.has(field.name) && dependencies.some((dependency) => changed.has(dependency)) && changed.add(field.name),
  );
}
