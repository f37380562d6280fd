import { evaluateLookLimits } from '../../../src/core/evaluate/looks/forward-pass';
import { createDesignedTest } from '../../../src/core/monitor/planned-test';
import { toLooks } from '../../../src/core/monitor/stage-merger';
import { BatchMonitor, buildConclusion } from '../../../src/core/index';
import { solveSpec } from '../solve-spec';

export const TARGETS = 'targets: { false_alarm: 5%, miss: 10% }';
export const SIGNAL = `model: wiener, drift: { h0: 0, h1: 0.5 }, noise: 1, ${TARGETS}`;
export const FALLING_SIGNAL = `model: wiener, drift: { h0: 3, h1: 2 }, noise: 2, ${TARGETS}`;
export const COUNT = `model: poisson, rates: { h0: 0.2, h1: 0.5 }, ${TARGETS}`;
export const FALLING_COUNT = `model: poisson, rates: { h0: 3, h1: 2.2 }, ${TARGETS}`;
export const TRIALS = `model: binomial, proportions: { h0: 0.1, h1: 0.3 }, ${TARGETS}`;
export const ARMS = `model: two-rates, ratio: { h0: 1, h1: 3 }, share: 20%, ${TARGETS}`;

export function createFixture(fields: string) {
  const { problem, design } = solveSpec(fields);
  return { design: design!, test: createDesignedTest(problem, design!) };
}

/** Feeds `rows` to a monitor. Each is a length, or some fields of a batch. */
export function monitorRows({ test }, rows, { everyRow = false, final = false } = {}) {
  const monitor = new BatchMonitor(test, everyRow);
  for (const row of rows) {
    const fields = typeof row === 'number' ? { length: row } : row;
    monitor.onBatch({ row: 0, unobservedLength: 0, amount: 0, intensity: NaN, share: NaN, ...fields });
  }
  if (final) monitor.finish();
  return monitor;
}

export function runOnRows(fixture, rows, options = {}) {
  return buildConclusion(monitorRows(fixture, rows, options), 0.9);
}

/** Lengths from 0.4 to 1.6 times a mean, until they pass a time. */
export function createUnevenRows(random, mean: number, until: number, isDiscrete = false) {
  const rows: number[] = [];
  for (let time = 0; time < until; time += rows.at(-1)!) {
    const length = mean * (0.4 + 1.2 * random.drawUniform());
    rows.push(isDiscrete ? Math.max(Math.round(length), 1) : length);
  }
  return rows;
}

/** Returns the operating characteristics of the limits that a run lists, with no looks merged. */
export function evaluateListedLimits({ plan: { model, h1Side }, result: { looks } }) {
  const [lower, upper] = h1Side === 'above' ? ['h0', 'h1'] : ['h1', 'h0'];
  const steps = looks.map(({ time }, look) => ({ time, step: { length: time - (looks[look - 1]?.time ?? 0) } }));
  const limits = looks.map((look) => ({
    lower: model.toGrid(look[lower] ?? -Infinity, look.time),
    upper: model.toGrid(look[upper] ?? Infinity, look.time),
  }));
  const { getDistribution } = evaluateLookLimits(model, toLooks(steps), limits);
  const [h0, h1] = [getDistribution(model.hypotheses.h0), getDistribution(model.hypotheses.h1)];
  return { falseAlarm: h0.cdf(Infinity, 'h1'), miss: h1.cdf(Infinity, 'h0'), getDistribution, h0, h1 };
}
