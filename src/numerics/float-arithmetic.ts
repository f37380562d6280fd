import type { Arithmetic, BinaryOperator, ComparisonOperator, RealFunction } from './real-function';

const { abs, sqrt, exp, log: ln, log10, floor, ceil, sin, cos, tanh } = Math;
const FUNCTIONS = { abs, sqrt, exp, ln, log10, floor, ceil, sin, cos, tanh };

/** Double-precision arithmetic. NaN means "undefined", and also propagates through comparisons and powers. */
export const FLOAT64: Arithmetic<number> = {
  fromNumber: (value) => value,
  negate: (operand) => -operand,
  applyOperator,
  applyFunction: (name, operand) => FUNCTIONS[name](operand),
  compare: (relation, left, right) =>
    Number.isNaN(left) || Number.isNaN(right) ? NaN : Number(testRelation(relation, left, right)),
  selectBranch: (condition, whenTrue, whenFalse) =>
    Number.isNaN(condition) ? NaN : condition !== 0 ? whenTrue() : whenFalse(),
};

function applyOperator(operator: BinaryOperator, left: number, right: number): number {
  switch (operator) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
      return left / right;
    case '^':
      return right === 2 || Number.isNaN(left) ? left * left : left ** right;
    case 'min':
      return Math.min(left, right);
    case 'max':
      return Math.max(left, right);
  }
}

function testRelation(relation: ComparisonOperator, left: number, right: number): boolean {
  if (left === right) return relation === '<=' || relation === '>=' || relation === '==';
  return relation === '!=' || relation[0] === (left < right ? '<' : '>');
}

/** Counts both branches of each conditional. */
export function countOperations(f: RealFunction): number {
  const counter: Arithmetic<number> = {
    fromNumber: () => 0,
    negate: (operand) => operand + 1,
    applyOperator: (_, left, right) => left + right + 1,
    applyFunction: (_, operand) => operand + 1,
    compare: (_, left, right) => left + right + 1,
    selectBranch: (condition, whenTrue, whenFalse) => condition + whenTrue() + whenFalse(),
  };
  return f.evaluateIn(counter, 0);
}
