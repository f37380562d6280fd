import { expect, test } from 'vitest';
import { getPolynomialDegree } from '../../src/numerics/degree';
import { readSpec } from '../../src/spec/read';

test.for([
  ['3', 0],
  ['-(u - 1)^2 * u / sqrt(2) + u', 3],
  ['1/u', Infinity],
  ['u^2.5', Infinity],
  ['2^u', Infinity],
  ['max(u, 1)', Infinity],
  ['if(u > 1, u, 0)', Infinity],
])('the degree of %s is %d', ([cost, degree]) => {
  const { problem } = readSpec(`model: wiener\ncontrol:\n  cost: ${cost}\n  range: u > 0`).spec!;
  expect(getPolynomialDegree(problem.control.cost)).toBe(degree);
});
