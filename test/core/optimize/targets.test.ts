import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalQuantile } from '../../../src/numerics/normal';
import { solveSpec } from '../solve-spec';
import {
  createPoisson,
  getErrors,
  expectNear,
  getMetrics,
  hasDiscreteErrors,
  SCENARIOS,
  designTest,
  catchUnsolvable,
  createWiener,
  getMeanTimes,
} from './support';

function expectTargetsMet(model, goal) {
  const design = designTest(model, goal);
  if (!hasDiscreteErrors(model, goal)) expectNear(getErrors(design), goal.targets, 1e-7);
  else getErrors(design).forEach((error, side) => expect(error).toBeLessThanOrEqual(goal.targets[side]));
  return design;
}

describe.each(SCENARIOS)('$name', ({ model, schedule }) => {
  test('the plan meets the targets, and is optimal for its costs if isBayes is set', () => {
    const design = expectTargetsMet(model, { ...schedule, time: 3, targets: [0.05, 0.1], prior: 0.3 });
    const bayes = designTest(model, { ...schedule, ...design.costs, prior: 0.3 });
    expect(design.isBayes).toBe(!(hasDiscreteErrors(model, schedule) && schedule.deadline));
    if (design.isBayes) expectNear(getMetrics(bayes), getMetrics(design), 1e-9);
    else expect(design.risk).toBeGreaterThan(bayes.risk);
  });

  test('tiny targets are met with an extreme prior', () => {
    const longer = { lookEvery: schedule.lookEvery && 5, deadline: schedule.deadline && 200 };
    expectTargetsMet(model, { ...longer, targets: [1e-9, 1e-6], prior: 1 - 1e-6 });
  });

  test('any loose targets are met', async () => {
    const probability = fc.integer({ min: 10, max: 85 }).map((percent) => percent / 100);
    await fc.assert(
      fc.property(probability, probability, probability, (falseAlarm, miss, prior) => {
        fc.pre(falseAlarm + miss < 0.99);
        expectTargetsMet(model, { ...schedule, targets: [falseAlarm, miss], prior });
      }),
      { seed: 3, numRuns: 3 },
    );
  });
});

test('the optimal plan beats a standard truncated one, for MTBF 3 against 1', () => {
  const [underH0, underH1] = getMeanTimes(
    expectTargetsMet(createPoisson(1 / 3, 1), { targets: [0.182492, 0.192581], deadline: 4.5 }),
  );
  expect((underH0 + underH1) / 2).toBeLessThan(3.00662);
});

test('a far deadline gives the open-ended plan for the targets, including its randomization', () => {
  for (const targets of [
    [0.05, 0.1],
    [0.5, 0.05],
  ]) {
    const openEnded = solveSpec(
      `model: poisson, rates: { h0: 1, h1: 5 }, targets: { false_alarm: ${targets[0]}, miss: ${targets[1]} }`,
    ).design!;
    const far = designTest(createPoisson(1, 5), { targets, deadline: 100 });
    expectNear(
      [...getMetrics(far), far.randomization?.testProbability ?? 1],
      [...getMetrics(openEnded), openEnded.randomization?.testProbability ?? 1],
      1e-7,
    );
  }
});

test('a tiny target is met with a randomization probability close to 0 or 1', () => {
  expect(
    expectTargetsMet(createPoisson(7.5e-9, 600), { targets: [1.47e-9, 0.0429], deadline: 0.0137 }).randomization,
  ).not.toBeNull();
});

test('randomization skips a single look that exceeds the targets', () => {
  const design = expectTargetsMet(createWiener(), { targets: [0.1, 0.2], lookEvery: 400 });
  expectNear([design.randomization!.testProbability, design.randomization!.h1Probability], [0.7, 1 / 3], 1e-7);
  expectNear(design.risk, design.getStoppingCost(0), 1e-7);
});

test('with counts at looks, moving single limits beats the best plan for any costs on a grid', () => {
  const [model, schedule] = [createPoisson(1, 3), { lookEvery: 1, deadline: 8 }];
  const design = expectTargetsMet(model, { ...schedule, targets: [0.05, 0.1] });
  const sumMeanTimes = (candidate) => getMeanTimes(candidate)[0] + getMeanTimes(candidate)[1];
  const costs = Array.from({ length: 40 }, (_, step) => 8 * 1.05 ** step);
  const alternatives = costs
    .flatMap((miss) => costs.map((falseAlarm) => designTest(model, { ...schedule, miss, falseAlarm })))
    .filter((alternative) => getErrors(alternative)[0] <= 0.05 && getErrors(alternative)[1] <= 0.1);
  expect(sumMeanTimes(design)).toBeLessThan(0.97 * Math.min(...alternatives.map(sumMeanTimes)));
});

test('a narrow range of costs that meets the targets is found', () => {
  expectTargetsMet(createPoisson(1, 3), { targets: [0.05, 0.1], lookEvery: 0.5, deadline: 4 });
});

describe('a deadline that is too short', () => {
  const targets = [0.05, 0.1];

  test.each([
    [createWiener(), undefined, 8.564, 8.563],
    [createWiener(), 0.1, 8.6, 8.5],
    [createPoisson(1, 3), undefined, 3.893, 3.892],
    [createPoisson(3, 1), undefined, 4.157, 4.156],
    [createPoisson(1, 3), 1, 4, 3],
  ])('is rejected with the shortest feasible one (%#)', (model, lookEvery, shortest, shorter) => {
    const error = catchUnsolvable(() => designTest(model, { targets, lookEvery, deadline: shorter }));
    expect(error).toMatchObject({
      key: 'deadline',
      suggestedValue: shortest,
      message: expect.stringContaining(`is ${shortest}.`),
    });
    expectTargetsMet(model, { targets, lookEvery, deadline: shortest });
  });

  test('for the Wiener model is one below the fixed sample size', () => {
    const fixedSize = (normalQuantile(0.05) + normalQuantile(0.1)) ** 2;
    expectTargetsMet(createWiener(), { targets, lookEvery: fixedSize * 0.250001, deadline: fixedSize * 1.000004 });
  });

  test('for rare events at looks leaves time for one event', () => {
    const goal = { targets: [0.5, 0.25], lookEvery: 0.01, deadline: 0.1 };
    expect(catchUnsolvable(() => designTest(createPoisson(0.01, 1), goal)).suggestedValue).toBe(
      Math.ceil(100 * Math.log(4)) / 100,
    );
  });

  test('for many counts at looks gets a feasible suggestion without a search', () => {
    const goal = { targets: [0.05, 0.1], lookEvery: 0.1 };
    const { suggestedValue } = catchUnsolvable(() => designTest(createPoisson(100, 105), { ...goal, deadline: 1 }));
    expect(suggestedValue).toBe(35.3);
    expectTargetsMet(createPoisson(100, 105), { ...goal, deadline: suggestedValue });
  });

  test('gets no suggestion if that would need too many looks', () => {
    const error = catchUnsolvable(() => designTest(createWiener(), { targets, lookEvery: 1e-4, deadline: 1 }));
    expect(error).toMatchObject({
      key: 'deadline',
      suggestedValue: undefined,
      message: expect.stringContaining('8.5639'),
    });
  });
});

test('a target below 1e-15 is rejected', () => {
  expect(catchUnsolvable(() => designTest(createWiener(), { targets: [1e-20, 0.1], lookEvery: 1 })).key).toBe(
    'targets',
  );
});
