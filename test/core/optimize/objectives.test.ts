import { describe, expect, test } from 'vitest';
import { simulateDesign, getDesignDistribution, computeWorstCase } from '../../../src/core/index';
import { createBinomial } from '../models';
import { createPoisson, getErrors, expectNear, MINIMAX, designTest, createWiener, getMeanTimes } from './support';

describe.each([
  ['a signal', createWiener(), { looks: [3, 7, 10, 14] }],
  ['a falling signal', createWiener(2, 1), { lookEvery: 1, deadline: 14 }],
  ['counts', createPoisson(4, 2), { lookEvery: 0.5, deadline: 10 }],
  ['trials', createBinomial(0.1, 0.3), { lookEvery: 1, deadline: 55 }],
  ['two rates', createBinomial(1, 2, 0.2), { looks: [30, 60, 100, 150] }],
])('%s', (_, model, schedule) => {
  const goal = { ...schedule, targets: [0.05, 0.1] };
  const { h0, h1 } = model.hypotheses;
  const deadline = schedule['deadline'] ?? schedule['looks'].at(-1);
  const bayes = designTest(model, goal);
  const expectWithinTargets = (design) =>
    getErrors(design).forEach((error, side) => expect(error).toBeLessThanOrEqual(goal.targets[side] * (1 + 1e-7)));

  test('the worst case is the maximum of the mean time', () => {
    const { truth: theta, meanTime } = computeWorstCase(bayes)!;
    expectNear(bayes.plan!.computeCharacteristics(theta).meanTime, meanTime, 1e-12);
    for (let fraction = 0; fraction <= 1; fraction += 0.02) {
      expect(bayes.plan!.computeCharacteristics(h0 + fraction * (h1 - h0)).meanTime).toBeLessThanOrEqual(
        meanTime * (1 + 1e-10),
      );
    }
  });

  test('each test has the minimum mean time under its own criterion', () => {
    const designs = ['worst', [h0], [h1]].map((fastestAt) => designTest(model, { ...goal, fastestAt }));
    const criteria = [
      (design) => computeWorstCase(design)!.meanTime,
      (design) => getMeanTimes(design)[0],
      (design) => getMeanTimes(design)[1],
    ];
    designs.forEach((design, index) => {
      expectWithinTargets(design);
      expect(design.isBayes).toBe(false);
      for (const other of [bayes, ...designs]) {
        expect(criteria[index](design)).toBeLessThanOrEqual(criteria[index](other) * (model.isDiscrete ? 1.002 : 1));
      }
    });
  });

  test.each(['h0', 'h1'] as const)('with stop_early %s the other verdict comes only at the deadline', (stopEarly) => {
    const other = stopEarly === 'h0' ? 'h1' : 'h0';
    const costs = { miss: 30 * deadline, falseAlarm: 40 * deadline, prior: MINIMAX };
    const forTargets = designTest(model, { ...goal, stopEarly });
    expectWithinTargets(forTargets);
    for (const design of [forTargets, designTest(model, { ...schedule, ...costs, stopEarly })]) {
      const theta = (h0 + h1) / 2;
      const distribution = getDesignDistribution(design, theta);
      expect(distribution.cdf(deadline * 0.999, other)).toBe(0);
      expect(distribution.cdf(deadline * 0.999, stopEarly)).toBeGreaterThan(0.02);
      const simulated = simulateDesign(design, theta, { runs: 4000, seed: 5 });
      const { probability, meanTime } = design.plan!.computeCharacteristics(theta);
      expect(Math.abs(simulated.h1Probability - probability.h1)).toBeLessThan(4 * simulated.h1ProbabilityStandardError);
      expect(Math.abs(simulated.meanTime - meanTime)).toBeLessThan(4 * simulated.meanTimeStandardError);
    }
  });
});

test('the error is below an inactive target, with no randomization', () => {
  const design = designTest(createWiener(), {
    lookEvery: 2,
    deadline: 80,
    targets: [0.05, 0.3],
    stopEarly: 'h1',
    fastestAt: [1],
  });
  expectNear(getErrors(design)[0], 0.05, 1e-7);
  expect(getErrors(design)[1]).toBeLessThan(0.01);
  expect(design.randomization).toBeNull();
});

test('an unreachable quantile is infinite, and a NaN level throws', () => {
  const [openEnded, truncated] = [undefined, 12].map((deadline) =>
    getDesignDistribution(designTest(createPoisson(1, 3), { miss: 40, falseAlarm: 25, lookEvery: 1, deadline }), 2),
  );
  expect([openEnded.quantile(1), openEnded.quantile(0.99, 'h0'), truncated.quantile(0.99, 'h0')]).toEqual([
    Infinity,
    Infinity,
    Infinity,
  ]);
  expect([truncated.quantile(0), truncated.quantile(1)]).toEqual([0, 12]);
  expect(() => openEnded.quantile(NaN)).toThrow(RangeError);
});

test.for([20, 30])('a late deadline of %d leaves no gap below the last limit with stop_early h1', (deadline) => {
  const design = designTest(createPoisson(1, 2), {
    lookEvery: 1,
    deadline,
    targets: [0.05, 0.1],
    stopEarly: 'h1',
    fastestAt: [2],
  });
  const [previous, last] = design.plan!.boundary['upper'].slice(-2);
  expect(last - previous).toBeLessThanOrEqual(3);
  expect(getErrors(design)[0]).toBeLessThanOrEqual(0.05);
});
