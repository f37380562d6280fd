import type { MathFunctionName, ComparisonOperator } from '../numerics/real-function';

/** UTF-16 offsets into the text of a formula or a spec. */
export interface Span {
  start: number;
  end: number;
}

/** A param or a variable. */
export interface NameNode extends Span {
  kind: 'name';
  name: string;
}

/** `0 < u <= 1`: 1 if all comparisons hold, else 0. `operators[i]` is between operands i and i + 1. */
export interface ComparisonNode extends Span {
  kind: 'comparison';
  operands: FormulaNode[];
  operators: ComparisonOperator[];
}

export interface CallNode extends Span {
  kind: 'call';
  name: MathFunctionName | 'min' | 'max' | 'if';
  operands: FormulaNode[];
}

/** A node's span excludes its enclosing parentheses; its parent's span includes them. */
export type FormulaNode =
  /** A literal, `pi` or `e`. */
  | (Span & { kind: 'number'; value: number })
  | (Span & { kind: 'negation'; operands: [FormulaNode] })
  | (Span & { kind: 'power'; operands: [base: FormulaNode, exponent: FormulaNode] })
  /** A flat, left-associative sum or product. `operators[i]` is between operands i and i + 1. */
  | (Span & { kind: 'chain'; operands: FormulaNode[]; operators: ('+' | '-' | '*' | '/')[] })
  | NameNode
  | ComparisonNode
  | CallNode;

/** Replaces its span with `text`. */
export interface FormulaFix extends Span {
  title: string;
  text: string;
}

export interface FormulaError extends Span {
  code: string;
  message: string;
  fixes: FormulaFix[];
}

/** Returns every reference to a param or variable, in source order. */
export function collectNameNodes(node: FormulaNode): NameNode[] {
  if (node.kind === 'name') return [node];
  return node.kind === 'number' ? [] : node.operands.flatMap(collectNameNodes);
}
