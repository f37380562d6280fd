import { describe, expect, it } from 'vitest';
import { HYPOTHESES } from '../../../src/core/index';
import { Random } from '../../../src/numerics/random';
import { runOnData } from '../../../src/service/run';
import { createDataSource } from '../../data/read-helpers';
import { runSpec } from './run-spec';

// The whole path: random rows, written as a file, through `run` to the verdict.

const TARGETS = 'targets: { false_alarm: 10%, miss: 20% }\nconfidence: 80%\n';
const sampleInteger = (random, mean) => Math.round(mean * (0.5 + random.drawUniform()));

/** Each has the spec, the data's keys, the file's header, a row's layout, and the row's cells at a parameter value. */
const CASES = {
  'a signal at its own intensities': {
    spec: 'model: wiener\ndrift: { h0: 0, h1: 0.5 }\nnoise: 1\nlooks: [8, 16, 28]\n',
    keys: 'values: x, exposure: n, intensity: u',
    header: 'n,u,x',
    layout: (random) => [sampleInteger(random, 5), 0.75 + sampleInteger(random, 4) / 16],
    draw: (random, drift, [n, u]) => [n, u, drift * u * n + Math.sqrt(n) * random.drawNormal()],
  },
  'a falling rate, with a verdict that must wait': {
    spec: 'model: poisson\nrates: { h0: 2, h1: 1.3 }\nlook_every: 7\ndeadline: 28\nstop_early: h1\n',
    keys: 'counts: x, exposure: n',
    header: 'n,x',
    layout: (random) => [sampleInteger(random, 5)],
    draw: (random, rate, [n]) => [n, random.drawPoisson(rate * n)],
  },
  'trials with no deadline, ended early': {
    spec: 'model: binomial\nproportions: { h0: 0.1, h1: 0.3 }\n',
    keys: 'counts: x, exposure: n, final: true',
    header: 'n,x',
    layout: (random) => [sampleInteger(random, 4)],
    draw: (random, probability, [n]) => [n, random.drawBinomial(n, probability / (1 - probability))],
  },
  'a rollout, through an incident in both arms': {
    spec: 'model: two-rates\nratio: { h0: 1, h1: 3 }\nshare: 20%\nlook_every: 25\ndeadline: 50\n',
    keys: 'counts: x, exposure: n, baseline: { counts: y, exposure: m }',
    header: 'n,m,x,y',
    layout: (random, row) => [row === 4 ? 20 : sampleInteger(random, 7), [2, 2, 10, 10, 25, 25, 25, 50][row]],
    draw: (random, ratio, [events, share]) => {
      const treatmentCount = random.drawBinomial(events, (ratio * share) / (100 - share));
      return [share, 100 - share, treatmentCount, events - treatmentCount];
    },
  },
};
const RUNS = 200;

function expectProportion(count: number, probability: number) {
  expect(Math.abs(count / RUNS - probability)).toBeLessThan(3.5 * Math.sqrt((probability * (1 - probability)) / RUNS));
}

describe.each(Object.entries(CASES))('%s', (_, { spec, keys, header, layout, draw }) => {
  const random = new Random(11, 1);
  const rows = Array.from({ length: 8 }, (_, row) => layout(random, row));
  const { document, solution, design } = runSpec(spec + TARGETS, keys, [header]);

  it.each(HYPOTHESES)('has the reported operating characteristics under %s', (side) => {
    const { isDiscrete, hypotheses } = design.plan!.model;
    const theta = hypotheses[side];
    const results = Array.from({ length: RUNS }, () => {
      const lines = [header, ...rows.map((row) => draw(random, theta, row))];
      return runOnData(document, solution, () => createDataSource(`${lines.join('\n')}\n`)).run?.result;
    }).filter((result) => result !== undefined);
    const countResults = (predicate) => results.filter(predicate).length;
    // A validation check may reject a file whose counts happen to look like running totals.
    expect(results.length).toBeGreaterThan(0.98 * RUNS);
    expect(countResults(({ verdict }) => verdict === 'continue')).toBe(0);

    const reported = results[0].batches![side];
    expect(reported.errorProbability).toBeLessThanOrEqual(side === 'h0' ? 0.1 : 0.2);
    expectProportion(
      countResults(({ verdict }) => verdict !== side),
      reported.errorProbability,
    );
    const times = results.map(({ time }) => time);
    const mean = times.reduce((sum, time) => sum + time) / times.length;
    const standardError = Math.sqrt(times.reduce((sum, time) => sum + (time - mean) ** 2, 0)) / times.length;
    expect(Math.abs(mean - reported.meanTime)).toBeLessThan(3.5 * standardError);
    expect(countResults(({ dispersion }) => dispersion !== null)).toBeLessThan(
      0.01 * RUNS + 3 * Math.sqrt(0.01 * RUNS),
    );

    // With discrete data the interval is conservative.
    const outside = countResults(({ estimate: { interval } }) => theta < interval.lower || theta > interval.upper);
    if (isDiscrete) expect(outside / RUNS).toBeLessThan(0.2 + 3 * Math.sqrt(0.16 / RUNS));
    else expectProportion(outside, 0.2);
    if (!isDiscrete)
      expectProportion(
        countResults(({ estimate }) => estimate.value > theta),
        0.5,
      );
  });
});
