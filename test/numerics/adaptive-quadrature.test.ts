import { expect, it } from 'vitest';
import { integrateAdaptively } from '../../src/numerics/adaptive-quadrature';

it.each([1 / 3, 1e-3, 0.9995, 1.5])('integrates across a kink at %d', (kink) => {
  const exact = 1 + Math.exp(2) + 2 * (kink - 2) * Math.exp(kink);
  const integral = integrateAdaptively((x) => Math.abs(Math.exp(x) - Math.exp(kink)), 0, 1, 2, 1e-12);
  expect(integral / exact).toBeCloseTo(1, 8);
});
