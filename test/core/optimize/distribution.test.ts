import { describe, expect, test } from 'vitest';
import { createForwardRecursion } from '../../../src/core/evaluate/looks/forward-pass';
import { createLooks } from '../../../src/core/plan/schedule';
import { normalCdf } from '../../../src/numerics/normal';
import { integrateGauss } from '../../../src/numerics/quadrature';
import { createPoisson, expectNear, SCENARIOS, designTest, createWiener } from './support';

const COSTS = { miss: 40, falseAlarm: 25 };

describe.each(SCENARIOS)('$name', ({ model, schedule }) => {
  const plan = designTest(model, { ...COSTS, ...schedule }).plan!;

  test.each([0, 0.5, 1, 2, 30, 1e9])(
    'the distribution agrees with the operating characteristics at theta = %s',
    (theta) => {
      const { probability, meanTime } = plan.computeCharacteristics(theta);
      const distribution = plan.getDistribution(theta);
      expect(probability.h0 + probability.h1).toBeCloseTo(1, 12);
      expect(distribution.cdf(schedule.deadline ?? Infinity, 'h1')).toBeCloseTo(probability.h1, 10);
      expect(distribution.laplace(0, 'h0')).toBeCloseTo(probability.h0, 10);
      expectNear((distribution.laplace(0) - distribution.laplace(1e-6 / meanTime)) / 1e-6, 1, 1e-4);
      for (const level of [0.1, 0.5, 0.95]) {
        const time = distribution.quantile(level);
        expect(distribution.cdf(time)).toBeGreaterThanOrEqual(level - 1e-9);
        expect(distribution.cdf(time * (1 - 1e-6))).toBeLessThan(level);
      }
    },
  );

  test('atoms and density add up to the CDF', () => {
    const distribution = plan.getDistribution(1);
    const atomMass = distribution.atoms(5).reduce((sum, { probability }) => sum + probability, 0);
    expect(atomMass + integrateGauss((time) => distribution.density(time), 0, 5, 2000, 4)).toBeCloseTo(
      distribution.cdf(5),
      3,
    );
  });
});

test('one look is the fixed-sample test', () => {
  const plan = designTest(createWiener(), { miss: 1e9, falseAlarm: 1e9, lookEvery: 100, deadline: 100 }).plan!;
  expect(plan.boundary).toMatchObject({ lower: [50], upper: [50] });
  expectNear(plan.computeCharacteristics(-0.3).probability.h1, normalCdf(-8), 1e-12);
});

test('with no events, a count stops at the first lower crossing time', () => {
  const plan = designTest(createPoisson(1, 3), { ...COSTS, deadline: 5 }).plan!;
  const time = plan.boundary['lowerTimes'][0];
  expect(plan.getDistribution(0).atoms(5)).toEqual([{ time, probability: 1, side: 'h0' }]);
  expectNear(plan.getDistribution(2).cdf(time, 'h0'), Math.exp(-2 * time), 1e-13);
});

test('a time typed as 0.3 includes the look at 3 × 0.1', () => {
  const distribution = designTest(createWiener(0, 4), {
    ...COSTS,
    lookEvery: 0.1,
    deadline: 0.7,
  }).plan!.getDistribution(2);
  expect(distribution.cdf(0.3)).toBe(distribution.cdf(0.35));
  expect(distribution.cdf(0.3)).toBeGreaterThan(distribution.cdf(0.299));
  expect(distribution.atoms(0.3).at(-1)!.time).toBe(0.3);
  expect(distribution.cdf(0.7)).toBeCloseTo(1, 10);
});

test('evaluating frequent looks in blocks matches the look-by-look recursion', () => {
  const plan = designTest(createPoisson(1, 3), { ...COSTS, lookEvery: 0.003 }).plan!;
  const atoms = plan.getDistribution(2).atoms(Infinity);
  expectNear(
    atoms.reduce((sum, { time, probability }) => sum + time * probability, 0),
    plan.computeCharacteristics(2).meanTime,
    1e-10,
  );
});

test('the diffusion approximation of a long walk is close to the exact distribution', () => {
  const lookEvery = 0.006;
  const { plan, region } = designTest(createWiener(), { miss: 30, falseAlarm: 30, lookEvery });
  const walk = {
    start: 0,
    model: createWiener(),
    looks: createLooks(plan!.schedule),
    span: region!.upper - region!.lower,
    getLimits: () => region!,
  };
  const [distribution, exact] = [plan!.getDistribution(0.5), createForwardRecursion(walk)(0.5)];
  expect(distribution.approximate).toBe(true);
  for (const time of [1, 7, 12]) expect(distribution.cdf(time, 'h1')).toBeCloseTo(exact.cdf(time, 'h1'), 5);
  expect(distribution.quantile(0.9)).toBe(exact.quantile(0.9));
  expect(distribution.laplace(2)).toBeCloseTo(
    exact.atoms(10).reduce((sum, atom) => sum + atom.probability * Math.exp(-2 * atom.time), 0),
    5,
  );
});

test('the continuous-time Wiener limits narrow, and meet at the deadline', () => {
  const { times, lower, upper } = designTest(createWiener(-1, 1), { ...COSTS, deadline: 2 }).plan!
    .boundary as never as Record<string, number[]>;
  expect([times[0], times.at(-1)]).toEqual([0, 2]);
  expect(lower).toEqual(lower.toSorted((left, right) => left - right));
  expect(upper).toEqual(upper.toSorted((left, right) => right - left));
  expectNear([lower.at(-1), upper.at(-1)], [Math.log(25 / 40) / 2, Math.log(25 / 40) / 2], 1e-14);
});
