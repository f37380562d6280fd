import { expect, it } from 'vitest';
import { normalCdf } from '../../src/numerics/normal';
import { poissonPmf } from '../../src/numerics/poisson-pmf';
import { poissonTails } from '../../src/numerics/poisson-tail';

function sumPmf(from, to, mean) {
  let sum = 0;
  for (let count = from; count < to; count++) sum += poissonPmf(count, mean);
  return sum;
}

it.each([1, 7, 99, 100, 2045])('both tails at count %d equal the sums of the PMF', (count) => {
  for (const z of [-20, -3, -0.01, 0, 1, 15]) {
    const mean = count * Math.exp(z / Math.sqrt(count + 9));
    const { below, atLeast } = poissonTails(count, mean);
    expect(below / sumPmf(0, count, mean)).toBeCloseTo(1, 11);
    expect(atLeast / sumPmf(count, 6000, mean)).toBeCloseTo(1, 11);
  }
});

it('matches the Wilson–Hilferty approximation at a mean of 1e12', () => {
  // The cube root of a gamma variable is normal up to terms of order 1/count.
  const count = 1e12 + 3e6;
  const z = 3 * Math.sqrt(count) * (Math.expm1(Math.log1p(-3e6 / count) / 3) + 1 / (9 * count));
  expect(poissonTails(count, 1e12).atLeast / normalCdf(z)).toBeCloseTo(1, 10);
});

it('handles a count of 0 and a mean of 0', () => {
  expect(poissonTails(0, 3)).toEqual({ below: 0, atLeast: 1 });
  expect(poissonTails(3, 0)).toEqual({ below: 1, atLeast: 0 });
  expect(poissonTails(300, 0)).toEqual({ below: 1, atLeast: 0 });
});
