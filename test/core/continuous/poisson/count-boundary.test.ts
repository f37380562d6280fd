import { test } from 'vitest';
import { CountBoundaryDistribution } from '../../../../src/core/evaluate/poisson/deadline/distribution';
import type { CountBoundary } from '../../../../src/core/plan/boundary';
import { poissonTails } from '../../../../src/numerics/poisson-tail';
import { createPoisson, expectNear, designTest } from '../../optimize/support';

/** Reference forward recursion: visits every boundary time, every count and every number of events. */
function computeReferenceExits({ lowerTimes, upperTimes, deadline }: CountBoundary, rate: number) {
  const times = [...new Set([...lowerTimes, ...upperTimes, deadline])].filter((time) => time > 0).sort((a, b) => a - b);
  let [masses, previousTime, lower, upper] = [upperTimes.map((_, count) => Number(count === 0)), 0, 0, 0];
  for (const time of times) {
    const [mean, next] = [rate * (time - previousTime), masses.map(() => 0)];
    masses.forEach((start, from) => {
      for (
        let events = 0, mass = start * Math.exp(-mean);
        mass > 0 && events < 40 + 3 * mean;
        mass *= mean / ++events
      ) {
        if (!(upperTimes[from + events] < time)) upper += mass;
        else if (lowerTimes[from + events] <= time) lower += mass;
        else next[from + events] += mass;
      }
    });
    [masses, previousTime] = [next, time];
  }
  return [lower, upper];
}

test.each(['both', 'h1', 'h0'])(
  'long steps and a shared pass match the reference on a wide table (%s)',
  (stopEarly) => {
    const stoppingPlan = designTest(createPoisson(10, 11.5), {
      miss: 3e5,
      falseAlarm: 1e6,
      deadline: 70,
      stopEarly,
    }).plan!;
    for (const rate of [10, 10.6, 11.5, 12.5]) {
      const { h0, h1 } = stoppingPlan.computeCharacteristics(rate).probability;
      expectNear([h0, h1], computeReferenceExits(stoppingPlan.boundary as CountBoundary, rate), 1e-10);
    }
  },
);

test('backward induction with long steps gives the risk of the resulting plan', () => {
  const design = designTest(createPoisson(10, 11.5), { miss: 3e5, falseAlarm: 3e5, deadline: 70 });
  expectNear(design.getValue(0), design.risk, 1e-10);
});

test('a hand-written boundary for a fixed-sample test that stops at its ninth event', () => {
  const boundary: CountBoundary = {
    kind: 'counts',
    deadline: 4,
    lowerTimes: new Array(9).fill(4),
    upperTimes: new Array(9).fill(-Infinity),
  };
  for (const rate of [0.1, 2, 9]) {
    const { below, atLeast } = poissonTails(9, 4 * rate);
    const distribution = new CountBoundaryDistribution(boundary, rate);
    expectNear(
      [distribution.characteristics.probability.h0, distribution.characteristics.probability.h1],
      [below, atLeast],
      1e-10,
    );
    expectNear(distribution.cdf(1.5), poissonTails(9, 1.5 * rate).atLeast, 1e-10);
    expectNear(
      new CountBoundaryDistribution({ ...boundary, defersUpperStop: true }, rate).characteristics.meanTime,
      4,
      1e-12,
    );
  }
});
