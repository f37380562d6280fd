import { describe, expect, it } from 'vitest';
import { computeStagewiseEstimates } from '../../../src/core/inference/estimates';
import { Random } from '../../../src/numerics/random';
import { buildConclusion, EventMonitor, createLooks } from '../../../src/core/index';
import { createWiener } from '../models';
import { COUNT, FALLING_COUNT, runOnRows, createFixture, SIGNAL, TRIALS } from '../monitor/rows';

function monitorEvents(setup, sampleGap: () => number, endTime = Infinity) {
  const monitor = new EventMonitor(setup.test);
  for (let time = sampleGap(); time <= endTime && monitor.onEvent(time);) time += sampleGap();
  if (endTime < Infinity) {
    monitor.onEnd(endTime);
    monitor.finish();
  }
  return buildConclusion(monitor, 0.8).result;
}

describe('estimates after stopping', () => {
  // rpact 4.4: getFinalPValue and getFinalConfidenceInterval, with looks at 17, 33 and 47 and these critical values.
  it("agree with rpact's final analysis", () => {
    const model = createWiener(0, 0.5, 1);
    const observed = model.toGrid(14.7, 33);
    const limits = [
      { lower: -Infinity, upper: model.toGrid(2.476185998 * Math.sqrt(17), 17) },
      { lower: observed, upper: observed },
    ];
    const looks = createLooks({ kind: 'listed', times: [17, 33], deadline: 33 });
    const { estimate, pValue } = computeStagewiseEstimates(model, looks, limits, {
      plain: 14.7 / 33,
      confidence: 0.95,
    });
    expect(pValue).toBeCloseTo(0.01039906626, 9);
    expect(estimate.value).toBeCloseTo(0.4308424513, 7);
    expect(estimate.interval!.lower).toBeCloseTo(0.06920829666, 6);
    expect(estimate.interval!.upper).toBeCloseTo(0.77816794244, 6);
  });

  it('equal the Clopper–Pearson bounds after one look', () => {
    const { estimate } = runOnRows(createFixture(`${TRIALS}, look_every: 20`), [{ length: 20, amount: 20 }]).result;
    expect(estimate).toMatchObject({ plain: 1, value: 1, interval: { upper: 1 } });
    expect(estimate.bound!.lower).toBeCloseTo(0.1 ** (1 / 20), 8);
  });

  it('give only the maximum likelihood estimate while the test continues', () => {
    const { estimate, pValue } = runOnRows(createFixture(SIGNAL), [{ length: 4, amount: 1 }]).result;
    expect([estimate, pValue]).toEqual([{ plain: 0.25, value: null, interval: null, bound: null }, null]);
  });

  it('give a p-value equal to the false alarm probability for a stop on the last limit', () => {
    const setup = createFixture(`${SIGNAL}, look_every: 16, deadline: 48`);
    const rows = [17, 16, 16].map((length) => ({ length, amount: length / 4 }));
    rows[2].amount += runOnRows(setup, rows).result.looks![2].h1! - 49 / 4;
    expect(runOnRows(setup, rows).result.pValue).toBeCloseTo(0.05, 7);
  });

  it.each([
    [COUNT, 0.35, Infinity],
    [`${COUNT}, deadline: 36`, 0.5, Infinity],
    [`${FALLING_COUNT}, deadline: 48, stop_early: h1`, 2.6, Infinity],
    [`${FALLING_COUNT}, look_every: 5`, 2.6, 22],
  ])('cover the true rate on event times: %s, at %d until %d', (fields, theta, endTime) => {
    const [setup, random, runs] = [createFixture(fields), new Random(5, 1), 150];
    const bounds = Array.from(
      { length: runs },
      () => monitorEvents(setup, () => random.drawExponential() / theta, endTime).estimate.bound!,
    );
    for (const missed of [bounds.filter(({ lower }) => lower > theta), bounds.filter(({ upper }) => upper < theta)]) {
      expect(missed.length / runs).toBeLessThan(0.2 + 3 * Math.sqrt(0.16 / runs));
      expect(missed.length / runs).toBeGreaterThan(0.06);
    }
  });
});
