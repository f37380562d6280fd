import { describe, expect, it } from 'vitest';
import { buildConclusion, EventMonitor } from '../../../src/core/index';
import { Random } from '../../../src/numerics/random';
import { logistic } from '../../../src/numerics/special';
import { COUNT, FALLING_COUNT, FALLING_SIGNAL, monitorRows, runOnRows, createFixture, SIGNAL } from './rows';

const RUNS = 3000;

function expectMean(samples: number[], exact: number) {
  const mean = samples.reduce((sum, value) => sum + value) / samples.length;
  const variance = samples.reduce((sum, value) => sum + (value - mean) ** 2, 0) / samples.length;
  expect(Math.abs(mean - exact)).toBeLessThan(4 * Math.sqrt(variance / samples.length));
}

function sampleTheta({ logOdds, test }, random) {
  return test.plan.model.hypotheses[random.drawBernoulli(logistic(logOdds)) ? 'h1' : 'h0'];
}

describe('the time to go', () => {
  it.each(['', ', deadline: 48', ', look_every: 8'])("is the design's mean time before any data%s", (schedule) => {
    const fixture = createFixture(`${SIGNAL}${schedule}`);
    const { h0, h1 } = fixture.design.performance;
    expect(runOnRows(fixture, []).result.timeToGo).toBeCloseTo((h0.meanTime + h1.meanTime) / 2, 7);
  });

  const schedules = [', look_every: 8', ', look_every: 8, deadline: 48'];
  const cases = [FALLING_SIGNAL, COUNT].flatMap((model) =>
    schedules.flatMap((each) => [8, 9].map((first) => [model + each, first])),
  );
  it.each(cases)('agrees with simulation from between two looks: %s, the first at %d', (fields, first) => {
    const fixture = createFixture(fields);
    const { model, h1Side } = fixture.test.plan;
    const rows = [first, 2].map((length) => ({ length, amount: Math.round(model.llr.slope * length) }));
    const { result, limits } = runOnRows(fixture, rows);
    const ahead = (limits ?? runOnRows(fixture, new Array(60).fill(8)).result.looks!).slice(1);
    const [monitor, random, sign] = [monitorRows(fixture, rows), new Random(1, 1), h1Side === 'above' ? 1 : -1];
    const times = Array.from({ length: RUNS }, () => {
      const theta = sampleTheta(monitor, random);
      let { time, x } = monitor;
      for (const look of ahead) {
        x += model.createSampler(theta, { length: look.time - time })(random);
        time = look.time;
        if (sign * (x - (look.h1 ?? NaN)) >= 0 || sign * (x - (look.h0 ?? NaN)) <= 0) break;
      }
      return time - monitor.time;
    });
    expectMean(times, result.timeToGo!);
  });

  it.each([COUNT, `${COUNT}, deadline: 48`, FALLING_COUNT, `${FALLING_COUNT}, deadline: 48, stop_early: h1`])(
    'agrees with simulated events: %s',
    (fields) => {
      const [fixture, random] = [createFixture(fields), new Random(2, 1)];
      const createStartedMonitor = () => {
        const monitor = new EventMonitor(fixture.test);
        [0.4, 0.8].forEach((time) => monitor.onEvent(time));
        return monitor;
      };
      const times = Array.from({ length: RUNS }, createStartedMonitor).map((monitor) => {
        const rate = sampleTheta(monitor, random);
        while (monitor.verdict === null) monitor.onEvent(monitor.time + random.drawExponential() / rate);
        return monitor.time - 0.8;
      });
      expectMean(times, buildConclusion(createStartedMonitor(), 0.9).result.timeToGo!);
    },
  );
});
