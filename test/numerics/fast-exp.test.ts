import { expect, it } from 'vitest';
import { fastExp } from '../../src/numerics/fast-exp';
import { fastNormalCdf } from '../../src/numerics/fast-normal';
import { normalCdf } from '../../src/numerics/normal';

it('fastExp agrees with Math.exp inside its table and outside both ends', () => {
  const errors = Array.from({ length: 45_000 }, (_, step) => 1 - step / 997).map((x) =>
    Math.abs(fastExp(x) / Math.exp(x) - 1),
  );
  expect(Math.max(...errors)).toBeLessThan(1e-15);
  expect(fastExp(-Infinity)).toBe(0);
});

it('fastNormalCdf agrees with normalCdf in both tails', () => {
  for (let z = -14; z < 14; z += 0.0137) expect(fastNormalCdf(z) / normalCdf(z)).toBeCloseTo(1, 11);
});
