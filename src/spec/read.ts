import type { Problem } from '../core/index';
import { readData } from './data';
import { DiagnosticCollector } from './diagnostic-collector';
import { CONFIDENCE, POSITIVE } from './domains';
import { createParamContext, type Evaluator, type ParamContext } from './evaluator';
import { validateStructure } from './key-validation';
import { findDependents, createNumberEdit, readParams, type SpecParam } from './params';
import { readHypotheses, readProblem } from './problem';
import { SpecReader } from './reader';
import { verifyFixes } from './fix-verification';
import type { ParamOverrides, Spec, SpecDocument } from './spec';
import { SpecStructure } from './structure';
import { readSweep } from './sweep';
import { readWhatIf } from './what-if';
import { parseYaml } from './yaml/parse';
import { rewriteScalar } from './yaml/tree';

/** A `SpecDocument` with the reader's state, for editor features. */
export interface SpecSource extends SpecDocument {
  reader: SpecReader;
  /** Supplies the params' values and discards errors. */
  paramContext: ParamContext;
}

type ReadOptions = { overrides: ParamOverrides; dataFile?: string };

/**
 * Parses and validates a spec. Never throws: errors are returned as diagnostics. `overrides` replaces the values of
 * params (unknown names are ignored), and `dataFile` replaces `data.file`.
 */
export function readSpec(text: string, overrides: ParamOverrides = {}, dataFile?: string): SpecDocument {
  return readSpecSource(text, overrides, dataFile);
}

export function readSpecSource(text: string, overrides: ParamOverrides = {}, dataFile?: string): SpecSource {
  const options = { overrides, dataFile };
  const source = parseSpecSource(text, options);
  const diagnostics = verifyFixes(text, source.diagnostics, (edited) => parseSpecSource(edited, options).diagnostics);
  return { ...source, diagnostics };
}

function parseSpecSource(text: string, options: ReadOptions): SpecSource {
  const collector = new DiagnosticCollector();
  const structure = new SpecStructure(text, parseYaml(text, collector), collector);
  validateStructure(structure);
  const reader = new SpecReader(structure);
  const spec = structure.yaml.root?.kind === 'mapping' ? readSections(reader, options) : null;
  const diagnostics = collector.toSortedList();
  return {
    text,
    spec: diagnostics.length > 0 ? null : spec,
    diagnostics,
    hasKey: (key) => structure.fields.has(key),
    getSpan: (...keys) => structure.getSpan(...keys),
    setValue: (key, value) => structure.setValue(key, value),
    renameKey: (key, name) => {
      const field = structure.fields.get(key);
      return field ? rewriteScalar(field.key, name) : null;
    },
    setNumber: (key, value) => createNumberEdit(reader, key, String(value)),
    reader,
    paramContext: createParamContext(reader.paramValues, () => {}),
  };
}

function readSections(reader: SpecReader, { overrides, dataFile }: ReadOptions): Spec {
  const { context, paramValues } = reader;
  const params = readParams(reader);
  for (const [name, param] of params) {
    if (Object.hasOwn(overrides, name)) params.set(name, overrideParam(param, overrides[name]));
    paramValues.set(name, (params.get(name) ?? param).evaluate(context));
  }
  const { parsedFormulas } = reader.formulas;
  const formulaCount = parsedFormulas.length;
  const getHypotheses = readHypotheses(reader);
  const getProblem = readProblem(reader, getHypotheses);
  const problem = getProblem(context);
  const paramRefs = parsedFormulas.slice(formulaCount).flatMap((formula) => formula.paramRefs);
  const usedParams = new Set(paramRefs.map(({ name }) => name));
  const isUsageKnown = reader.structure.diagnostics.isEmpty && Object.keys(overrides).length === 0;
  const isUsed = (name: string): boolean =>
    usedParams.has(name) || findDependents([name], params).some(({ field }) => usedParams.has(field.name));
  return {
    title: reader.getText('title') || null,
    timeUnit: reader.getText('time_unit'),
    usesMtbf: reader.hasKey('mtbf'),
    baselineRate: reader.readOptionalNumber('baseline_rate', POSITIVE)(context),
    labels: readLabels(reader),
    confidence: reader.readNumber('confidence', CONFIDENCE, 0.95)(context),
    params: new Map(reader.getField('params')?.children.map(({ name }) => [name, context.getParam(name)])),
    problem,
    whatIf: readWhatIf(reader, getHypotheses(context)),
    sweep: readSweep(reader, (name) => isUsageKnown && !isUsed(name)),
    data: readData(reader, dataFile),
    createProblemBuilder: (names) => createProblemBuilder(getProblem, names, params, new Map(paramValues)),
  };
}

function overrideParam({ field }: SpecParam, value: number): SpecParam {
  const evaluate: Evaluator = (context) => {
    if (Number.isFinite(value)) return value;
    context.report('not-a-number', field.key, `The value given for ${field.name} is not a finite number.`);
    return NaN;
  };
  return { field, evaluate, dependencies: [] };
}

function readLabels(reader: SpecReader): Spec['labels'] {
  const [h0, h1] = [reader.getText('labels.h0'), reader.getText('labels.h1')];
  if (h0 === null || h1 === null) return null;
  if (h0.toLowerCase() === h1.toLowerCase() || !h0 || !h1)
    reader.report('conflict', 'labels.h1', 'The two verdicts need different words.');
  return { h0, h1 };
}

function createProblemBuilder(
  getProblem: Evaluator<Problem>,
  names: readonly string[],
  params: ReadonlyMap<string, SpecParam>,
  values: Map<string, number>,
): ReturnType<Spec['createProblemBuilder']> {
  const dependents = findDependents(names, params);
  let errorMessage: string | null;
  const context = createParamContext(values, (_code, _span, message) => void (errorMessage ??= message));
  return (newValues) => {
    errorMessage = null;
    for (let index = 0; index < names.length; index++) {
      if (!Number.isFinite(newValues[index])) return `${names[index]} must be a finite number.`;
      values.set(names[index], newValues[index]);
    }
    for (const { field, evaluate } of dependents) values.set(field.name, evaluate(context));
    const problem = getProblem(context);
    return errorMessage ?? problem;
  };
}
