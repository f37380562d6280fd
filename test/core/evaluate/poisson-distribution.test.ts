import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { designPoisson } from '../../../src/core/continuous/poisson/design';
import { ApproximateExitTimes } from '../../../src/core/evaluate/poisson/distribution/approximate-exits';
import { ExactExitTimes } from '../../../src/core/evaluate/poisson/distribution/exact-exits';
import { computeExit, createNormalizedRate } from '../../../src/core/evaluate/poisson/normalized-rate';
import { integrateGauss } from '../../../src/numerics/quadrature';
import {
  expectNear,
  generateLogUniform,
  createPoissonProblem,
  getRunOptions,
  createUnitSlopePlan,
} from '../continuous/poisson/support';

// Columns: normalized rate, toUpper, toLower, discount, and the transforms at the lower and the upper line.
// Reference values from the discounted scale functions in 400-digit arithmetic.
test.each([
  [0.4, 0.5, 0.75, 1, 0.358785285317784, 0.152519455217479],
  [1, 20.3, 30, 0.002, 0.136383244429937, 0.269134138580766],
  [3, 0, 9.5, 0.3, 6.98533510998644e-14, 0.905498800128777],
  [0.01, 3.2, 1e-9, 2, 0.999999997991342, 2.71035133733537e-19],
  [1.1, 40.5, 23.4, 0.01, 0.00173098757061589, 0.0542753437386751],
  [0.98, 2.5, 150, 0.001, 0.0030178957374227, 0.822747963883204],
  [1.05, 120, 80.5, 0.001, 8.79046673974145e-5, 0.129877780376623],
])('Laplace transform at rate %d from distances %d and %d', (rate, toUpper, toLower, discount, lower, upper) => {
  const distribution = createUnitSlopePlan(toUpper, toLower).getDistribution(rate);
  expectNear(distribution.laplace(discount, 'h0'), lower);
  expectNear(distribution.laplace(discount, 'h1'), upper, distribution.approximate ? 1e-5 : 1e-9);
});

describe('the exact distribution', () => {
  test('of a region narrower than one jump is an exponential truncated at one atom', () => {
    const distribution = createUnitSlopePlan(0.25, 0.5).getDistribution(2);
    expect(distribution.atoms(1e300)).toEqual([
      { time: expect.closeTo(0.5, 14), probability: expect.closeTo(Math.exp(-1), 14), side: 'h0' },
    ]);
    expectNear(distribution.cdf(0.3), 1 - Math.exp(-0.6));
    expectNear(distribution.density(0.3), 2 * Math.exp(-0.6));
    expectNear(distribution.quantile(0.5), Math.LN2 / 2);
    expect(distribution.density(0.6)).toBe(0);
  });

  test.each([
    [0.5, 0, 1.43],
    [1, 2.3, 3.1],
    [1.7, 3, 2],
    [1.2, 4.6, 1e-9],
  ])(
    'at rate %d from distances %d and %d has the mean and the transform of its density and atoms',
    (rate, toUpper, toLower) => {
      const plan = createUnitSlopePlan(toUpper, toLower);
      const distribution = plan.getDistribution(rate);
      const breakpoints = Array.from({ length: 300 }, (_, count) => [toLower + count, Math.max(count - toUpper, 0)])
        .flat()
        .sort((left, right) => left - right);
      const integrateOverTime = (f: (time: number) => number) =>
        breakpoints.slice(1).reduce((sum, to, index) => sum + integrateGauss(f, breakpoints[index], to, 1, 8), 0);
      expectNear(
        integrateOverTime((time) => 1 - distribution.cdf(time)),
        plan.computeCharacteristics(rate).meanTime,
        toLower < 1e-6 ? 1e-5 : 1e-9,
      );
      expectNear(
        integrateOverTime((time) => Math.exp(-0.2 * time) * distribution.density(time)),
        distribution.laplace(0.2, 'h1'),
      );
      expectNear(
        distribution.atoms(300).reduce((sum, { time, probability }) => sum + Math.exp(-0.2 * time) * probability, 0),
        distribution.laplace(0.2, 'h0'),
      );
    },
  );

  test("puts each atom, and each quantile inside one, at exactly the atom's time, in any unit", () => {
    for (const unit of [1e-9, 1 / 3, 7e8]) {
      const costs = { time: unit, miss: 30, falseAlarm: 10 };
      const distribution = designPoisson(
        createPoissonProblem(6 * unit, 2 * unit, 1, 1, { costs }),
      ).plan!.getDistribution(2 * unit);
      const atoms = distribution.atoms(5 / unit);
      expect(atoms.length).toBeGreaterThan(10);
      for (const { time, probability, side } of atoms) {
        expect(side).toBe('h1');
        expectNear(distribution.cdf(time) - distribution.cdf(time * (1 - 1e-15)), probability);
        expect(distribution.quantile(distribution.cdf(time) - probability / 2)).toBe(time);
        expect(distribution.quantile(distribution.cdf(time, side), side)).toBe(time);
      }
    }
  });

  test('decays by the same factor in every period, far into the tail', () => {
    const distribution = createUnitSlopePlan(2.3, 3.1).getDistribution(1);
    const decay = distribution.density(81.25) / distribution.density(80.25);
    expectNear(distribution.density(3080.25) / distribution.density(80.25), decay ** 3000, 1e-8);
  });

  test('at rate 0 is one atom, however wide the region', () => {
    const distribution = createUnitSlopePlan(1e6, 1e6).getDistribution(0);
    expect(distribution.approximate).toBe(false);
    expect(distribution.atoms(Infinity)).toEqual([{ time: distribution.quantile(0.5), probability: 1, side: 'h0' }]);
    expect(distribution.density(0)).toBe(0);
  });
});

describe('the distribution of a wide region', () => {
  test.each([
    [1, 30.2, 35.5],
    [0.97, 0, 66.3],
    [1.02, 9.7, 58],
    [1.1, 70.4, 1e-9],
    [0.7, 2.5, 200],
    [0.01, 40.5, 250.2],
    [1.5, 290.3, 3.4],
    [40, 260.7, 0.1],
  ])('at rate %d from distances %d and %d is within 1e-8 of the exact one', (rate, toUpper, toLower) => {
    const [start, normalized] = [{ toUpper, toLower }, createNormalizedRate(rate, rate - 1)];
    const exit = computeExit(normalized, start);
    const exact = new ExactExitTimes(start, normalized);
    const approximate = new ApproximateExitTimes(start, normalized, exit);
    const passageTime = (toUpper + toLower) / Math.max(Math.abs(rate - 1), 0.05);
    for (let time = passageTime / 300; time < 3 * passageTime; time *= 1.13) {
      const atoms = Math.ceil(time);
      expect(Math.abs(approximate.lowerCdf(atoms) - exact.lowerCdf(atoms))).toBeLessThanOrEqual(1e-8 * exit.lower);
      expect(Math.abs(approximate.upperCdf(time) - exact.upperCdf(time))).toBeLessThanOrEqual(1e-8 * exit.upper);
    }
  });

  test.each([
    [1, 4e5, 6e5],
    [1 + 1e-8, 3e8, 6e8],
    [0.5, 1e5, 1e6],
    [1e3, 1e8, 1e3],
  ])('at rate %d from distances %d and %d has the exact mean and total mass 1', (rate, toUpper, toLower) => {
    const plan = createUnitSlopePlan(toUpper, toLower);
    const distribution = plan.getDistribution(rate);
    expect(distribution).toMatchObject({ approximate: true });
    expect(distribution.atoms(Infinity)).toEqual([]);
    const quantiles = [1e-7, 1e-3, 0.5, 0.999, 1 - 1e-7].map((level) => distribution.quantile(level));
    const integrateOverTime = (f: (time: number) => number) =>
      quantiles.slice(1).reduce((sum, to, index) => sum + integrateGauss(f, quantiles[index], to), 0);
    expectNear(
      quantiles[0] + integrateOverTime((time) => 1 - distribution.cdf(time)),
      plan.computeCharacteristics(rate).meanTime,
      1e-6,
    );
    expectNear(
      integrateOverTime((time) => distribution.density(time)),
      1,
      1e-4,
    );
  });
});

test('any CDF increases to the exit probability, has a finite density, and inverts to its quantiles', async () => {
  const distance = fc.oneof(generateLogUniform(1e-9, 1e9), generateLogUniform(0.1, 20));
  const anyRate = fc.oneof(generateLogUniform(1e-12, 1e12), generateLogUniform(0.1, 10), fc.constant(1));
  const sides = fc.constantFrom(undefined, 'h0' as const, 'h1' as const);
  await fc.assert(
    fc.property(fc.oneof(distance, fc.constant(0)), distance, anyRate, sides, (toUpper, toLower, theta, side) => {
      const plan = createUnitSlopePlan(toUpper, toLower);
      const { probability, meanTime } = plan.computeCharacteristics(theta);
      const total = side ? probability[side] : 1;
      fc.pre(total > 1e-250);
      const distribution = plan.getDistribution(theta);
      let cumulative = 0;
      for (const time of [0, 1e-300, ...[1e-9, 0.1, 0.9, 1, 1.1, 3, 30, 1e3, 1e9].map((x) => x * meanTime), 1e300]) {
        expect(distribution.cdf(time, side)).toBeGreaterThanOrEqual(cumulative * (1 - 1e-13));
        cumulative = distribution.cdf(time, side);
        expect(distribution.density(time, side)).toBeGreaterThanOrEqual(0);
        expect(distribution.density(time, side)).toBeLessThan(Infinity);
      }
      expectNear(cumulative, total);
      for (const level of [0.5 * total, 0.95 * total]) {
        const time = distribution.quantile(level, side);
        expect(distribution.cdf(time * (1 + 1e-12), side)).toBeGreaterThanOrEqual(level * (1 - 1e-9));
        expect(distribution.cdf(time * (1 - 1e-7), side)).toBeLessThanOrEqual(level * (1 + 1e-9));
      }
      expect(distribution.laplace(1e300, side)).toBeLessThan(1e-100);
    }),
    getRunOptions(300),
  );
});
