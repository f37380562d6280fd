import * as fc from 'fast-check';
import { expect } from 'vitest';
import { toCanonicalModel } from '../../../../src/core/evaluate/poisson/canonical-model';
import { createPoissonLinearPlan } from '../../../../src/core/evaluate/poisson/linear-plan';
import type { PoissonProblem } from '../../../../src/core/optimize/problem';
import { createPoisson, createSchedule } from '../../models';

export function expectNear(actual: number, expected: number, tolerance = 1e-9) {
  expect(Math.abs(actual - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(
    tolerance * Math.abs(expected),
  );
}

export function createPoissonProblem(
  h0: number,
  h1: number,
  miss: number,
  falseAlarm: number,
  overrides = {},
): PoissonProblem {
  const goal = { costs: { time: 1, miss, falseAlarm }, targets: null, prior: { lower: 0, upper: 1 } };
  return {
    model: 'poisson',
    rates: { h0, h1 },
    ...goal,
    schedule: createSchedule(),
    fastestAt: null,
    stopEarly: 'both',
    ...overrides,
  };
}

/** With slope 1, a theta is a normalized rate and a time is in periods. The lower line decides H0. */
export function createUnitSlopePlan(toUpper: number, toLower: number) {
  return createPoissonLinearPlan(toCanonicalModel(createPoisson(Math.LN2, 2 * Math.LN2)), { toUpper, toLower });
}

export const generateLogUniform = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1e6 }).map((step) => min ** (1 - step / 1e6) * max ** (step / 1e6));

/** Unbiased, since the generators already distribute their values on a log scale. */
export const getRunOptions = (numRuns: number) => ({ seed: 7, numRuns, unbiased: true });
