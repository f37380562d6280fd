import { expect, it } from 'vitest';
import { roundWithin } from '../../src/present/rounding';

it('rounds a numerical residual to 0, and keeps a small but significant limit', () => {
  expect([2.489e-10, -3e-9, 2.4891e-4].map((limit) => roundWithin(limit, 5e-4))).toEqual([0, 0, 2.489e-4]);
});
