import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createRiskDifference, designPoisson } from '../../../../src/core/continuous/poisson/design';
import { UnsolvableProblemError } from '../../../../src/core/errors';
import { logistic, logit } from '../../../../src/numerics/special';
import { expectNear, generateLogUniform, createPoissonProblem, getRunOptions } from './support';

const magnitude = generateLogUniform(1e-9, 1e9);
const ratio = fc.oneof(
  generateLogUniform(1e-9, 1e9),
  generateLogUniform(0.1, 10),
  generateLogUniform(1e-9, 1).map((gap) => 1 + gap),
);
const problems = fc
  .tuple(magnitude, ratio, magnitude, magnitude, magnitude)
  .map(([rate, ratio, time, miss, falseAlarm]) =>
    createPoissonProblem(rate, rate * ratio, 1, 1, { costs: { time, miss, falseAlarm } }),
  )
  .filter(({ rates }) => rates.h0 !== rates.h1);

describe('rates 1 and 5', () => {
  test('with costs of 2 have the thresholds and the least favorable prior of the published example', () => {
    const problem = createPoissonProblem(1, 5, 2, 2);
    const { region, gamma, priorLogOdds, randomization } = designPoisson(problem);
    expectNear(Math.exp(region!.lower), 0.2908556082);
    expectNear(Math.exp(region!.upper), 2.3892722371);
    expectNear(gamma!, -0.7980475687);
    expectNear(Math.exp(priorLogOdds), 0.9629837603);
    expectNear(createRiskDifference(problem)(0), -0.0439357919, 1e-8);
    expect(randomization).toBeNull();
  });

  test('with costs of 1 need randomization at the kink', () => {
    const { region, gamma, priorLogOdds, randomization, risk } = designPoisson(createPoissonProblem(1, 5, 1, 1));
    expect(priorLogOdds).toBe(region!.upper);
    expect(randomization!.h1Probability).toBe(1);
    expectNear(randomization!.testProbability, 1 / (1 + gamma!));
    expectNear(risk, logistic(-priorLogOdds));
  });

  test('need no randomization where a range of priors ends at the kink', () => {
    // Few thresholds are exactly the log odds of a double, so search for costs that give one.
    const onKink = Array.from({ length: 200 }, (_, step) => createPoissonProblem(1, 5, 1 + step / 100, 1)).find(
      (problem) => {
        const { upper } = designPoisson(problem).region!;
        return logit(logistic(upper)) === upper;
      },
    )!;
    const minimax = designPoisson(onKink);
    const kink = logistic(minimax.priorLogOdds);
    const below = designPoisson({ ...onKink, prior: { lower: 0.1, upper: kink } });
    const above = designPoisson({ ...onKink, prior: { lower: kink, upper: 0.9 } });
    expect(below).toMatchObject({ randomization: null, plan: { boundary: { upper: 0 } } });
    expect(above).toMatchObject({ randomization: null, plan: null, decision: 1 });
    expectNear(below.risk, minimax.risk);
    expectNear(above.risk, minimax.risk);
  });
});

test('with no continuation region, h steps from the cost of a miss to minus that of a false alarm', () => {
  const problem = createPoissonProblem(1, 1.5, 1, 3);
  expect(designPoisson(problem)).toMatchObject({ region: null, gamma: null, plan: null, risk: expect.closeTo(0.75) });
  expect([1, 1.2].map(createRiskDifference(problem))).toEqual([1, -3]);
});

test('a barely nonempty continuation region has the width of the first-order expansion', () => {
  for (const margin of [2 ** -50, 2 ** -35, 2 ** -25]) {
    const { boundary } = designPoisson(createPoissonProblem(1, 2, 2 / (1 - margin), 2 / (1 - margin))).plan!;
    expect(boundary).toMatchObject({ upper: 0 });
    expectNear(-(boundary.lower as number), margin / (1.5 * Math.LN2), 1e-6);
  }
});

describe('any costs and rates', () => {
  test('give finite results with equal risks under minimax, at the maximum of V', async () => {
    await fc.assert(
      fc.property(problems, (problem) => {
        const { performance, risk, priorLogOdds, getValue } = designPoisson(problem);
        for (const conditional of [performance.h0, performance.h1]) {
          expect(conditional.errorProbability).toBeGreaterThanOrEqual(0);
          expect(conditional.errorProbability).toBeLessThanOrEqual(1);
          expect(conditional.meanTime).toBeGreaterThanOrEqual(0);
          expectNear(conditional.risk, risk);
        }
        expectNear(getValue(priorLogOdds), risk);
        for (const step of [-0.1, 0.1]) expect(getValue(priorLogOdds + step)).toBeLessThanOrEqual(risk * (1 + 1e-9));
      }),
      getRunOptions(2000),
    );
  });

  test('give the mirror image when the hypotheses are swapped', async () => {
    await fc.assert(
      fc.property(problems, fc.constantFrom([0, 1], [0.25, 0.25], [0.125, 0.375]), (problem, [lower, upper]) => {
        const { rates, costs } = problem;
        const design = designPoisson({ ...problem, prior: { lower, upper } });
        const mirror = designPoisson({
          ...problem,
          rates: { h0: rates.h1, h1: rates.h0 },
          costs: { ...costs, miss: costs.falseAlarm, falseAlarm: costs.miss },
          prior: { lower: 1 - upper, upper: 1 - lower },
        });
        expect(mirror.priorLogOdds).toBeCloseTo(-design.priorLogOdds, 9);
        expectNear(mirror.risk, design.risk);
        expectNear(mirror.performance.h0.errorProbability!, design.performance.h1.errorProbability!, 1e-6);
        if (design.plan) expect(mirror.plan!.h1Side).not.toBe(design.plan.h1Side);
      }),
      getRunOptions(500),
    );
  });

  test('scale only their times with the unit of time', async () => {
    await fc.assert(
      fc.property(problems, (problem) => {
        const { rates, costs } = problem;
        const design = designPoisson(problem);
        const slower = designPoisson({
          ...problem,
          rates: { h0: rates.h0 / 1024, h1: rates.h1 / 1024 },
          costs: { ...costs, time: costs.time / 1024 },
        });
        expectNear(slower.risk, design.risk);
        expectNear(slower.performance.h1.meanTime, 1024 * design.performance.h1.meanTime);
      }),
      getRunOptions(300),
    );
  });

  test('give a concave V that meets g at both thresholds and has the slope h', async () => {
    const moderate = fc.tuple(generateLogUniform(0.05, 20), generateLogUniform(1, 1e4), generateLogUniform(1, 1e4));
    await fc.assert(
      fc.property(moderate, ([rate, miss, falseAlarm]) => {
        const problem = createPoissonProblem(1, rate, miss, falseAlarm);
        const { region, getValue, getStoppingCost } = designPoisson(problem);
        fc.pre(region !== null);
        const { lower, upper } = region!;
        for (const inside of [lower + 1e-10, upper - 1e-10])
          expectNear(getValue(inside), getStoppingCost(inside), 1e-7);
        const getSlope = createRiskDifference(problem);
        const grid = Array.from({ length: 14 }, (_, step) => lower + ((upper - lower) * (step - 1.5)) / 10);
        grid.slice(1).forEach((right, index) => {
          const left = grid[index];
          const chord = (getValue(right) - getValue(left)) / (logistic(right) - logistic(left));
          const tolerance = 1e-7 * (miss + falseAlarm);
          expect(chord).toBeLessThanOrEqual(getSlope(left) + tolerance);
          expect(chord).toBeGreaterThanOrEqual(getSlope(right) - tolerance);
        });
        expect(getValue((lower + upper) / 2)).toBeLessThan(getStoppingCost((lower + upper) / 2));
      }),
      getRunOptions(200),
    );
  });
});

test('distant rates preserve the sign of γ* and equal risks', () => {
  // From the alternating sums in 150-digit arithmetic.
  const { gamma, performance } = designPoisson(createPoissonProblem(1e-9, 1e9, 3e-7, 1e9));
  expectNear(gamma!, -8.7590156834291e-8);
  expectNear(performance.h0.errorProbability!, 1.79180775778277e-34);
  expectNear(performance.h0.risk, performance.h1.risk);
});

test('numbers beyond double precision are rejected as unsolvable', () => {
  expect(() => designPoisson(createPoissonProblem(1e-200, 1e200, 1, 1))).toThrow(UnsolvableProblemError);
  expect(() => designPoisson(createPoissonProblem(1, 5, 1e200, 1e200))).toThrow(UnsolvableProblemError);
  expect(() => designPoisson(createPoissonProblem(1, 5, 1e153, 1e153))).toThrow(UnsolvableProblemError);
});
