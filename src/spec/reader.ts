import { compileFormula } from '../formula/evaluate';
import type { RealFunction } from '../numerics/real-function';
import { createFix, replaceSpan, type Fix, type Span } from './diagnostic';
import { ANY_NUMBER, type NumberDomain } from './domains';
import { compileNumber, createParamContext, type Evaluator } from './evaluator';
import { FormulaRegistry } from './formulas';
import type { SpecField } from './layout';
import type { KeyPath } from './schema';
import type { SpecStructure } from './structure';
import { getListItems, type ScalarNode, type YamlNode } from './yaml/tree';

/** Substitutes for an absent or invalid formula, so that reading can continue after an error. */
const ZERO_FORMULA = { kind: 'number', value: 0, start: 0, end: 0 } as const;

/** Compiles the values of a spec's keys into evaluators. */
export class SpecReader {
  readonly formulas: FormulaRegistry;
  /** Every numeric scalar read so far, for the editor's inline hints. */
  readonly numericValues: { scalar: ScalarNode; evaluate: Evaluator }[] = [];

  /** The params' values, with any overrides. Filled before the other keys are read. */
  readonly paramValues = new Map<string, number>();
  /** Evaluates at `paramValues`, and reports errors as the spec's diagnostics. */
  readonly context = createParamContext(this.paramValues, this.report.bind(this));

  constructor(readonly structure: SpecStructure) {
    this.formulas = new FormulaRegistry(structure);
  }

  hasKey(key: KeyPath): boolean {
    return this.structure.fields.has(key);
  }

  getField(key: KeyPath): SpecField | undefined {
    return this.structure.fields.get(key);
  }

  /** Returns null if `key` is absent or its value is not a valid scalar. */
  private getScalar(key: KeyPath): ScalarNode | null {
    const value = this.getField(key)?.value;
    return value?.kind === 'scalar' ? value : null;
  }

  getText(key: KeyPath): string | null {
    return this.getScalar(key)?.text.trim() ?? null;
  }

  readNumber(key: KeyPath, domain: NumberDomain, fallback = NaN): Evaluator {
    const field = this.getField(key);
    return field ? this.readNumberNode(field.value, key, domain) : () => fallback;
  }

  readOptionalNumber(key: KeyPath, domain: NumberDomain): Evaluator<number | null> {
    return this.hasKey(key) ? this.readNumber(key, domain) : () => null;
  }

  readNumberNode(node: YamlNode, label: string, domain: NumberDomain): Evaluator {
    const parsed = node.kind === 'scalar' ? this.formulas.parse(node) : null;
    if (!parsed) return () => NaN;
    const evaluate = compileNumber(parsed, label, domain);
    this.numericValues.push({ scalar: parsed.scalar, evaluate });
    return evaluate;
  }

  /** Returns the list items of `key`; a single value is a one-item list. */
  readItems(key: KeyPath): YamlNode[] {
    const value = this.getField(key)?.value;
    return !value || this.reportMissingBrackets(value) ? [] : getListItems(value);
  }

  readNumbers(key: KeyPath, domain: NumberDomain = ANY_NUMBER): Evaluator<number[]> {
    const evaluators = this.readItems(key).map((item) => this.readNumberNode(item, `Each of ${key}`, domain));
    return (context) => evaluators.map((evaluate) => evaluate(context));
  }

  /** Reads a formula in `variable`. An absent key gives the zero function. */
  readFunction(key: KeyPath, variable: string): Evaluator<RealFunction> {
    const scalar = this.getScalar(key);
    const formula = (scalar && this.formulas.parse(scalar, [variable])?.formula) ?? ZERO_FORMULA;
    return (context) => compileFormula(formula, variable, context.getParam);
  }

  /** Reports an error at `location`: a span, or a key, which stands for the result of `getSpan`. */
  report(code: string, location: Span | KeyPath, message: string, ...fixes: Fix[]): void {
    const span = typeof location === 'string' ? this.structure.getSpan(location) : location;
    this.structure.diagnostics.report(code, span, message, ...fixes);
  }

  /** Reports `key` if it is present, with a fix that removes it. */
  forbidKey(key: KeyPath, code: 'no-effect' | 'conflict', message: string): void {
    const field = this.getField(key);
    if (!field) return;
    this.report(code, field.key, message, ...(field.isMerged ? [] : [this.structure.createRemovalFix(field)]));
  }

  /** Reports a list without brackets, such as `1, 2, 4`. Returns whether it did. */
  reportMissingBrackets(value: YamlNode): boolean {
    if (value.kind !== 'scalar' || !/^[^()[\]]*, /.test(value.text)) return false;
    const fix = createFix('Add brackets', replaceSpan(value, `[${value.text}]`));
    this.report('wrong-kind', value, 'A list goes in square brackets.', fix);
    return true;
  }
}
