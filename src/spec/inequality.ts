import type { RealInterval } from '../core/index';
import { collectNameNodes, type ComparisonNode, type FormulaNode } from '../formula/syntax';
import { formatNumber } from '../numerics/format';
import { createFix, type Fix } from './diagnostic';
import type { NumberDomain } from './domains';
import { compileNumber, type Evaluator } from './evaluator';
import type { ParsedFormula } from './formulas';
import type { SpecReader } from './reader';
import { truncateText } from './format';
import { createWriteFix, getListItems, type YamlNode, type ScalarNode } from './yaml/tree';

const INFINITY_NAMES = ['inf', 'Inf', 'infinity', 'Infinity', '∞'];
/** The patterns for alternative interval notations backtrack, so longer text is not matched. */
const MAX_MATCH_LENGTH = 200;
const INTERVAL_NOTATION = /^([[(\]])([^,;]+)[,;]([^,;]+)([[)\]])$/;
const NUMERIC_RANGE = /^(-?[\d.]+?%?) *(?:\.\.+|to|-|–) *(-?\.?\d[\d.]*%?)$/;

/** A spec key whose value is an inequality in `variable`. */
export interface InequalityKey {
  path: string;
  variable: string;
  /** Domain of each finite endpoint. */
  domain: NumberDomain;
  example: string;
}

/** Returns whether `text` is an inequality or another interval notation, rather than a number. */
export function looksLikeInterval(text: string): boolean {
  const range = text.length > MAX_MATCH_LENGTH ? null : NUMERIC_RANGE.exec(text);
  // `1-0.3` is a subtraction; `0.2-0.6` would be negative, so it is taken as a range.
  if (range) return parseFloat(range[1]) < parseFloat(range[2]);
  return /^[^(]*[<>≤≥≠=]|\) ?[<>≤≥]=? ?p\b/i.test(text) || INTERVAL_NOTATION.test(text);
}

/** Reads one inequality or a list of them, as a union of intervals. */
export function readInequalities(node: YamlNode, key: InequalityKey, reader: SpecReader): Evaluator<RealInterval[]> {
  const scalars = getListItems(node).filter((item) => item.kind === 'scalar');
  const evaluators = scalars.map((scalar) => readInequality(scalar, key, reader));
  const [first, second] = scalars.map(({ text }) => text);
  const combined =
    scalars.length === 2 &&
    (suggestInequality(`${first},${second}`, key.variable) ?? suggestInequality(`${second},${first}`, key.variable));
  return (context) => {
    const intervals = evaluators.flatMap((evaluate) => evaluate(context));
    const [a, b] = intervals;
    if (combined && b && Math.max(a.lower, b.lower) < Math.min(a.upper, b.upper)) {
      const message = `A list allows what meets any of its inequalities, so these two rule nothing out. For both at once, write ${truncateText(combined)}.`;
      const fix = createFix(`Write ${combined}`, reader.structure.setValue(key.path, combined));
      context.report('inequality', node, message, fix);
    }
    return intervals;
  };
}

/** Reads an inequality as intervals: two for `u != 0`, none after an error. */
export function readInequality(scalar: ScalarNode, key: InequalityKey, reader: SpecReader): Evaluator<RealInterval[]> {
  const { variable } = key;
  const suggestion = suggestInequality(scalar.text, variable);
  const variables = reader.formulas.isParam(variable.toUpperCase()) ? [variable] : [variable, variable.toUpperCase()];
  const infinities = INFINITY_NAMES.filter((name) => !reader.formulas.isParam(name));
  const parsed = suggestion ? null : reader.formulas.parse(scalar, [...variables, ...infinities]);
  if (parsed?.formula.kind === 'comparison') {
    const index = findVariableIndex(parsed.formula, variables, infinities);
    if (index >= 0) return compileIntervals({ ...parsed, formula: parsed.formula }, index, key, reader);
  }
  if (parsed || suggestion) {
    const fixes = suggestion ? [createWriteFix(scalar, suggestion)] : [];
    reader.report('inequality', scalar, describeExpectedForm(key, suggestion), ...fixes);
  }
  return () => [];
}

/** Reports a list of numbers such as `[0.5, 2]`, which denotes points, not an interval. Returns whether it did. */
export function reportPointList(node: YamlNode, key: InequalityKey, reader: SpecReader, ...otherFixes: Fix[]): boolean {
  if (node.kind !== 'list') return false;
  const texts = node.items.flatMap((item) => (item.kind === 'scalar' ? [item.text] : []));
  if (texts.length < node.items.length || texts.length === 0 || texts.some(looksLikeInterval)) return false;
  const suggestion = texts.length === 2 ? formatInequality(key.variable, texts[0], texts[1]) : null;
  const fixes = suggestion ? [createFix(`Write ${suggestion}`, reader.structure.setValue(key.path, suggestion))] : [];
  const message = `A list is a set of single points. ${describeExpectedForm(key, suggestion)}`;
  reader.report('inequality', node, message, ...fixes, ...otherFixes);
  return true;
}

function describeExpectedForm({ path, variable, example }: InequalityKey, suggestion: string | null): string {
  return `${path} takes an inequality with ${variable} alone on one side or in the middle, such as ${truncateText(suggestion ?? example)}.`;
}

/** Converts an alternative notation, such as `[0, 1)` or `1..2`, to an inequality. Null if none matches. */
function suggestInequality(text: string, variable: string): string | null {
  if (text.length > MAX_MATCH_LENGTH) return null;
  const interval = INTERVAL_NOTATION.exec(text);
  if (interval) {
    const [, opening, lower, upper, closing] = interval;
    return formatInequality(variable, lower, upper, opening === '[' ? '<=' : '<', closing === ']' ? '<=' : '<');
  }
  const range = NUMERIC_RANGE.exec(text);
  if (range) return formatInequality(variable, range[1], range[2]);
  const conjunction = new RegExp(`^${variable} *>(=?)([^<>,&]+?)(?: and |,|&&?) *${variable} *<(=?)([^<>]+)$`, 'i');
  const match = conjunction.exec(text);
  if (match) return formatInequality(variable, match[2], match[4], `<${match[1]}`, `<${match[3]}`);
  return /^([<>≤≥≠]|!=)/.test(text) ? `${variable} ${text}` : null;
}

function formatInequality(variable: string, lower: string, upper: string, lowerSign = '<=', upperSign = '<='): string {
  const isInfinite = (endpoint: string): boolean => /^[-+−]?\.?(inf|infinity|∞)$/i.test(endpoint.trim());
  if (isInfinite(lower)) return isInfinite(upper) ? `${variable} != 0` : `${variable} ${upperSign} ${upper.trim()}`;
  if (isInfinite(upper)) return `${variable} ${lowerSign.replace('<', '>')} ${lower.trim()}`;
  return `${lower.trim()} ${lowerSign} ${variable} ${upperSign} ${upper.trim()}`;
}

/** Returns the index of the operand that is the variable, or −1 if the comparison does not define an interval. */
function findVariableIndex({ operands, operators }: ComparisonNode, variables: string[], infinities: string[]): number {
  const variableIndex = operands.findIndex((operand) => operand.kind === 'name' && variables.includes(operand.name));
  const isEndpoint = (operand: FormulaNode): boolean =>
    parseInfinity(operand) !== 0 ||
    collectNameNodes(operand).every(({ name }) => !variables.includes(name) && !infinities.includes(name));
  const isChain = variableIndex === 1 && operators.length === 2 && /^<=?<=?$|^>=?>=?$/.test(operators.join(''));
  const areEndpointsValid = operands.every((operand, index) => index === variableIndex || isEndpoint(operand));
  return (operators.length === 1 || isChain) && areEndpointsValid ? variableIndex : -1;
}

/** Returns ±Infinity for `inf` and `-inf`, else 0. */
function parseInfinity(operand: FormulaNode): number {
  if (operand.kind === 'negation') return -parseInfinity(operand.operands[0]);
  return operand.kind === 'name' && INFINITY_NAMES.includes(operand.name) ? Infinity : 0;
}

function compileIntervals(
  parsed: ParsedFormula & { formula: ComparisonNode },
  variableIndex: number,
  key: InequalityKey,
  { formulas }: SpecReader,
): Evaluator<RealInterval[]> {
  const bounds = parsed.formula.operators.map((operator, index) => {
    const isBefore = index < variableIndex;
    const formula = parsed.formula.operands[isBefore ? index : index + 1];
    const hasParams = parsed.paramRefs.some(({ start }) => start >= formula.start && start < formula.end);
    const infinity = hasParams ? 0 : parseInfinity(formula);
    const endpoint = { ...parsed, formula, span: formulas.getSourceSpan(parsed.scalar, formula) };
    const getEndpoint = infinity ? () => infinity : compileNumber(endpoint, `An end of ${key.path}`, key.domain);
    return { operator, getEndpoint, isLower: operator.startsWith(isBefore ? '<' : '>') };
  });
  return (context) => {
    const interval = { lower: -Infinity, upper: Infinity, includesLower: false, includesUpper: false };
    for (const { operator, getEndpoint, isLower } of bounds) {
      const value = getEndpoint(context);
      const isIncluded = operator.endsWith('=') && Number.isFinite(value);
      if (Number.isNaN(value)) return [];
      if (operator === '!=') {
        const below = { ...interval, upper: value };
        return [below, { ...interval, lower: value }].filter(({ lower, upper }) => lower < upper);
      }
      if (isLower || operator === '==') [interval.lower, interval.includesLower] = [value, isIncluded];
      if (!isLower) [interval.upper, interval.includesUpper] = [value, isIncluded];
    }
    const { lower, upper } = interval;
    if (lower < upper || (lower === upper && interval.includesLower && interval.includesUpper)) return [interval];
    const rangeText = `${formatNumber(lower, 6)} to ${formatNumber(upper, 6)}`;
    const message = `No ${key.variable} meets this inequality, which runs from ${rangeText}.`;
    context.report('out-of-range', parsed.scalar, message);
    return [];
  };
}
