import { FORMULA_CONSTANTS } from '../formula/functions';
import { collectNameNodes, type FormulaNode, type NameNode } from '../formula/syntax';
import { parseNumericInput } from '../formula/user-input';
import { formatList } from '../numerics/format';
import { applyEdits, createFix, replaceSpan, type Edit, type Fix, type Span } from './diagnostic';
import { quoteText, truncateText } from './format';
import { parseQuantity, reportQuantity } from './quantities';
import type { SpecStructure } from './structure';
import { findClosestMatch } from './suggest';
import { rewriteScalar, toSourceSpan, type ScalarNode } from './yaml/tree';

/** A parsed formula and its scalar in the spec. */
export interface ParsedFormula {
  scalar: ScalarNode;
  formula: FormulaNode;
  /** Span of `formula` in the spec's text. */
  span: Span;
  paramRefs: NameNode[];
}

/** Names allowed in a formula besides params. The first is its free variable. */
type ExtraNames = readonly string[];

/** The reserved variables, each with the key whose formulas use it. */
export const VARIABLE_SECTIONS: Readonly<Record<string, string>> = { u: 'control', d: 'loss', p: 'prior' };

/** Parses and records a spec's formulas, and resolves the names in them. */
export class FormulaRegistry {
  readonly parsedFormulas: ParsedFormula[] = [];
  readonly paramNames: ReadonlySet<string>;

  constructor(private readonly structure: SpecStructure) {
    this.paramNames = new Set(structure.fields.get('params')?.children.map(({ name }) => name));
  }

  isParam(name: string): boolean {
    return this.paramNames.has(name);
  }

  /** Returns null after reporting errors. */
  parse(scalar: ScalarNode, extraNames: ExtraNames = []): ParsedFormula | null {
    const formula = this.structure.diagnostics.isFull ? null : this.parseSyntax(scalar, extraNames);
    if (!formula) return null;
    const names = collectNameNodes(formula);
    const paramRefs = names.filter(({ name }) => this.isParam(name) && !extraNames.includes(name));
    const parsed = { scalar, formula, paramRefs, span: scalar };
    this.parsedFormulas.push(parsed);
    const unknownNames = names.filter(({ name }) => !this.isParam(name) && !extraNames.includes(name));
    const groups = Map.groupBy(unknownNames, ({ name }) => name);
    for (const nodes of groups.values()) this.reportUnknownName(scalar, nodes, extraNames);
    return groups.size > 0 ? null : parsed;
  }

  getSourceSpan(scalar: ScalarNode, part: Span): Span {
    return toSourceSpan(this.structure.text, scalar, part);
  }

  private parseSyntax(scalar: ScalarNode, extraNames: ExtraNames): FormulaNode | null {
    const isKnownName = (name: string): boolean => this.isParam(name) || extraNames.includes(name);
    const quantity = extraNames.length === 0 ? parseQuantity(scalar.text, isKnownName) : null;
    if (quantity) {
      reportQuantity(quantity, scalar, this.structure);
      return null;
    }
    const parsed = parseNumericInput(scalar.text, isKnownName);
    if ('node' in parsed) return parsed.node;
    const { error } = parsed;
    const fixes = error.fixes.map((fix) => createScalarFix(scalar, fix.title, [fix]));
    const span = error.end > error.start ? this.getSourceSpan(scalar, error) : scalar;
    this.structure.diagnostics.report(error.code, span, error.message, ...fixes);
    return null;
  }

  private reportUnknownName(scalar: ScalarNode, nodes: readonly NameNode[], [variable]: ExtraNames): void {
    const { structure } = this;
    if (structure.diagnostics.isFull || !structure.areKeysKnown('params')) return;
    const { name } = nodes[0];
    const variables = variable ? [variable] : [];
    const builtInNames = [...variables, ...FORMULA_CONSTANTS.map((constant) => constant.name)];
    // A single letter in a formula that lacks its variable probably stands for it.
    const variableGuess = name.length === 1 && !scalar.text.match(`\\b${variable}\\b`) ? variable : undefined;
    const suggestion = findClosestMatch(name, this.paramNames) ?? findClosestMatch(name, builtInNames) ?? variableGuess;
    const edits = suggestion ? nodes.map((node) => replaceSpan(node, suggestion)) : null;
    const fixes = edits ? [createScalarFix(scalar, `Change to ${suggestion}`, edits)] : [];
    const section = Object.hasOwn(VARIABLE_SECTIONS, name) ? VARIABLE_SECTIONS[name] : null;
    if (!section)
      fixes.push(createFix(`Add ${truncateText(name)} to params`, structure.setValue(`params.${name}`, '1')));
    const allowedNames = formatList([...variables, 'a name in params'], 'or');
    const reason = section ? `has a meaning only in ${section}` : `is not ${allowedNames}`;
    const message = `${quoteText(name)} ${reason}.${suggestion ? ` Did you mean ${suggestion}?` : ''}`;
    structure.diagnostics.report('unknown-name', this.getSourceSpan(scalar, nodes[0]), message, ...fixes);
  }
}

/** Converts `edits` of `scalar.text` to one edit of the source, adding quotes if needed. */
function createScalarFix(scalar: ScalarNode, title: string, edits: readonly Edit[]): Fix {
  return createFix(title, rewriteScalar(scalar, applyEdits(scalar.text, edits)));
}
