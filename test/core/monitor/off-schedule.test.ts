import { describe, expect, it } from 'vitest';
import { buildConclusion, EventMonitor, buildLimitTable } from '../../../src/core/index';
import { Random } from '../../../src/numerics/random';
import { solveSpec } from '../solve-spec';
// prettier-ignore
import { ARMS, evaluateListedLimits, COUNT, FALLING_COUNT, FALLING_SIGNAL, monitorRows, runOnRows, createFixture, SIGNAL, TRIALS, createUnevenRows } from './rows';

const MODELS = [SIGNAL, FALLING_SIGNAL, COUNT, FALLING_COUNT, TRIALS];
const DEADLINES = [
  ['look_every: 16, deadline: 48', ''],
  ['deadline: 48', ''],
  ['look_every: 8, deadline: 48', ', stop_early: h1'],
  ['look_every: 8, deadline: 48', ', stop_early: h0'],
];
const repeatRow = (length, count) => new Array(count).fill(length);
const sumMeanTimes = ({ h0, h1 }) => h0.meanTime + h1.meanTime;

describe('a test with a deadline, on uneven rows', () => {
  const cases = MODELS.flatMap((model) => DEADLINES.map(([schedule, criterion]) => [model, schedule, criterion]));
  it.each(cases)('meets its error targets, in nearly the minimum time: %s, %s%s', (model, schedule, criterion) => {
    const fixture = createFixture(`${model}, ${schedule}${criterion}`);
    for (const everyRow of [false, true]) {
      const run = runOnRows(fixture, createUnevenRows(new Random(7, 1), 5, 48, model === TRIALS), { everyRow });
      const { batches, looks } = run.result;
      const actual = evaluateListedLimits(run);
      expect(actual.falseAlarm).toBeLessThanOrEqual(0.05);
      expect(actual.miss).toBeLessThanOrEqual(0.1);
      expect(batches!.h0.errorProbability).toBeCloseTo(actual.falseAlarm, 8);
      expect(batches!.h1.errorProbability).toBeCloseTo(actual.miss, 8);
      expect(batches!.h1.meanTime).toBeCloseTo(actual.h1.computeCharacteristics().meanTime, 6);
      const best = solveSpec(`${model}, looks: [${looks!.map(({ time }) => time)}]${criterion}`).design!;
      expect(sumMeanTimes(batches) / sumMeanTimes(best.performance)).toBeLessThan(1.05);
      const deferred = criterion && (criterion.endsWith('h1') ? 'h0' : 'h1');
      if (deferred) expect(looks!.slice(0, -1).every((look) => look[deferred] === null)).toBe(true);
    }
  });

  it.each(MODELS)('has limits that depend on neither X nor later rows: %s', (model) => {
    const fixture = createFixture(`${model}, look_every: 4, deadline: 48`);
    const rows = createUnevenRows(new Random(2, 1), 3, 48, model === TRIALS);
    const baseline = runOnRows(fixture, rows).result;
    const high = runOnRows(
      fixture,
      rows.map((length) => ({ length, amount: model === TRIALS ? length : 40 })),
    ).result;
    expect(high.verdict).not.toBe(baseline.verdict);
    expect([high.looks, high.batches]).toEqual([baseline.looks, baseline.batches]);
    const { looks } = runOnRows(fixture, rows.slice(0, 7)).result;
    expect(looks).toEqual(baseline.looks!.slice(0, looks!.length));
  });

  it('meets its false alarm target when short rows meet a steeply falling limit', () => {
    const model = SIGNAL.replace('false_alarm: 5%, miss: 10%', 'false_alarm: 0.1%, miss: 1%');
    const fixture = createFixture(`${model}, look_every: 59.7, deadline: 119.4, stop_early: h1`);
    const run = runOnRows(fixture, repeatRow(0.1194, 1000), { everyRow: true });
    expect(evaluateListedLimits(run).falseAlarm).toBeLessThanOrEqual(0.001);
  });

  it('meets a miss target that is below the false alarm target', () => {
    const fixture = createFixture(`${SIGNAL.replace('miss: 10%', 'miss: 1%')}, deadline: 74`);
    const { batches } = runOnRows(fixture, repeatRow(2, 37)).result;
    expect(batches!.h1.errorProbability).toBeLessThanOrEqual(0.01);
    expect(sumMeanTimes(batches) / sumMeanTimes(fixture.design.performance)).toBeLessThan(1.07);
  });

  it('looks at the first row at or past each planned look', () => {
    const { looks } = runOnRows(createFixture(`${SIGNAL}, looks: [10, 20, 30, 50]`), [4, 7, 3, 17, 1, 25, 3]).result;
    expect(looks!.map(({ time }) => time)).toEqual([11, 31, 57]);
  });

  it.each(MODELS)("has the design's own limits on the planned looks: %s", (model) => {
    const fixture = createFixture(`${model}, look_every: 16, deadline: 48`);
    const { result, limits } = runOnRows(fixture, repeatRow(4, 13));
    expect(buildLimitTable(fixture.design.plan!, 48)).toMatchObject(result.looks!);
    expect([result.batches, limits]).toEqual([null, null]);
  });

  it('sums decimal row lengths to a look time despite rounding', () => {
    const fixture = createFixture('model: wiener, noise: 1, targets: { false_alarm: 5%, miss: 5% }, look_every: 0.3');
    expect(runOnRows(fixture, [0.1, 0.2, 0.1, 0.1, 0.1]).result).toMatchObject({
      batches: null,
      looks: [{ time: 0.3 }, { time: 0.6 }],
    });
  });

  it.each([SIGNAL, COUNT, FALLING_COUNT])('meets its error targets on thousands of rows: %s', (model) => {
    const fixture = createFixture(`${model}, deadline: 48`);
    const run = runOnRows(fixture, createUnevenRows(new Random(3, 1), 0.02, 48));
    const actual = evaluateListedLimits(run);
    expect(actual.falseAlarm).toBeLessThanOrEqual(0.05);
    expect(actual.miss).toBeLessThanOrEqual(0.1);
    expect(run.result.batches!.h0.errorProbability / actual.falseAlarm).toBeCloseTo(1, 2);
    expect(sumMeanTimes(run.result.batches) / sumMeanTimes(fixture.design.performance)).toBeLessThan(1.03);
  });
});

describe('an open-ended test', () => {
  it.each([SIGNAL, FALLING_SIGNAL])('keeps its lines on rows: %s', (model) => {
    const fixture = createFixture(model);
    const { slope, lower } = fixture.design.plan!.boundary as { slope: number; lower: number };
    const run = runOnRows(fixture, createUnevenRows(new Random(4, 1), 2, 500));
    for (const { time, h0, h1 } of run.result.looks!) expect(Math.min(h0!, h1!)).toBeCloseTo(slope * time + lower, 9);
    expect(run.result.batches!.h0.errorProbability).toBeCloseTo(evaluateListedLimits(run).falseAlarm, 8);
  });

  it.each(MODELS)('moves them if more looks would exceed an error target: %s', (model) => {
    const run = runOnRows(createFixture(`${model}, look_every: 8`), repeatRow(1, 500), { everyRow: true });
    const { falseAlarm, miss } = evaluateListedLimits(run);
    expect(falseAlarm).toBeLessThanOrEqual(0.05);
    expect(miss).toBeLessThanOrEqual(0.1);
    expect(
      sumMeanTimes(run.result.batches) / sumMeanTimes(solveSpec(`${model}, look_every: 1`).design!.performance),
    ).toBeLessThan(1.05);
  });

  it.each(['h0: 1, h1: 4', 'h0: 4, h1: 1'])(
    'meets its error targets when a line steps between short rows: %s',
    (rates) => {
      const fixture = createFixture(
        `model: poisson, rates: { ${rates} }, targets: { false_alarm: 20%, miss: 10% }, look_every: 1.28`,
      );
      const { falseAlarm, miss } = evaluateListedLimits(
        runOnRows(fixture, repeatRow(0.0009, 6000), { everyRow: true }),
      );
      expect(falseAlarm).toBeLessThanOrEqual(0.2);
      expect(miss).toBeLessThanOrEqual(0.1);
    },
  );

  it('lists the first 10,000 of a million looks, and checks them all', () => {
    const rows = repeatRow({ length: 2.5e-5, amount: 1.25e-5 }, 1e6);
    const { verdict, time, looks, batches } = runOnRows(createFixture(SIGNAL), rows).result;
    expect([verdict, looks!.length, batches!.approximate]).toEqual(['h1', 10_000, true]);
    expect(time).toBeCloseTo(Math.log(0.9 / 0.05) / 0.125, 3);
  });
});

describe('a design with a randomization', () => {
  it.each(['', ', deadline: 24'])('meets its false alarm target without it%s', (deadline) => {
    const fixture = createFixture(
      `model: wiener, noise: 1, targets: { false_alarm: 5%, miss: 20% }, look_every: 8${deadline}`,
    );
    expect(fixture.design.plan!.computeCharacteristics(0).probability.h1).toBeGreaterThan(0.057);
    const run = runOnRows(fixture, repeatRow(8, 12));
    const { falseAlarm } = evaluateListedLimits(run);
    expect(falseAlarm).toBeLessThanOrEqual(0.05);
    expect(falseAlarm).toBeGreaterThan(0.0499);
    expect(run.result.batches!.h0.errorProbability).toBeCloseTo(falseAlarm, 8);
  });

  it.each(['h0: 5, h1: 1', 'h0: 1, h1: 5'])("keeps a minimax design's own errors, for rates %s", (rates) => {
    const { design, test } = createFixture(`model: poisson, rates: { ${rates} }, costs: { miss: 1, false_alarm: 1 }`);
    expect(design.randomization).not.toBeNull();
    const { h0, h1 } = test.plan.model.hypotheses;
    expect(test.plan.computeCharacteristics(h0).probability.h1).toBeLessThanOrEqual(
      design.performance.h0.errorProbability!,
    );
    expect(test.plan.computeCharacteristics(h1).probability.h0).toBeLessThanOrEqual(
      design.performance.h1.errorProbability!,
    );
  });
});

describe('final data', () => {
  const fixture = createFixture(`${SIGNAL}, look_every: 16, deadline: 48`);
  const createNeutralRows = (count) => repeatRow({ length: 1, amount: 0.25 }, count);

  it.each([47, 32, 5])('end the test at row %d, with all the false alarm probability spent', (count) => {
    expect(runOnRows(fixture, createNeutralRows(count)).result.verdict).toBe('continue');
    const run = runOnRows(fixture, createNeutralRows(count), { final: true });
    expect(run).toMatchObject({ endedEarly: true, result: { verdict: 'h0', time: count } });
    const { falseAlarm, miss } = evaluateListedLimits(run);
    expect(falseAlarm).toBeCloseTo(0.05, 8);
    expect(run.result.batches!.h1.errorProbability).toBeCloseTo(miss, 8);
  });

  it.each([COUNT, `${FALLING_COUNT}, deadline: 48`])(
    'end a test of event times within its false alarm target: %s',
    (fields) => {
      const { test } = createFixture(fields);
      const [random, runs] = [new Random(6, 1), 1500];
      const monitors = Array.from({ length: runs }, () => {
        const monitor = new EventMonitor(test);
        for (
          let time = 0;
          (time += random.drawExponential() / test.plan.model.hypotheses.h0) < 14 && monitor.onEvent(time);
        );
        monitor.onEnd(14);
        monitor.finish();
        return monitor;
      });
      const reported = buildConclusion(
        monitors.find(({ endedEarly }) => endedEarly)!,
        0.9,
      ).result.batches!.h0.errorProbability;
      expect(reported).toBeLessThanOrEqual(0.05);
      const alarms = monitors.filter(({ verdict }) => verdict !== 'h0').length;
      expect(Math.abs(alarms / runs - reported)).toBeLessThan(3.5 * Math.sqrt(reported / runs));
    },
  );

  it('do not decide H1 on data that favor H0, however much error is unspent', () => {
    const rows = repeatRow({ length: 8, amount: 1.95 }, 12);
    expect(runOnRows(createFixture(SIGNAL), rows, { final: true }).result.verdict).toBe('h0');
  });
});

describe("a row's own share or intensity", () => {
  it('weighs a signal by its intensity', () => {
    // prettier-ignore
    const rows = [[0.5, 1, 2], [1, -0.3, -0.5], [4, 7, 0]];
    const computeLogDensity = (drift) =>
      rows.reduce((sum, [dt, dx, u]) => sum - (dx - drift * u * dt) ** 2 / (2 * dt), 0);
    const monitor = monitorRows(
      createFixture(SIGNAL),
      rows.map(([length, amount, intensity]) => ({ length, amount, intensity })),
    );
    expect(monitor.logOdds - monitor.test.priorLogOdds).toBeCloseTo(computeLogDensity(0.5) - computeLogDensity(0), 13);
    expect([monitor.time, monitor.offDesign]).toEqual([5.5, true]);
  });

  it('weighs each event by its share', () => {
    // prettier-ignore
    const rows = [{ length: 9, amount: 1, share: 0.05 }, { length: 4, amount: 2, share: 0.4 }];
    const monitor = monitorRows(createFixture(`${ARMS}, deadline: 100`), rows);
    const logRatio = 3 * Math.log(3) - 9 * Math.log(0.95 + 3 * 0.05) - 4 * Math.log(0.6 + 3 * 0.4);
    expect(monitor.logOdds - monitor.test.priorLogOdds).toBeCloseTo(logRatio, 12);
  });
});
