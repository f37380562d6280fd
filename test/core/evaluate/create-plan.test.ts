// Plans that are typed as a schedule and a boundary, with no costs, prior or optimizer.
import { describe, expect, test } from 'vitest';
import { createBinomial, createPoisson, createSchedule, createWiener } from '../models';
import { designTest, expectNear } from '../optimize/support';
import { createStoppingPlan } from '../../../src/core/evaluate/create-plan';
import { BatchMonitor } from '../../../src/core/monitor/batch-monitor';
import { buildConclusion } from '../../../src/core/monitor/conclusion';
import { createPlannedTest } from '../../../src/core/monitor/planned-test';
import { evaluateHypotheses } from '../../../src/core/optimize/bayes-problem';
import { OPEN_ENDED } from '../../../src/core/plan/schedule';

const LOOKS = [80, 160];
/** A double sampling plan: accept on 0 defects of 80 or at most 3 of 160, and reject on 3 of 80. */
const DOUBLE_SAMPLING = { kind: 'looks', deadline: 160, times: LOOKS, lower: [0, 3], upper: [3, 4] } as const;
const createDoubleSamplingPlan = () =>
  createStoppingPlan(createBinomial(0.01, 0.05), createSchedule({ looks: LOOKS }), DOUBLE_SAMPLING);

function computeBinomialMass(count, size, proportion) {
  let mass = (1 - proportion) ** (size - count);
  for (let index = 0; index < count; index++) mass *= (proportion * (size - index)) / (index + 1);
  return mass;
}

test.for([0.01, 0.05, 0.3])(
  'a typed table has the textbook OC and mean sample size at a proportion of %d',
  (proportion) => {
    const [p0, p1, p2] = [0, 1, 2].map((count) => computeBinomialMass(count, 80, proportion));
    const { probability, meanTime } = createDoubleSamplingPlan().computeCharacteristics(proportion);
    expectNear([probability.h0, meanTime], [p0 + p1 * (p0 + p1 + p2) + p2 * (p0 + p1), 80 + 80 * (p1 + p2)], 1e-9);
  },
);

describe.each([
  ['rising counts', createPoisson(1, 3)],
  ['falling counts', createPoisson(3, 1)],
  ['a rising signal', createWiener(0, 1)],
  ['a falling signal', createWiener(1, 0)],
])('for %s', (_, model) => {
  const schedules = [{ lookEvery: 0.5 }, { lookEvery: 0.5, deadline: 6 }, { looks: [1, 2.5, 6] }];
  test.for(model.isDiscrete ? [...schedules, { deadline: 6 }] : schedules)(
    "a design's boundary alone reproduces it: %j",
    (schedule) => {
      const { plan } = designTest(model, { miss: 60, falseAlarm: 90, ...schedule });
      const typed = createStoppingPlan(model, plan.schedule, structuredClone(plan.boundary));
      const listValues = ({ probability, meanTime }) => [probability.h0, probability.h1, meanTime];
      expect(typed.h1Side).toBe(plan.h1Side);
      for (const theta of [model.hypotheses.h0, 0.6, model.hypotheses.h1]) {
        expectNear(
          listValues(typed.computeCharacteristics(theta)),
          listValues(plan.computeCharacteristics(theta)),
          1e-9,
        );
        expectNear(typed.getDistribution(theta).cdf(2.5, 'h1'), plan.getDistribution(theta).cdf(2.5, 'h1'), 1e-9);
      }
    },
  );
});

test.for([1, -1])("Wald's lines for a signal with a drift of %d have their nominal errors", (drift) => {
  const model = createWiener(0, drift);
  const [h0Limit, h1Limit] = [Math.log(0.1 / 0.95), Math.log(0.9 / 0.05)].map((llr) => llr / model.llr.perUnit);
  const lines = {
    kind: 'lines',
    slope: drift / 2,
    lower: Math.min(h0Limit, h1Limit),
    upper: Math.max(h0Limit, h1Limit),
  } as const;
  const { h0, h1 } = evaluateHypotheses(createStoppingPlan(model, OPEN_ENDED, lines), model.hypotheses);
  expectNear([h0.probability.h1, h1.probability.h0], [0.05, 0.1], 1e-12);
});

test.for([
  [[0], 'h0', 80],
  [[3], 'h1', 80],
  [[2], 'continue', 80],
  [[2, 1], 'h0', 160],
  [[2, 2], 'h1', 160],
] as const)('a typed table is monitored by its own limits: defects %j give %s', ([counts, verdict, time]) => {
  const monitor = new BatchMonitor(createPlannedTest(createDoubleSamplingPlan()));
  counts.forEach((amount, row) =>
    monitor.onBatch({ row, length: 80, amount, unobservedLength: 0, intensity: NaN, share: NaN }),
  );
  expect(buildConclusion(monitor, 0.9).result).toMatchObject({ verdict, time });
});

test('a typed table stays within its false alarm probability on other looks', () => {
  const plannedTest = createPlannedTest(createDoubleSamplingPlan());
  const monitor = new BatchMonitor(plannedTest);
  monitor.onBatch({ row: 1, length: 95, amount: 1, unobservedLength: 0, intensity: NaN, share: NaN });
  const { errorProbability } = buildConclusion(monitor, 0.9).result.batches.h0;
  expect(errorProbability).toBeGreaterThan(0);
  expect(errorProbability).toBeLessThanOrEqual(plannedTest.errorTargets.falseAlarm);
});

test('a boundary that does not fit the schedule is rejected', () => {
  const createPlan = () =>
    createStoppingPlan(createBinomial(0.01, 0.05), createSchedule({ looks: [40, 80, 160] }), DOUBLE_SAMPLING);
  expect(createPlan).toThrow('The boundary does not fit: kind=looks, schedule=listed');
});
