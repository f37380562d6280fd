import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sampleGraph } from '../../src/numerics/adaptive-sampling';
import { encloseFunction, evaluateDerivative } from '../../src/numerics/enclosure';
import { evaluateWithError } from '../../src/numerics/error-bounds';
import { expandSeries } from '../../src/numerics/expansion';
import { findTurningPoints } from '../../src/numerics/power-sum';
import { evaluateExactly } from '../../src/numerics/rational';
import { getLimitRange, getRange } from '../../src/numerics/series';
import { createFormulaArbitrary, compileFormulaInU } from '../formula/support';

describe('bounds contain every function value', () => {
  const fraction = fc.integer({ min: 0, max: 1000 }).map((thousandths) => thousandths / 1000);
  const cases = fc
    .tuple(createFormulaArbitrary(2), fraction, fraction, fraction)
    .map(([text, start, width, position]) => {
      const lower = 10 ** (6 * start - 3.0001);
      const upper = lower * (1 + 10 ** (5 * width - 4));
      const f = compileFormulaInU(text);
      return { text, f, lower, upper, value: f.evaluate(Math.min(lower + position * (upper - lower), upper)) };
    });
  const containsValue = ({ lower, upper }, value) => {
    const tolerance = 1e-7 * (1 + Math.abs(value));
    return lower - tolerance <= value && value <= upper + tolerance;
  };
  const options = { seed: 3, numRuns: 2000 };

  it('for an enclosure', async () => {
    await fc.assert(
      fc.property(cases, ({ f, lower, upper, value }) => containsValue(encloseFunction(f, lower, upper).value, value)),
      options,
    );
  });

  it('for a series in x and in 1/x', async () => {
    const property = fc.property(cases, ({ f, lower, upper, value }) =>
      [
        expandSeries(f, { lower, upper }, 1),
        expandSeries(f, { lower, upper: Infinity }, 1),
        expandSeries(f, { lower: 1 / upper, upper: Infinity }, -1),
      ].every(({ series, span }) => containsValue(getRange(series, span), value)),
    );
    await fc.assert(property, options);
  });
});

it.each([
  ['(1 - cos(1/u))*u^2', 0.5, 0.5],
  ['sqrt(u^2 + 3*u) - u', 1.5, 1.5],
  ['ln(1 + exp(2*u))/u', 2, 2],
  ['u*tanh(2/u)', 2, 2],
  ['floor(u)/u', 1, 1],
  ['u^50*exp(-u)', 0, 0],
  ['ln(u) - u^0.001', -Infinity, -Infinity],
  ['(u + ln(ln(u)))/u', 1, 1],
  ['ln(exp(u^2))/u^2', 0, Infinity],
  ['2 + sin(u)', 1, 3],
])('the limits of %s at infinity', (text, lower, upper) => {
  const limit = getLimitRange(expandSeries(compileFormulaInU(text), { lower: 1e100, upper: Infinity }, 1).series);
  expect(limit).toEqual({ lower: expect.closeTo(lower, 14), upper: expect.closeTo(upper, 14) });
});

it('evaluates a derivative', () => {
  expect(evaluateDerivative(compileFormulaInU('u^u + tanh(u)'), 2)).toBeCloseTo(
    4 * (1 + Math.LN2) + Math.cosh(2) ** -2,
    13,
  );
});

it('finds every turning point of a sum of powers', () => {
  // The derivative is 12(t − 1)(t − 2)(t − 300).
  const terms = [3, -1212, 5412, -7200].map((factor, index) => ({ factor, power: 4 - index }));
  expect(findTurningPoints(terms, 0, Infinity)).toEqual([1, 2, 300].map((t) => expect.closeTo(t, 11)));
});

it('treats values that agree within their rounding error as equal', () => {
  expect(evaluateWithError(compileFormulaInU('floor(u/0.1)'), 0.3)).toMatchObject({ value: 3, isAtJump: true });
  expect(evaluateWithError(compileFormulaInU('1/(u^2 - 2)'), Math.SQRT2).isSingular).toBe(true);
  expect(evaluateWithError(compileFormulaInU('1/exp(-u)'), 1000).isSingular).toBe(false);
});

it('evaluates rational formulas exactly, and returns null for others', () => {
  expect(evaluateExactly(compileFormulaInU('u^2 - 0.2*u + 0.01 + 1e-30'), 0.1)).toBe(1e-30);
  expect(evaluateExactly(compileFormulaInU('sqrt(u)'), 2)).toBeNull();
});

it('samples a narrow minimum between grid points, and leaves a gap at a jump', () => {
  const points = sampleGraph(compileFormulaInU('(u > 0.7) - exp(-1e12*(u - 0.31)^2)'), [0.1, 0.5, 1], 0.01, 10);
  expect(Math.min(...points.map(({ y }) => y ?? 0))).toBeLessThan(-0.99);
  expect(points.filter(({ y }) => y === null)).toEqual([{ x: expect.closeTo(0.7, 3), y: null }]);
});
