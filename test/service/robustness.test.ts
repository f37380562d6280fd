import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { report, solve } from '../../src/library';

const PROPERTY_OPTIONS = { seed: 20270102, numRuns: 150 };
const createLogUniform = (minExponent, maxExponent) =>
  fc.integer({ min: 100 * minExponent, max: 100 * maxExponent }).map((hundredths) => 10 ** (hundredths / 100));
const magnitude = createLogUniform(-9, 9);
const prior = fc.oneof(
  fc.constant(null),
  fc.integer({ min: 1, max: 63 }).map((numerator) => numerator / 64),
);
const problemInputs = fc
  .record({
    model: fc.constantFrom('poisson', 'wiener'),
    h0: magnitude,
    h1: magnitude,
    noise: magnitude,
    time: magnitude,
    miss: magnitude,
    falseAlarm: magnitude,
    prior,
  })
  .filter(({ h0, h1 }) => h0 !== h1);

function buildSpec({ model, h0, h1, noise, time, miss, falseAlarm, prior }, extra = {}) {
  const process = model === 'poisson' ? { rates: { h0, h1 } } : { drift: { h0, h1 }, noise };
  return { model, ...process, costs: { time, miss, false_alarm: falseAlarm }, prior: prior ?? 'minimax', ...extra };
}

function expectClose(actual, expected, tolerance = 1e-7) {
  expect(Math.abs(actual - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(
    tolerance * Math.abs(expected),
  );
}

function expectOrdered(...values) {
  for (const value of values) expect(value).toBeTypeOf('number');
  values.slice(1).forEach((value, index) => expect(values[index]).toBeLessThanOrEqual(value + 1e-9 * Math.abs(value)));
}

function expectValidResult(result) {
  const { risk, costs, thresholds, fixed } = result;
  expectOrdered(0, result.prior, 1);
  expectOrdered(0, risk, fixed?.risk ?? risk, Math.min(costs.miss, costs.false_alarm));
  if (thresholds) expectOrdered(0, thresholds.lowerOdds, costs.false_alarm / costs.miss, thresholds.upperOdds);
  for (const { errorProbability, meanTime, medianTime, p95Time } of [result.h0, result.h1]) {
    expectOrdered(0, errorProbability, 1);
    // Markov's inequality.
    expectOrdered(0, medianTime, p95Time, 20 * meanTime);
  }
}

describe('costs and rates from 1e-9 to 1e9', () => {
  test('give finite, ordered results', async () => {
    await fc.assert(
      fc.property(problemInputs, (input) => expectValidResult(solve(buildSpec(input)))),
      PROPERTY_OPTIONS,
    );
  });

  test('give a report without NaN, infinite or undefined values', async () => {
    await fc.assert(
      fc.property(problemInputs, (input) => {
        expect(report(buildSpec(input))).not.toMatch(/NaN|Infinity|undefined|∞/);
      }),
      { ...PROPERTY_OPTIONS, numRuns: 30 },
    );
  });

  test('with a deadline or looks give ordered results or an explanatory error', async () => {
    const schedule = fc.oneof(
      magnitude.map((deadline) => ({ deadline })),
      magnitude.map((every) => ({ look_every: every })),
      fc
        .tuple(magnitude, fc.integer({ min: 1, max: 30 }))
        .map(([every, looks]) => ({ look_every: every, deadline: every * looks })),
    );
    const limitError = { code: 'plan-too-large', severity: 'error', message: expect.stringMatching(/\d/) };
    await fc.assert(
      fc.property(problemInputs, schedule, (input, extra) => {
        const result = solve(buildSpec(input, extra));
        if (result.regime)
          expectOrdered(0, result.openEnded.risk * (1 - 1e-5), result.risk, Math.min(input.miss, input.falseAlarm));
        else expect(result.diagnostics).toMatchObject([limitError]);
      }),
      { ...PROPERTY_OPTIONS, numRuns: 60 },
    );
  });

  test('in another unit of time change only the times', async () => {
    await fc.assert(
      fc.property(problemInputs, fc.constantFrom(1 / 3600, 7, 8766), (input, unit) => {
        const { h0, h1, noise, time } = input;
        const before = solve(buildSpec(input));
        const after = solve(
          buildSpec({ ...input, h0: h0 * unit, h1: h1 * unit, noise: noise * Math.sqrt(unit), time: time * unit }),
        );
        expect(after.regime).toBe(before.regime);
        expectClose(after.risk, before.risk);
        for (const name of ['h0', 'h1']) {
          expectClose(after[name].errorProbability, before[name].errorProbability);
          expectClose(after[name].meanTime * unit, before[name].meanTime);
        }
      }),
      PROPERTY_OPTIONS,
    );
  });

  test('with the hypotheses swapped give symmetric results', async () => {
    await fc.assert(
      fc.property(problemInputs, (input) => {
        const { h0, h1, miss, falseAlarm, prior } = input;
        const original = solve(buildSpec(input));
        const swapped = solve(
          buildSpec({ ...input, h0: h1, h1: h0, miss: falseAlarm, falseAlarm: miss, prior: prior && 1 - prior }),
        );
        expect(swapped.regime).toBe(original.regime);
        expectClose(swapped.risk, original.risk);
        if (original.regime !== 'sequential') return;
        for (const field of ['errorProbability', 'meanTime', 'p95Time']) {
          expectClose(swapped.h1[field], original.h0[field]);
          expectClose(swapped.h0[field], original.h1[field]);
        }
      }),
      PROPERTY_OPTIONS,
    );
  });
});
