import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { designPoisson } from '../../../src/core/continuous/poisson/design';
import { UnsolvableProblemError } from '../../../src/core/errors';
import {
  expectNear,
  generateLogUniform,
  createPoissonProblem,
  getRunOptions,
  createUnitSlopePlan,
} from '../continuous/poisson/support';

// Columns: normalized rate, toUpper, toLower, the lower and the upper exit probability, and the mean time.
// Reference values from the alternating sums in 2500-digit arithmetic.
test.each([
  [1e-30, 4, 5e-5, 1.0, 2.08312501041641e-156, 5e-5],
  [0.001, 2.5, 1.25, 0.999999999978987, 2.10131324566234e-11, 1.25125125116972],
  [0.5, 40.5, 20, 1.0, 5.2592566346892e-23, 40.0],
  [0.999999999999, 3.5, 70, 0.0519194282288557, 0.948080571771144, 268.389798410445],
  [1, 30, 1e-9, 0.999999999967033, 3.29670329659461e-11, 3.03351648351648e-8],
  [1, 0, 1e-9, 0.999999999, 9.999999995e-10, 9.999999995e-10],
  [1.000000000001, 100.25, 40, 0.715471250712339, 0.284528749287661, 4023.34914056599],
  [2, 0, 90, 3.05008279574528e-63, 1.0, 0.627500487457988],
  [5.9, 2.9995, 0.001, 0.99413370476733, 0.00586629523266962, 0.00404556343665531],
  [6.2, 70.3, 2, 4.22491122232699e-6, 0.999995775088778, 13.6027353881093],
  [14, 36.6, 0.001, 0.986097555742554, 0.0139024442574464, 0.0395686544138244],
  [500, 3.999, 0.01, 0.00673794699908547, 0.993262053000915, 0.00992911728489657],
  [0.001, 110, 3, 1.0, 0.0, 3.003003003003],
])('operating characteristics at rate %d from distances %d and %d', (rate, toUpper, toLower, lower, upper, time) => {
  const { probability, meanTime } = createUnitSlopePlan(toUpper, toLower).computeCharacteristics(rate);
  expectNear(probability.h0, lower, 1e-10);
  expectNear(probability.h1, upper, 1e-10);
  expectNear(meanTime, time, 1e-10);
});

test('rate 0 exits at the lower line, and a very high rate at the first count above the upper line', () => {
  const plan = createUnitSlopePlan(3.5, 2.25);
  expect(plan.computeCharacteristics(0)).toEqual({ probability: { h0: 1, h1: 0 }, meanTime: expect.closeTo(2.25, 14) });
  expect(plan.computeCharacteristics(1e6).probability).toEqual({ h0: 0, h1: 1 });
  expectNear(plan.computeCharacteristics(1e6).meanTime, 4e-6);
});

test('with no drift, a wide region behaves as a random walk that overshoots the upper line by 1/3', () => {
  const plan = createUnitSlopePlan(3e5, 7e5);
  const { probability, meanTime } = plan.computeCharacteristics(1);
  expectNear(probability.h0, (3e5 + 1 / 3) / (1e6 + 1 / 3));
  expectNear(meanTime, (3e5 + 1 / 3) * 7e5);
});

test('results are finite at any rate and width, and the upper exit probability increases with the rate', async () => {
  const distance = generateLogUniform(1e-9, 1e9);
  const rate = fc.oneof(
    generateLogUniform(1e-300, 1e12),
    generateLogUniform(1e-3, 1e3),
    generateLogUniform(0.999, 1.001),
  );
  await fc.assert(
    fc.property(distance, distance, rate, (toUpper, toLower, theta) => {
      const plan = createUnitSlopePlan(toUpper, toLower);
      const { probability, meanTime } = plan.computeCharacteristics(theta);
      expectNear(probability.h0 + probability.h1, 1, 1e-11);
      expect(meanTime).toBeGreaterThan(0);
      expect(meanTime).toBeLessThan(Infinity);
      expect(plan.computeCharacteristics(theta * 1.01).probability.h1).toBeGreaterThanOrEqual(
        probability.h1 * (1 - 1e-12),
      );
    }),
    getRunOptions(2000),
  );
});

test("operating characteristics match the design's under each hypothesis, also for close and reversed rates", () => {
  for (const problem of [
    createPoissonProblem(1e9, 1e9 + 1, 1e11, 3e11),
    createPoissonProblem(1e4, 1, 50, 70),
    createPoissonProblem(5, 1, 2, 2),
  ]) {
    const { plan, performance } = designPoisson(problem);
    expectNear(plan!.computeCharacteristics(problem.rates.h0).probability.h1, performance.h0.errorProbability!);
    expectNear(plan!.computeCharacteristics(problem.rates.h1).probability.h0, performance.h1.errorProbability!);
    expectNear(plan!.computeCharacteristics(problem.rates.h1).meanTime, performance.h1.meanTime);
  }
});

test('a negative or extremely large rate is rejected', () => {
  expect(() => createUnitSlopePlan(1, 1).computeCharacteristics(-1)).toThrow(UnsolvableProblemError);
  expect(() => createUnitSlopePlan(1, 1).getDistribution(1e300)).toThrow(UnsolvableProblemError);
});
