import { expect } from 'vitest';
import { POISSON_SOLVER } from '../../../src/core/continuous/poisson/solver';
import { WIENER_SOLVER } from '../../../src/core/continuous/wiener/deadline/bayes-solver';
import { UnsolvableProblemError } from '../../../src/core/errors';
import { designScheduledTest } from '../../../src/core/optimize/scheduled-design';
import { createPoisson, createSchedule, createWiener } from '../models';

export { createPoisson, createWiener };

export const MINIMAX = [0, 1];

/** `targets` is [false alarm, miss]; `prior` is a number or [lower, upper]. */
export function designTest(model, { time = 1, miss = 1, falseAlarm = 1, prior = 0.5 as number | number[], ...rest }) {
  const [lower, upper = lower] = [prior].flat();
  const goal = {
    costs: { time, miss, falseAlarm },
    targets: rest.targets ? { falseAlarm: rest.targets[0], miss: rest.targets[1] } : null,
    prior: { lower, upper },
    schedule: createSchedule(rest),
    fastestAt: rest.fastestAt ?? null,
    stopEarly: rest.stopEarly ?? 'both',
  };
  return designScheduledTest(model, goal, model.isDiscrete ? POISSON_SOLVER : WIENER_SOLVER);
}

export const getErrors = ({ performance: { h0, h1 } }) => [h0.errorProbability, h1.errorProbability];
export const getMeanTimes = ({ performance: { h0, h1 } }) => [h0.meanTime, h1.meanTime];
export const getMetrics = (design) => [design.risk, ...getErrors(design), ...getMeanTimes(design)];

export function expectNear(actual, expected, tolerance) {
  const [actualValues, expectedValues] = [[actual].flat(), [expected].flat()];
  expect(actualValues).toHaveLength(expectedValues.length);
  expectedValues.forEach((value, index) => {
    expect(Math.abs(actualValues[index] - value), `${actualValues[index]} for ${value}`).toBeLessThanOrEqual(
      tolerance * Math.abs(value),
    );
  });
}

export function catchUnsolvable(action): UnsolvableProblemError {
  try {
    action();
  } catch (error) {
    if (error instanceof UnsolvableProblemError) return error;
    throw error;
  }
  throw new Error('Expected the action to throw an UnsolvableProblemError.');
}

/** Each model with each kind of schedule, scaled so that tests last a few units of time. */
export const SCENARIOS = [
  ['Poisson', createPoisson(1, 3)],
  ['Wiener', createWiener()],
].flatMap(([name, model]) => [
  { name: `${name} up to a deadline`, model, schedule: { deadline: 12 } },
  { name: `${name} at looks up to a deadline`, model, schedule: { deadline: 12, lookEvery: 0.5 } },
  { name: `${name} at looks`, model, schedule: { lookEvery: 0.5 } },
]);

export const hasDiscreteErrors = (model, schedule) => model.isDiscrete && schedule.lookEvery !== undefined;
