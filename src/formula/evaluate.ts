import { FLOAT64 } from '../numerics/float-arithmetic';
import type { Arithmetic, RealFunction } from '../numerics/real-function';
import type { CallNode, ComparisonNode, FormulaNode } from './syntax';

type NameResolver<T = number> = (name: string) => T;

/** Returns NaN where the formula is undefined, and ±Infinity on division by 0 or overflow. */
export function evaluateFormula(node: FormulaNode, resolveName: NameResolver): number {
  return evaluateNode(node, FLOAT64, resolveName);
}

/** Returns `node` as a function of `variable`. All other names are resolved once, at this call. */
export function compileFormula(node: FormulaNode, variable: string, resolveName: NameResolver): RealFunction {
  const bound = bindParams(node, variable, resolveName);
  return {
    evaluate: (x) => evaluateFormula(bound, () => x),
    evaluateIn: (arithmetic, x) => evaluateNode(bound, arithmetic, () => x),
  };
}

function bindParams(node: FormulaNode, variable: string, resolveName: NameResolver): FormulaNode {
  if (node.kind === 'number' || (node.kind === 'name' && node.name === variable)) return node;
  if (node.kind === 'name') return { kind: 'number', value: resolveName(node.name), start: node.start, end: node.end };
  const operands = node.operands.map((operand) => bindParams(operand, variable, resolveName));
  return { ...node, operands } as FormulaNode;
}

/** Evaluates `node` in `arithmetic`, such as floating point, intervals or series. */
function evaluateNode<T>(node: FormulaNode, arithmetic: Arithmetic<T>, resolveName: NameResolver<T>): T {
  if (node.kind === 'number') return arithmetic.fromNumber(node.value);
  if (node.kind === 'name') return resolveName(node.name);
  if (node.kind === 'comparison') return evaluateComparison(node, arithmetic, resolveName);
  if (node.kind === 'call') return evaluateCall(node, arithmetic, resolveName);
  let value = evaluateNode(node.operands[0], arithmetic, resolveName);
  if (node.kind === 'negation') return arithmetic.negate(value);
  for (let index = 1; index < node.operands.length; index++) {
    const operator = node.kind === 'power' ? '^' : node.operators[index - 1];
    value = arithmetic.applyOperator(operator, value, evaluateNode(node.operands[index], arithmetic, resolveName));
  }
  return value;
}

function evaluateComparison<T>(node: ComparisonNode, arithmetic: Arithmetic<T>, resolveName: NameResolver<T>): T {
  let left = evaluateNode(node.operands[0], arithmetic, resolveName);
  const results = node.operators.map((relation, index) => {
    const right = evaluateNode(node.operands[index + 1], arithmetic, resolveName);
    const result = arithmetic.compare(relation, left, right);
    left = right;
    return result;
  });
  return results.reduce((product, result) => arithmetic.applyOperator('*', product, result));
}

function evaluateCall<T>({ name, operands }: CallNode, arithmetic: Arithmetic<T>, resolveName: NameResolver<T>): T {
  let value = evaluateNode(operands[0], arithmetic, resolveName);
  if (name !== 'if' && name !== 'min' && name !== 'max') return arithmetic.applyFunction(name, value);
  if (name === 'if') {
    const evaluateIfTrue = (): T => evaluateNode(operands[1], arithmetic, resolveName);
    const evaluateIfFalse = (): T => evaluateNode(operands[2], arithmetic, resolveName);
    return arithmetic.selectBranch(value, evaluateIfTrue, evaluateIfFalse);
  }
  for (let index = 1; index < operands.length; index++)
    value = arithmetic.applyOperator(name, value, evaluateNode(operands[index], arithmetic, resolveName));
  return value;
}
