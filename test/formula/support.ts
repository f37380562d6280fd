import * as fc from 'fast-check';
import { compileFormula } from '../../src/formula/evaluate';
import { parseFormula } from '../../src/formula/parse';

export function parseValidFormula(text: string) {
  const parsed = parseFormula(text);
  if ('error' in parsed) throw new Error(parsed.error.message);
  return parsed.node;
}

export function compileFormulaInU(text: string) {
  return compileFormula(parseValidFormula(text), 'u', () => NaN);
}

const coefficientArbitrary = fc.integer({ min: 1, max: 500 }).map((hundredths) => hundredths / 100);

const leafArbitrary = coefficientArbitrary.chain((k) =>
  fc.constantFrom('u', 'u^2', `${k}`, `${k}*u`, `${k}*u^2`, `(u - ${k})`, 'abs(u)^2.5', 'abs(u)^0.5'),
);

/** Generates formulas in u that are defined everywhere, with discontinuities, kinks and oscillations. */
export function createFormulaArbitrary(depth: number): fc.Arbitrary<string> {
  if (depth === 0) return leafArbitrary;
  const operand = createFormulaArbitrary(depth - 1);
  return fc
    .tuple(operand, operand, leafArbitrary, coefficientArbitrary)
    .chain(([x, y, test, k]) =>
      fc.constantFrom(
        ...['+', '-', '*'].map((operator) => `(${x} ${operator} ${y})`),
        ...['abs', 'sin', 'cos', 'tanh', 'floor', 'ceil'].map((name) => `${name}(${x})`),
        ...['<', '<=', '>', '>='].map((operator) => `if(${test} ${operator} ${k}, ${x}, ${y})`),
        `min(${x}, ${y})`,
        `max(${x}, ${y})`,
        `(${x})/(1 + (${y})^2)`,
        `exp(-abs(${x}))`,
        `sqrt(abs(${x}))`,
        `ln(1 + abs(${x}))`,
      ),
    );
}
