import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createWienerPlan } from '../../../src/core/evaluate/wiener/linear-plan';
import { integrateGauss } from '../../../src/numerics/quadrature';
import { logit } from '../../../src/numerics/special';
import { getDesignDistribution } from '../../../src/core/index';
import { createWiener } from '../models';

const STANDARD_WIENER = createWiener();
const SIDES = [undefined, 'h0', 'h1'] as const;
const PROPERTY_OPTIONS = { seed: 4, numRuns: 150 };

const getRelativeError = (value, exact) => Math.abs(value / exact - 1);
const logUniform = (from, to) => fc.integer({ min: 100 * from, max: 100 * to }).map((power) => 10 ** (power / 100));
const thetas = fc.oneof(
  fc.constantFrom(0, 1, 0.5, 0.5 + 1e-12),
  fc.tuple(fc.constantFrom(-1, 1), logUniform(-2, 6)).map(([sign, size]) => sign * size),
);
const integrateOverLogTime = (f, from, to) =>
  integrateGauss((log) => Math.exp(log) * f(Math.exp(log)), Math.log(from), Math.log(to), 400);

describe('values from the R package WienR', () => {
  it('agree for odds from 1/19 to 19', () => {
    const plan = createWienerPlan(STANDARD_WIENER, Math.log(19), Math.log(19));
    const distribution = plan.getDistribution(0);
    const pairs = [
      [plan.computeCharacteristics(0).probability.h1, 0.05],
      [plan.computeCharacteristics(0).meanTime, 5.299990162499592],
      [distribution.quantile(0.5), 4.227445890199645],
      [distribution.quantile(0.95), 12.85906769341966],
      [distribution.cdf(0.64), 0.0009945865067144178],
      [distribution.density(0.64), 0.011116817240766508],
      [distribution.cdf(4.23), 0.5003344837566547],
      [distribution.density(4.23), 0.13091908311256495],
      [distribution.density(36.1), 0.000026791785380162565],
    ];
    for (const [value, exact] of pairs) expect(getRelativeError(value, exact)).toBeLessThan(1e-11);
  });

  it('agree for a start near a threshold, at intensity 3', () => {
    const plan = createWienerPlan(createWiener(0, 1, 1, 3), logit(0.2) - Math.log(0.2), Math.log(200) - logit(0.2));
    const pairs = [
      [plan.computeCharacteristics(0).probability.h1, 0.0002502502502502503],
      [plan.computeCharacteristics(1).meanTime, 0.2577312085493342],
      [plan.computeCharacteristics(0.5).probability.h1, 0.03230333766935213],
      [plan.computeCharacteristics(0.5).meanTime, 0.16573644445204835],
      [plan.getDistribution(1).cdf(0.000521), 0.001000574236773529],
      [plan.getDistribution(1).density(1.36), 0.09803723144975604],
      [plan.getDistribution(0).quantile(0.95), 0.2200116035679892],
    ];
    for (const [value, exact] of pairs) expect(getRelativeError(value, exact)).toBeLessThan(1e-10);
  });
});

describe('the operating characteristics', () => {
  it('are continuous at the theta with zero drift', () => {
    for (const theta of [0.5, 0.5 + 1e-13, 0.5 - 1e-15]) {
      const { probability, meanTime } = createWienerPlan(STANDARD_WIENER, 1e-12, 3).computeCharacteristics(theta);
      expect(getRelativeError(probability.h1, 1e-12 / 3)).toBeLessThan(1e-12);
      expect(getRelativeError(meanTime, 3e-12)).toBeLessThan(1e-12);
    }
  });

  it('are those of a deterministic path at a huge drift', () => {
    const plan = createWienerPlan(STANDARD_WIENER, 200, 300);
    expect(plan.computeCharacteristics(1e200).probability).toEqual({ h0: 0, h1: 1 });
    expect(getRelativeError(plan.computeCharacteristics(-1e200).meanTime, 2e-198)).toBeLessThan(1e-14);
    expect(getRelativeError(plan.getDistribution(1e200).quantile(0.5), 3e-198)).toBeLessThan(1e-14);
    expect(getRelativeError(plan.computeCharacteristics(0).probability.h1, Math.exp(-300))).toBeLessThan(1e-12);
  });

  it('are invariant under a change of units and of the order of the hypotheses', () => {
    const standard = createWienerPlan(STANDARD_WIENER, 1, 2);
    const rescaled = createWienerPlan(createWiener(7e6, 3e6, 8, 2), 1, 2);
    expect(rescaled.h1Side).toBe('below');
    expect(rescaled.boundary).toMatchObject({
      slope: 1e7,
      lower: expect.closeTo(-16e-6, 18),
      upper: expect.closeTo(8e-6, 18),
    });
    expect(
      getRelativeError(
        rescaled.computeCharacteristics(6e6).meanTime,
        1e-12 * standard.computeCharacteristics(0.25).meanTime,
      ),
    ).toBeLessThan(1e-14);
    expect(
      getRelativeError(rescaled.getDistribution(6e6).cdf(1e-12, 'h1'), standard.getDistribution(0.25).cdf(1, 'h1')),
    ).toBeLessThan(1e-13);
  });
});

describe('the stopping-time distribution', () => {
  it('has a CDF, a Laplace transform and a mean that are integrals of its density', async () => {
    const moderate = fc.integer({ min: -30, max: 40 }).map((tenths) => tenths / 10);
    const property = fc.property(logUniform(-12, 1), logUniform(-9, 1), moderate, (toLower, toUpper, theta) => {
      const plan = createWienerPlan(STANDARD_WIENER, toLower, toUpper);
      const distribution = plan.getDistribution(theta);
      const scale = (toLower + toUpper) ** 2;
      const [from, to] = [1e-4 * Math.min(toLower, toUpper) ** 2, 10 * scale];
      for (const side of SIDES) {
        const discounted = integrateOverLogTime(
          (time) => Math.exp((-3 * time) / scale) * distribution.density(time, side),
          from,
          to,
        );
        expect(getRelativeError(distribution.laplace(3 / scale, side), discounted)).toBeLessThan(1e-11);
        for (const time of [0.01 * scale, 0.05 * scale, 0.2 * scale]) {
          const integral = integrateOverLogTime((earlier) => distribution.density(earlier, side), from, time);
          expect(getRelativeError(distribution.cdf(time, side), integral)).toBeLessThan(1e-11);
        }
      }
      const mean = integrateOverLogTime((time) => time * distribution.density(time), from, to);
      expect(getRelativeError(plan.computeCharacteristics(theta).meanTime, mean)).toBeLessThan(1e-11);
    });
    await fc.assert(property, { ...PROPERTY_OPTIONS, numRuns: 40 });
  });

  it('has a finite density and a nondecreasing CDF, from time 0 to far in the tail', async () => {
    const property = fc.property(logUniform(-12, 2.5), logUniform(-12, 2.5), thetas, (toLower, toUpper, theta) => {
      const plan = createWienerPlan(STANDARD_WIENER, toLower, toUpper);
      const distribution = plan.getDistribution(theta);
      const times = [0, 5e-324, ...Array.from({ length: 1500 }, (_, step) => 1e-30 * 1.06 ** step), 1e308, Infinity];
      for (const side of SIDES) {
        const levels = times.map((time) => distribution.cdf(time, side));
        expect(levels[0]).toBe(0);
        expect(times.filter((_, index) => !(levels[index] >= (levels[index - 1] ?? 0)))).toEqual([]);
        expect(
          times.filter(
            (time) => !(distribution.density(time, side) >= 0 && distribution.density(time, side) < Infinity),
          ),
        ).toEqual([]);
        expect(levels.at(-1)).toBeCloseTo(side ? plan.computeCharacteristics(theta).probability[side] : 1, 14);
      }
    });
    await fc.assert(property, PROPERTY_OPTIONS);
  });

  it('has quantiles that invert the CDF', async () => {
    const fractions = fc.constantFrom(1e-30, 1e-6, 0.5, 0.95, 1 - 1e-9);
    const property = fc.property(
      logUniform(-12, 2),
      logUniform(-12, 2),
      thetas,
      fractions,
      (toLower, toUpper, theta, fraction) => {
        const distribution = createWienerPlan(STANDARD_WIENER, toLower, toUpper).getDistribution(theta);
        for (const side of SIDES) {
          const level = fraction * distribution.laplace(0, side);
          if (level > 1e-280)
            expect(getRelativeError(distribution.cdf(distribution.quantile(level, side), side), level)).toBeLessThan(
              1e-10,
            );
        }
      },
    );
    await fc.assert(property, PROPERTY_OPTIONS);
  });

  it('has an infinite quantile at a level above the probability of the side', () => {
    const design = { plan: createWienerPlan(STANDARD_WIENER, 1, 1), randomization: null } as never;
    expect(getDesignDistribution(design, 0.5).quantile(0.6, 'h1')).toBe(Infinity);
  });
});
