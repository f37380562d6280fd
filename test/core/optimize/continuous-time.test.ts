import { describe, expect, test } from 'vitest';
import { simulateDesign } from '../../../src/core/inference/simulation/simulate';
import { computeWorstCase } from '../../../src/core/optimize/randomization';
import { buildEventTable, buildLimitTable } from '../../../src/core/plan/limit-table';
import { integrateGauss } from '../../../src/numerics/quadrature';
import {
  createPoisson,
  getErrors,
  expectNear,
  MINIMAX,
  designTest,
  catchUnsolvable,
  createWiener,
  getMeanTimes,
} from './support';

const targets = [0.05, 0.1];
const MODELS = [
  { name: 'a rising rate', model: createPoisson(1, 2), deadline: 15 },
  { name: 'a falling rate', model: createPoisson(2, 1), deadline: 15 },
  { name: 'a rising drift', model: createWiener(0, 1), deadline: 10 },
  { name: 'a falling drift', model: createWiener(1, 0), deadline: 10 },
];

/** Richardson extrapolation to spacing 0: the risk and the mean time are linear in the spacing of the looks. */
function extrapolateToContinuous(evaluate, deadline, lookCount) {
  return 2 * evaluate(deadline / (2 * lookCount)) - evaluate(deadline / lookCount);
}

function expectSimulationAgrees(design, theta) {
  const { probability, meanTime } = design.plan.computeCharacteristics(theta);
  const simulation = simulateDesign(design, theta, { runs: 4000, seed: 5 });
  expect(Math.abs(simulation.h1Probability - probability.h1)).toBeLessThan(4 * simulation.h1ProbabilityStandardError);
  expect(Math.abs(simulation.meanTime - meanTime)).toBeLessThan(4 * simulation.meanTimeStandardError);
}

describe.each(MODELS)('$name in continuous time', ({ model, deadline }) => {
  const { h0, h1 } = model.hypotheses;
  const midpoint = (h0 + h1) / 2;

  test('the Kiefer–Weiss test meets the targets, and is optimal at its worst theta', () => {
    const design = designTest(model, { targets, deadline, fastestAt: 'worst' });
    const worst = computeWorstCase(design)!;
    expectNear(getErrors(design), targets, 1e-7);
    expect(worst.meanTime).toBeLessThan(computeWorstCase(designTest(model, { targets, deadline }))!.meanTime);
    const atWorstTheta = designTest(model, { targets, deadline, fastestAt: [worst.truth] });
    expectNear(atWorstTheta.plan!.computeCharacteristics(worst.truth).meanTime, worst.meanTime, 5e-5);
    expectSimulationAgrees(design, worst.truth);
  });

  test('the maximum stopping time is the deadline, or the earlier time at which the limits meet', () => {
    expect(designTest(model, { targets, deadline }).plan!.getDistribution(h1).quantile(1)).toBe(deadline);
    const distribution = designTest(model, {
      targets,
      deadline: 9 * deadline,
      fastestAt: [midpoint],
    }).plan!.getDistribution(midpoint);
    expect(distribution.quantile(1)).toBeLessThan(9 * deadline);
    expectNear(distribution.cdf(distribution.quantile(1)), 1, 1e-12);
  });

  test.each([1.2, 4])(
    'fastest at both hypotheses is the Bayes test at even odds, at %s times the deadline',
    (factor) => {
      const goal = { targets, deadline: factor * deadline };
      const [general, bayes] = [[h0, h1], null].map((fastestAt) =>
        getMeanTimes(designTest(model, { ...goal, fastestAt })),
      );
      expectNear(general[0] + general[1], bayes[0] + bayes[1], model.isDiscrete ? 1e-8 : 1e-4);
    },
  );

  test.each([
    [1.6 * h1 - 0.6 * h0, 'h1'],
    [1.6 * h0 - 0.6 * h1, 'h0'],
  ])('fastest at %s is no slower there than the test for the hypothesis next to it', (theta, nearest) => {
    const goal = { targets: [0.05, 0.2], deadline };
    const [outside, adjacent] = [theta, model.hypotheses[nearest]].map((fastestTheta) =>
      designTest(model, { ...goal, fastestAt: [fastestTheta] }),
    );
    getErrors(outside).forEach((error, side) => expect(error).toBeLessThan(goal.targets[side] * (1 + 1e-7)));
    expect(outside.plan!.computeCharacteristics(theta).meanTime).toBeLessThanOrEqual(
      adjacent.plan!.computeCharacteristics(theta).meanTime,
    );
  });

  describe.each([
    ['h0', 'h1'],
    ['h1', 'h0'],
  ] as const)('with only %s early', (stopEarly, deferred) => {
    const design = designTest(model, { targets, deadline, stopEarly, fastestAt: [model.hypotheses[stopEarly]] });
    const plan = design.plan!;

    test('the errors are within the targets, and simulation agrees', () => {
      getErrors(design).forEach((error, side) => expect(error).toBeLessThan(targets[side] * (1 + 1e-7)));
      for (const theta of [h0, h1]) expectSimulationAgrees(design, theta);
    });

    test('the other verdict is an atom at the deadline', () => {
      const distribution = plan.getDistribution(midpoint);
      const { probability, meanTime } = plan.computeCharacteristics(midpoint);
      expect(distribution.cdf(deadline * (1 - 1e-12), deferred)).toBe(0);
      expect(distribution.quantile(probability[deferred] / 2, deferred)).toBe(deadline);
      expect(distribution.atoms(Infinity).filter(({ side }) => side === deferred)).toEqual([
        { time: deadline, probability: expect.closeTo(probability[deferred], 12), side: deferred },
      ]);
      expectNear(distribution.laplace(0.1, deferred), probability[deferred] * Math.exp(-0.1 * deadline), 1e-12);
      expectNear(distribution.cdf(deadline), 1, 1e-12);
      expectNear(
        integrateGauss((time) => 1 - distribution.cdf(time), 0, deadline, 400, 2),
        meanTime,
        1e-3,
      );
    });

    test('the tables have no limit for it before the deadline', () => {
      const rows = buildLimitTable(plan, deadline);
      expect(rows.filter((row) => row[deferred] !== null).map(({ time }) => time)).toEqual([deadline]);
      for (const row of buildEventTable(plan, deadline) ?? []) expect([null, deadline]).toContain(row[deferred]);
    });

    test.each([0.4, MINIMAX])('with costs and a prior of %s, the risk is the limit of that at looks', (prior) => {
      const goal = { miss: 60, falseAlarm: 90, deadline, stopEarly, prior };
      const computeRiskAtLooks = (lookEvery) => designTest(model, { ...goal, lookEvery }).risk;
      expectNear(
        designTest(model, goal).risk,
        extrapolateToContinuous(computeRiskAtLooks, deadline, model.isDiscrete ? 200 : 50),
        1e-4,
      );
    });
  });
});

test('a Wiener test that is fastest between the hypotheses is the limit of the same test at looks', () => {
  const goal = { targets, deadline: 25, fastestAt: [0.4] };
  const computeMeanTime = (lookEvery?) =>
    designTest(createWiener(), { ...goal, lookEvery }).plan!.computeCharacteristics(0.4).meanTime;
  expectNear(computeMeanTime(), extrapolateToContinuous(computeMeanTime, 25, 200), 1e-4);
});

test('a Wiener test decides immediately if a false alarm costs less than waiting', () => {
  expect(designTest(createWiener(), { miss: 2000, falseAlarm: 10, deadline: 25, stopEarly: 'h1' }).decision).toBe(1);
});

test('the suggested deadline is feasible when the final count must decide', () => {
  const goal = { targets, stopEarly: 'h0' };
  const { code, suggestedValue } = catchUnsolvable(() =>
    designTest(createPoisson(11, 110), { ...goal, deadline: 0.0479 }),
  );
  expect(code).toBe('deadline-too-short');
  const errors = getErrors(designTest(createPoisson(11, 110), { ...goal, deadline: suggestedValue }));
  errors.forEach((error, side) => expect(error).toBeLessThan(targets[side] * (1 + 1e-7)));
});

test.each([
  [createPoisson(1, 100), { targets: [0.3, 0.45], deadline: 0.0089, stopEarly: 'h1', fastestAt: [100] }],
  [createPoisson(1, 100), { targets: [0.3, 0.3], deadline: 0.0122, stopEarly: 'h0', prior: 0.95 }],
  [createPoisson(1, 10), { targets: [0.3, 0.3], deadline: 0.19, fastestAt: 'worst' }],
  [createPoisson(1, 3), { targets, deadline: 150, stopEarly: 'h0' }],
  [createWiener(), { targets, deadline: 40, stopEarly: 'h1', fastestAt: [1] }],
])('the error is below an inactive target, with no randomization (%#)', (model, goal) => {
  const design = designTest(model, goal);
  const ratios = getErrors(design).map((error, side) => error / goal.targets[side]);
  expect(design.randomization).toBeNull();
  expect(Math.max(...ratios)).toBeLessThan(1 + 1e-7);
  expect(Math.min(...ratios)).toBeLessThan(0.9);
});

test('a fastest_at rate that gives too many events is rejected', () => {
  expect(catchUnsolvable(() => designTest(createPoisson(1, 2), { targets, deadline: 15, fastestAt: [1e9] })).key).toBe(
    'fastest_at',
  );
});

test('the errors for counts are at or just below a tiny target', () => {
  const goal = { targets: [0.3, 1e-9], deadline: 81.725, stopEarly: 'h1', fastestAt: [2] };
  const errors = getErrors(designTest(createPoisson(1, 2), goal));
  expectNear(errors, goal.targets, 5e-5);
  errors.forEach((error, side) => expect(error).toBeLessThan(goal.targets[side] * (1 + 1e-7)));
});

test('the search passes through final counts at which a target is inactive', () => {
  const goal = { targets: [0.3, 0.3], deadline: 10.8, stopEarly: 'h0', fastestAt: [1] };
  expectNear(getErrors(designTest(createPoisson(1, 1.5), goal)), goal.targets, 1e-7);
});
