import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatNumber, formatPercent } from '../../src/numerics/format';
import { normalCdf, normalQuantile } from '../../src/numerics/normal';
import { poissonPmf } from '../../src/numerics/poisson-pmf';
import { integrateGauss } from '../../src/numerics/quadrature';
import { findRootBrent, findRootNewton } from '../../src/numerics/roots';
import { expm1MinusX, logistic, logit } from '../../src/numerics/special';

test('findRootBrent converges at any scale, in few evaluations', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: -90, max: 90 }), (power) => {
      const root = 1.3 ** power;
      let callCount = 0;
      const actual = findRootBrent((x) => (callCount++, (x / root) ** 3 - 1), root / 5, root * 7);
      expect(actual / root).toBeCloseTo(1, 14);
      expect(callCount).toBeLessThan(25);
    }),
    { seed: 1 },
  );
});

test('findRootBrent returns a discontinuity, and throws without a sign change', () => {
  expect(findRootBrent((x) => (x < 0.3 ? -1 : Infinity), 0, 1)).toBeCloseTo(0.3, 15);
  expect(() => findRootBrent((x) => x, 1, 2)).toThrow('No sign change in [1, 2]');
});

test('findRootNewton recovers from a start outside the domain', () => {
  expect(findRootNewton((x) => (x > 3 ? Infinity : (x * x - 2) / (2 * x)), 9, 0, 10)).toBeCloseTo(Math.SQRT2, 15);
});

test('special functions are accurate for small values', () => {
  expect(expm1MinusX(1e-10) / 5e-21).toBeCloseTo(1, 9);
  expect(logistic(logit(1e-200)) / 1e-200).toBeCloseTo(1, 12);
  expect(normalQuantile(normalCdf(-30))).toBeCloseTo(-30, 11);
});

test('Poisson masses sum to 1', () => {
  for (const mean of [0, 0.3, 17, 2000]) {
    const masses = Array.from({ length: 3000 }, (_, count) => poissonPmf(count, mean));
    expect(masses.reduce((sum, mass) => sum + mass)).toBeCloseTo(1, 13);
  }
});

test('quadrature is exact for polynomials of its degree', () => {
  expect(integrateGauss((x) => x ** 9, 0, 2, 1, 5)).toBeCloseTo(102.4, 11);
});

test('numbers are rounded for display', () => {
  expect([0, 0.68152, -2.5, 122703.4, 1.5e-9, 4e12].map((value) => formatNumber(value))).toEqual([
    '0',
    '0.6815',
    '−2.5',
    '122703',
    '1.5e-9',
    '4e12',
  ]);
  expect([0.05, 1e-9].map((value) => formatPercent(value))).toEqual(['5%', '1e-9']);
});
