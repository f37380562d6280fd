import type { CallNode } from './syntax';

export interface FunctionEntry {
  name: CallNode['name'];
  /** Minimum and maximum argument count. */
  arity: readonly [number, number];
  signature: string;
  documentation: string;
}

function defineUnary(name: CallNode['name'], documentation: string): FunctionEntry {
  return { name, arity: [1, 1], signature: `${name}(x)`, documentation };
}

export const FORMULA_FUNCTIONS: readonly FunctionEntry[] = [
  { name: 'if', arity: [3, 3], signature: 'if(test, x, y)', documentation: 'x where the test holds, otherwise y.' },
  { name: 'min', arity: [2, Infinity], signature: 'min(x, y, ...)', documentation: 'The least of the values.' },
  { name: 'max', arity: [2, Infinity], signature: 'max(x, y, ...)', documentation: 'The greatest of the values.' },
  defineUnary('abs', 'x without its sign.'),
  defineUnary('sqrt', 'The square root of x, for x of at least 0.'),
  defineUnary('exp', 'e to the power x.'),
  defineUnary('ln', 'The natural logarithm of x, for x above 0.'),
  defineUnary('log10', 'The logarithm of x to base 10, for x above 0.'),
  defineUnary('floor', 'x rounded down to a whole number.'),
  defineUnary('ceil', 'x rounded up to a whole number.'),
  defineUnary('sin', 'The sine of x, in radians.'),
  defineUnary('cos', 'The cosine of x, in radians.'),
  defineUnary('tanh', 'The hyperbolic tangent of x, which rises from −1 to 1.'),
];

export const FORMULA_CONSTANTS: readonly { name: string; value: number; documentation: string }[] = [
  { name: 'pi', value: Math.PI, documentation: 'π, about 3.14159.' },
  { name: 'e', value: Math.E, documentation: 'The base of natural logarithms, about 2.71828.' },
];

/** Matches `name` case-insensitively. */
export function findFormulaFunction(name: string): FunctionEntry | undefined {
  const lowerCase = name.toLowerCase();
  return FORMULA_FUNCTIONS.find((entry) => entry.name === lowerCase);
}
