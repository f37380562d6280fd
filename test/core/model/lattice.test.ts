import { expect, test } from 'vitest';
import { evaluateLookLimits } from '../../../src/core/evaluate/looks/forward-pass';
import { runBackwardInduction } from '../../../src/core/optimize/backward-induction';
import { createLooks } from '../../../src/core/plan/schedule';
import { expectNear } from '../optimize/support';
import { createPoisson, createSchedule, createBinomial } from '../models';

test.each([
  [() => createPoisson(100, 130), 1, 12, 'both'],
  [() => createPoisson(3000, 3030), 1, 5, 'h1'],
  [() => createBinomial(0.3, 0.32), 2000, 4, 'both'],
] as const)('a sparse lattice matches the dense one (%#)', (createModel, lookEvery, lookCount, stopEarly) => {
  const [sparse, dense] = [createModel(), createModel()];
  Object.assign(dense, {
    grid: { spacing: 1, fillMesh: (mesh, limits, _, kink) => sparse.grid.fillMesh(mesh, limits, 0, kink) },
  });
  const buildLooks = () => createLooks(createSchedule({ lookEvery, deadline: lookCount * lookEvery }));
  const { h0, h1 } = sparse.hypotheses;
  const time = [h0, h1].map((theta) => ({ theta, cost: 1e-5 / lookEvery }));
  const [limits, fullLimits] = [sparse, dense].map(
    (model) => runBackwardInduction(model, buildLooks(), { falseAlarm: 1, miss: 2, time, stopEarly }).limits,
  );
  expect(limits).toEqual(fullLimits);
  for (const theta of [h0, h1, 1.1 * h1]) {
    const [actual, expected] = [sparse, dense].map((model) =>
      evaluateLookLimits(model, buildLooks(), limits).computeCharacteristics(theta),
    );
    expectNear([actual.probability.h1, actual.meanTime], [expected.probability.h1, expected.meanTime], 1e-9);
  }
});
