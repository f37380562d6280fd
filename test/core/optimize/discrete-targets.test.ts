import { describe, expect, test } from 'vitest';
import { poissonPmf } from '../../../src/numerics/poisson-pmf';
import { createBinomial } from '../models';
import { createPoisson, getErrors, expectNear, designTest, catchUnsolvable, getMeanTimes } from './support';

const averageMeanTimes = (design) => (getMeanTimes(design)[0] + getMeanTimes(design)[1]) / 2;

function getMeanTimeOrInfinity(model, goal) {
  try {
    const design = designTest(model, goal);
    getErrors(design).forEach((error, side) => expect(error).toBeLessThanOrEqual(goal.targets[side] * (1 + 1e-12)));
    return averageMeanTimes(design);
  } catch (error) {
    expect(error).toMatchObject({ code: 'deadline-too-short' });
    return Infinity;
  }
}

/** Returns the minimum mean time over all tables of limits, for Poisson counts at looks 1 apart. */
function searchExhaustively(rates, lookCount, [falseAlarm, miss]) {
  const maxCount = Math.ceil(rates[1] * lookCount + 2);
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  let best = Infinity;
  function searchFrom(look, continuing, errors, time, minLower, minUpper) {
    const meanTime = time + (sum(continuing[0]) + sum(continuing[1])) / 2;
    if (meanTime >= best) return;
    const next = continuing.map((masses, side) =>
      masses.map((_, count) =>
        sum(masses.slice(0, count + 1).map((mass, previous) => mass * poissonPmf(count - previous, rates[side]))),
      ),
    );
    for (let upper = maxCount + 1; upper >= minUpper; upper--) {
      const falseAlarms = errors[0] + sum(continuing[0]) - sum(next[0].slice(0, upper));
      for (let lower = minLower; lower < upper && falseAlarms <= falseAlarm; lower++) {
        const misses = errors[1] + sum(next[1].slice(0, lower + 1));
        if (misses > miss) break;
        const truncated = next.map((masses) =>
          masses.map((mass, count) => (count > lower && count < upper ? mass : 0)),
        );
        if (lower === upper - 1) best = Math.min(best, meanTime);
        else if (look < lookCount) searchFrom(look + 1, truncated, [falseAlarms, misses], meanTime, lower, upper);
      }
    }
  }
  const start = Array.from({ length: maxCount + 1 }, (_, count) => Number(count === 0));
  searchFrom(1, [start, start], [0, 0], 0, -1, 0);
  return best;
}

test.each([
  [[3.03, 9.09], 2, [0.025, 0.05]],
  [[1.4, 4.2], 3, [0.05, 0.1]],
  [[1.6, 4], 3, [0.1, 0.1]],
  [[1, 3], 4, [0.05, 0.1]],
  [[2, 4], 4, [0.1, 0.1]],
])('rates %j at %i looks give the fastest of all tables, or none if none is feasible', (rates, deadline, targets) => {
  const best = searchExhaustively(rates, deadline, targets);
  expect(getMeanTimeOrInfinity(createPoisson(...rates), { targets, lookEvery: 1, deadline })).toBeCloseTo(best, 9);
});

describe.each([
  ['counts', createPoisson(1, 1.5), [0.1, 0.1], 1, 31],
  ['falling counts', createPoisson(4, 2), [0.05, 0.2], 1, 3],
  ['trials', createBinomial(0.1, 0.3), [0.05, 0.2], 1, 22],
  ['lots', createBinomial(0.95, 0.85), [0.05, 0.1], 10, 6],
])('%s', (_, model, targets, lookEvery, firstLookCount) => {
  test('a later deadline is never rejected and never slower', () => {
    const looks = [
      ...Array.from({ length: 12 }, (_, extra) => firstLookCount + extra),
      2 * firstLookCount + 8,
      4 * firstLookCount + 9,
      50 * firstLookCount,
    ];
    const times = looks.map((count) =>
      getMeanTimeOrInfinity(model, { targets, lookEvery, deadline: count * lookEvery }),
    );
    expect(times[0]).toBe(Infinity);
    expect(times[5]).toBeLessThan(Infinity);
    times.slice(1).forEach((time, index) => expect(time).toBeLessThanOrEqual(times[index] * (1 + 1e-12)));
  });

  test('the suggested deadline is feasible, and the lower bound is at most the mean time', () => {
    const { suggestedValue } = catchUnsolvable(() =>
      designTest(model, { targets, lookEvery, deadline: firstLookCount * lookEvery }),
    );
    const design = designTest(model, { targets, lookEvery, deadline: suggestedValue });
    expect(design.meanTimeLowerBound).toBeLessThanOrEqual(averageMeanTimes(design) * (1 + 1e-12));
    expect(design.plan!.boundary['times']).toHaveLength(Math.round(suggestedValue! / lookEvery));
  });

  test('with no deadline, the lines are optimal for the costs given, and as fast as any on a grid of costs', () => {
    const design = designTest(model, { targets, lookEvery });
    const designScaled = (miss, falseAlarm) =>
      designTest(model, {
        lookEvery,
        miss: miss * design.costs.miss,
        falseAlarm: falseAlarm * design.costs.falseAlarm,
      });
    expectNear(getMeanTimes(designScaled(1, 1)), getMeanTimes(design), 1e-7);
    expectNear(designScaled(1, 1).region!.upper, design.region!.upper, 1e-7);
    const factors = [0.8, 0.9, 0.96, 1.04, 1.1];
    for (const other of factors.flatMap((miss) => factors.map((falseAlarm) => designScaled(miss, falseAlarm)))) {
      const isWithin = getErrors(other).every((error, side) => error <= targets[side]);
      if (isWithin) expect(averageMeanTimes(other)).toBeGreaterThan(averageMeanTimes(design) * 0.999);
    }
  });
});

test('the error says that no plan exists only below the minimum deadline of any test', () => {
  const getMessage = (deadline) =>
    catchUnsolvable(() => designTest(createPoisson(0.31, 0.3875), { targets: [0.005, 0.2], lookEvery: 66.4, deadline }))
      .message;
  expect(getMessage(597.6)).toMatch(/^These targets cannot be met/);
  expect(getMessage(664)).toMatch(/^No plan was found.* A deadline of 730.4 allows them/);
});

test('web traffic, at ten thousand events a look, is planned within its targets', () => {
  for (const deadline of [undefined, 30]) {
    const errors = getErrors(
      designTest(createPoisson(10_000, 10_100), { targets: [0.01, 0.01], lookEvery: 1, deadline }),
    );
    for (const error of errors) expect(error / 0.01).toSatisfy((ratio: number) => ratio > 0.98 && ratio <= 1);
  }
});

test.each([
  [createBinomial(0.002, 0.006), 'both'],
  [createBinomial(0.998, 0.994), 'h1'],
] as const)(
  'a plan for rare outcomes, searched in blocks, is within half a percent of the bound (%#)',
  (model, stopEarly) => {
    const design = designTest(model, { targets: [0.05, 0.1], lookEvery: 1, deadline: 2801, stopEarly });
    getErrors(design).forEach((error, side) => expect(error).toBeLessThanOrEqual([0.05, 0.1][side]));
    expect(averageMeanTimes(design) / design.meanTimeLowerBound!).toSatisfy(
      (ratio: number) => ratio >= 1 && ratio < 1.005,
    );
  },
);

test('if no limit move meets the targets, a hull vertex further inside is used, not the fixed-sample test', () => {
  const goal = { targets: [0.05, 0.2], lookEvery: 1, deadline: 925, stopEarly: 'h1', fastestAt: [0.5] };
  const design = designTest(createBinomial(0.55, 0.5), goal);
  expect(getMeanTimes(design)[1]).toBeLessThan(1.01 * design.meanTimeLowerBound!);
});
