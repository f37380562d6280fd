export type MathFunctionName = 'abs' | 'sqrt' | 'exp' | 'ln' | 'log10' | 'floor' | 'ceil' | 'sin' | 'cos' | 'tanh';
export type BinaryOperator = '+' | '-' | '*' | '/' | '^' | 'min' | 'max';
export type ComparisonOperator = '<' | '<=' | '>' | '>=' | '==' | '!=';

/** The operations of a formula on values of type `T`, such as intervals or series. */
export interface Arithmetic<T> {
  fromNumber(value: number): T;
  negate(operand: T): T;
  applyOperator(operator: BinaryOperator, left: T, right: T): T;
  applyFunction(name: MathFunctionName, operand: T): T;
  /** Returns 1 where `relation` holds, else 0. */
  compare(relation: ComparisonOperator, left: T, right: T): T;
  /** Returns `whenTrue()` where `condition` is nonzero, else `whenFalse()`. */
  selectBranch(condition: T, whenTrue: () => T, whenFalse: () => T): T;
}

/** A function of one variable that the core can evaluate and bound without access to its syntax. */
export interface RealFunction {
  /** Returns NaN where the function is undefined. */
  evaluate(x: number): number;
  /** Performs the same operations in `arithmetic`. */
  evaluateIn<T>(arithmetic: Arithmetic<T>, x: T): T;
}
