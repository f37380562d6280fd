import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UnsolvableProblemError } from '../../../src/core/errors';
import { logistic } from '../../../src/numerics/special';
import { solveSpec } from '../solve-spec';
import {
  createPoisson,
  getErrors,
  expectNear,
  getMetrics,
  hasDiscreteErrors,
  SCENARIOS,
  MINIMAX,
  designTest,
  catchUnsolvable,
  createWiener,
  getMeanTimes,
} from './support';

const COSTS = { miss: 40, falseAlarm: 25 };

// From a separate double-precision implementation.
test.each([
  [
    createPoisson(2, 4),
    { miss: 40, falseAlarm: 60, lookEvery: 1, deadline: 12 },
    [6.612625161704685, 0.03264197355529519, 0.06952154641549067, 4.253277188857226, 4.232592864614805],
  ],
  [
    createPoisson(6, 3),
    { miss: 30, falseAlarm: 20, prior: 0.4, lookEvery: 0.5 },
    [3.874138944977956, 0.042957657233718555, 0.05119679116227641, 2.499005913170034, 3.1122050408099895],
  ],
  [
    createWiener(),
    { miss: 50, falseAlarm: 80, lookEvery: 2, deadline: 10 },
    [9.866041389085488, 0.05178372509823914, 0.09958754188290028, 4.956760696448022, 5.6532469797188085],
  ],
  [
    createWiener(0, 0.5),
    { miss: 100, falseAlarm: 100, prior: 0.4, lookEvery: 1 },
    [23.65376009875125, 0.06633983758122428, 0.16736636161310434, 11.758611796463242, 14.80887075368918],
  ],
])('looks give the reference values (%#)', (model, goal, expected) => {
  expectNear(getMetrics(designTest(model, goal)), expected, 1e-9);
});

test.each([
  [createPoisson(1, 5), { miss: 2, falseAlarm: 2, deadline: 0.2 }, 0.7029953674, 1e-9],
  [createPoisson(1, 5), { miss: 2, falseAlarm: 2, deadline: 1 }, 0.6814637031, 1e-9],
  [createPoisson(10, 15), { time: 0.5, miss: 20, falseAlarm: 30, prior: 0.4, deadline: 3 }, 3.54527795, 1e-9],
  [createPoisson(6, 2), { miss: 30, falseAlarm: 10, prior: 0.35, deadline: 1.5 }, 2.612292087, 1e-9],
  [createWiener(), { time: 0.02, deadline: 2 }, 0.27187534, 2e-7],
  [createWiener(), { time: 0.05, miss: 3, prior: 0.3, deadline: 1.5 }, 0.48549963, 2e-7],
  [createWiener(1, 3, 4), { time: 0.005, falseAlarm: 2, prior: 0.6, deadline: 20 }, 0.25424042, 2e-7],
  [createWiener(), { time: 0.01, prior: 0.48, deadline: 0.1 }, 0.43610598, 2e-7],
])('a deadline gives the reference risk (%#)', (model, goal, risk, tolerance) => {
  expectNear(designTest(model, goal).risk, risk, tolerance);
});

describe.each(SCENARIOS)('$name', ({ model, schedule }) => {
  const goal = { ...COSTS, ...schedule };
  const design = designTest(model, goal);
  const { h0, h1 } = model.hypotheses;

  test('the risk of the plan from any prior equals the value from backward induction', () => {
    for (const prior of [0.05, 0.2, 0.5, 0.8, 0.97]) {
      const { risk, priorLogOdds } = designTest(model, { ...goal, prior });
      expectNear(design.getValue(priorLogOdds), risk, 2e-6);
    }
  });

  test('observing begins at the edges of the region', () => {
    const { lower, upper } = design.region!;
    const decisions = [lower - 1e-5, lower + 1e-5, upper - 1e-5, upper + 1e-5].map(
      (logOdds) => designTest(model, { ...goal, prior: logistic(logOdds) }).decision,
    );
    expect(decisions).toEqual([0, null, null, 1]);
    expect(design.getValue(upper + 0.1)).toBeCloseTo(design.getStoppingCost(upper + 0.1), 12);
  });

  test('swapping the hypotheses swaps the results and keeps the boundary', () => {
    const swappedModel = model.isDiscrete ? createPoisson(h1, h0) : createWiener(h1, h0);
    const [original, mirrored] = [
      designTest(model, { ...goal, prior: 0.25 }),
      designTest(swappedModel, { ...schedule, miss: COSTS.falseAlarm, falseAlarm: COSTS.miss, prior: 0.75 }),
    ];
    expectNear(
      [mirrored.risk, ...getErrors(mirrored).reverse(), ...getMeanTimes(mirrored).reverse()],
      getMetrics(original),
      1e-10,
    );
    expectNear(mirrored.region!.lower, -original.region!.upper, 1e-9);
    expectNear(mirrored.getValue(0.7), original.getValue(-0.7), 1e-10);
    expectNear(mirrored.plan!.getDistribution(h0).cdf(3, 'h1'), original.plan!.getDistribution(h0).cdf(3, 'h0'), 1e-10);
    expect([original.plan!.h1Side, mirrored.plan!.h1Side]).toEqual(['above', 'below']);
  });

  test.each([1e-9, 1e9])('a unit of time %s times as long changes only the times', (scale) => {
    const scaled = model.isDiscrete ? createPoisson(h0 * scale, h1 * scale) : createWiener(0, scale, Math.sqrt(scale));
    const times = Object.fromEntries(Object.entries(schedule).map(([key, time]) => [key, time / scale]));
    const other = designTest(scaled, { ...COSTS, ...times, time: scale });
    expectNear(
      [other.risk, ...getErrors(other), ...getMeanTimes(other).map((time) => time * scale)],
      getMetrics(design),
      1e-8,
    );
  });

  test('minimax maximizes V, and a prior range clamps it', () => {
    const minimax = designTest(model, { ...goal, prior: MINIMAX });
    for (const shift of [-0.01, 0.01]) expect(design.getValue(minimax.priorLogOdds + shift)).toBeLessThan(minimax.risk);
    expectNear(design.getValue(minimax.priorLogOdds), minimax.risk, 2e-6);
    expectNear(
      minimax.performance.h0.risk,
      minimax.performance.h1.risk,
      hasDiscreteErrors(model, schedule) ? 0.1 : 1e-8,
    );
    expectNear(designTest(model, { ...goal, prior: [0.1, 0.9] }).risk, minimax.risk, 1e-9);
    expect(designTest(model, { ...goal, prior: [0.8, 1] }).risk).toBe(designTest(model, { ...goal, prior: 0.8 }).risk);
  });
});

test('a negative intensity puts H1 below', () => {
  const goal = { ...COSTS, deadline: 4, lookEvery: 1 };
  const [up, down] = [1, -1].map((intensity) => designTest(createWiener(0, 1, 1, intensity), goal));
  expectNear(getMetrics(down), getMetrics(up), 1e-11);
  expect(down.plan!.h1Side).toBe('below');
  expectNear(
    down.plan!.boundary['lower'],
    up.plan!.boundary['upper'].map((limit) => -limit),
    1e-10,
  );
});

test.each([{ deadline: 1 }, { deadline: 1, lookEvery: 0.5 }, { lookEvery: 0.5 }])(
  'with no region, minimax randomizes and observes nothing (%o)',
  (schedule) => {
    const design = designTest(createPoisson(1, 1.5), { ...schedule, miss: 1, falseAlarm: 3, prior: MINIMAX });
    expect(design).toMatchObject({
      plan: null,
      regions: [],
      randomization: { testProbability: 0, h1Probability: 0.25 },
    });
  },
);

test.each([
  [createPoisson(1, 5), { deadline: 1 }],
  [createPoisson(1, 5), { lookEvery: 0.01 }],
  [createWiener(), { lookEvery: 1, deadline: 5, miss: 1e4, falseAlarm: 3 }],
])('at the edge of the region, randomization equalizes the risks (%#)', (model, goal) => {
  const { randomization, performance, risk, priorLogOdds, region } = designTest(model, { ...goal, prior: MINIMAX });
  expect(randomization!.testProbability).toBeGreaterThan(0);
  expect(randomization!.h1Probability).toBe(1);
  expectNear([performance.h0.risk, performance.h1.risk], [risk, risk], 1e-8);
  expectNear(priorLogOdds, region!.upper, 1e-7);
});

test('minimax equalizes the risks of a continuous-time Wiener test that starts next to a limit', () => {
  const goal = { time: 1.83e-8, miss: 0.461, falseAlarm: 2.96e-7, deadline: 4.68e7, prior: MINIMAX };
  const { performance } = designTest(createWiener(0, 3.52e-7, 5.28e-5, -2), goal);
  expectNear(performance.h0.risk, performance.h1.risk, 1e-6);
});

test('the region is found when a look costs less than the rounding error of a risk', () => {
  const goal = { time: 1e-9, miss: 100, falseAlarm: 100, lookEvery: 1e-8, deadline: 5e-8 };
  expectNear(designTest(createPoisson(0.01, 1e8), goal).region!.upper, 5, 1e-8);
});

test('at a kink of V, the plan with the lower maximum risk is returned', () => {
  const goal = { ...COSTS, lookEvery: 1, deadline: 5 };
  const minimax = designTest(createPoisson(1, 3), { ...goal, prior: MINIMAX });
  const getMaxRisk = ({ performance }) => Math.max(performance.h0.risk, performance.h1.risk);
  const neighbors = [-1e-6, 1e-6].map((shift) =>
    getMaxRisk(designTest(createPoisson(1, 3), { ...goal, prior: logistic(minimax.priorLogOdds + shift) })),
  );
  expect(neighbors[0]).not.toBeCloseTo(neighbors[1], 3);
  expectNear(getMaxRisk(minimax), Math.min(...neighbors), 1e-12);
});

describe.each([
  [createPoisson(1, 3), 'model: poisson, rates: { h0: 1, h1: 3 }', 1e-8],
  [createWiener(), 'model: wiener', 1e-7],
])('the open-ended test is the limit (%#)', (model, modelFields, tolerance) => {
  const openEnded = solveSpec(`${modelFields}, costs: { miss: 40, false_alarm: 25 }, prior: 0.5`).design!;

  test('of a far deadline', () => {
    const risks = [2, 8, 32].map((deadline) => designTest(model, { ...COSTS, deadline }).risk);
    expect([...risks, openEnded.risk]).toEqual([...risks, openEnded.risk].sort((left, right) => right - left));
    expectNear(getMetrics(designTest(model, { ...COSTS, deadline: 1000 })), getMetrics(openEnded), tolerance);
  });

  test('of frequent looks', () => {
    const excess = [1e-2, 1e-4].map((lookEvery) => designTest(model, { ...COSTS, lookEvery }).risk - openEnded.risk);
    expect(excess[1]).toBeGreaterThan(0);
    expectNear(excess[0] / excess[1], 100, 0.1);
  });

  test('and looks with no deadline are that of looks with a far one', () => {
    for (const lookEvery of [0.025, 2]) {
      const [far, none] = [200, undefined].map((deadline) => designTest(model, { ...COSTS, lookEvery, deadline }));
      expectNear(getMetrics(far), getMetrics(none), 1e-8);
    }
  });
});

test('extrapolating over looks gives the errors and mean times of the continuous-time Wiener test', () => {
  const goal = { ...COSTS, deadline: 4 };
  const [coarse, fine] = [400, 1600].map((looks) =>
    getMetrics(designTest(createWiener(), { ...goal, lookEvery: 4 / looks })),
  );
  expectNear(
    fine.map((value, index) => (4 * value - coarse[index]) / 3),
    getMetrics(designTest(createWiener(), goal)),
    2e-5,
  );
});

test.each([
  [createWiener(), { deadline: 1e6, lookEvery: 1 }, 'look_every'],
  [createWiener(), { lookEvery: 1e-9 }, 'look_every'],
  [createPoisson(1, 3), { lookEvery: 1e-9 }, 'look_every'],
  [createPoisson(1, 3), { lookEvery: 1e10 }, 'look_every'],
  [createPoisson(1, 3), { deadline: 1e7 }, 'deadline'],
])('a plan beyond the work limits is rejected (%#)', (model, schedule, key) => {
  expect(catchUnsolvable(() => designTest(model, { ...COSTS, ...schedule }))).toMatchObject({
    code: 'plan-too-large',
    key,
  });
});

test('extreme costs, rates and schedules give finite, ordered results or an UnsolvableProblemError', async () => {
  const size = fc.integer({ min: -18, max: 18 }).map((power) => 10 ** (power / 2));
  let planCount = 0;
  await fc.assert(
    fc.property(fc.boolean(), fc.array(size, { minLength: 6, maxLength: 6 }), fc.nat(2), (isPoisson, sizes, kind) => {
      const [h0, h1, time, miss, falseAlarm, span] = sizes;
      fc.pre(h0 !== h1);
      const schedule = [{ deadline: span }, { deadline: 7 * span, lookEvery: span }, { lookEvery: span }][kind];
      try {
        const prior = falseAlarm / (miss + falseAlarm);
        fc.pre(prior < 1);
        const design = designTest(isPoisson ? createPoisson(h0, h1) : createWiener(h0, h1), {
          time,
          miss,
          falseAlarm,
          prior,
          ...schedule,
        });
        for (const value of getMetrics(design)) expect(value >= 0 && value < Infinity).toBe(true);
        expect(design.risk).toBeLessThanOrEqual(design.getStoppingCost(design.priorLogOdds) * (1 + 1e-7));
        expect(Math.max(...getMeanTimes(design))).toBeLessThanOrEqual((schedule.deadline ?? Infinity) * (1 + 1e-12));
        if (design.plan) planCount++;
      } catch (error) {
        if (!(error instanceof UnsolvableProblemError)) throw error;
      }
    }),
    { seed: 6, numRuns: 120 },
  );
  expect(planCount).toBeGreaterThan(20);
});
