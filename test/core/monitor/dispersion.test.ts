import { describe, expect, it } from 'vitest';
import { testDispersion } from '../../../src/core/monitor/dispersion';
import { StepBuffer } from '../../../src/core/monitor/step-buffer';
import { Random } from '../../../src/numerics/random';
import { createPoisson, createWiener, createBinomial } from '../models';
import { COUNTS, runSpec, SIGNAL } from './run-spec';

const ERRORS = { falseAlarm: 0.05, miss: 0.05 };

/** The first five rows come before the verdict. */
function runDispersionTest(model, rows: number, getAmount: (row: number, length: number) => number, mean = 1) {
  const cells = new StepBuffer();
  for (let row = 0; row < rows; row++) {
    const length = mean * (1 + (row % 3));
    if (row === 5) cells.markVerdict();
    cells.add(length, getAmount(row, length), undefined);
  }
  return testDispersion(model, cells, ERRORS, false);
}

describe('the test of dispersion', () => {
  it.each([
    ['a signal', createWiener(), 7, 8],
    ['a signal', createWiener(), 7, 100],
    ['rare events', createPoisson(1, 2), 0.05, 200],
    ['counts', createPoisson(1, 2), 1.2, 12],
    ['large counts', createPoisson(1, 2), 400, 40],
    ['trials', createBinomial(0.1, 0.3), 0.4, 100],
  ])('warns at most once in 100 on data from the model: %s', (_, model, theta, rows) => {
    const random = new Random(1, rows);
    const sampleFromModel = () =>
      runDispersionTest(model, rows, (_, length) => model.createSampler(theta, { length })(random));
    expect(Array.from({ length: 2000 }, sampleFromModel).filter(Boolean).length).toBeLessThanOrEqual(20);
  });

  it('measures bursts of three', () => {
    const random = new Random(2, 1);
    const found = runDispersionTest(createPoisson(1, 2), 600, (_, length) => 3 * random.drawPoisson(length))!;
    expect(found.ratio).toBeCloseTo(3, 0);
    // Wald's thresholds, a third as far out.
    expect(found.falseAlarm).toBeCloseTo(1 / (1 + 19 ** (1 / found.ratio)), 9);
  });

  it('allows the mean to change at the verdict', () => {
    const random = new Random(3, 1);
    expect(
      runDispersionTest(createPoisson(1, 2), 40, (row, length) => random.drawPoisson((row < 5 ? 50 : 5) * length)),
    ).toBeNull();
  });

  it('warns alongside the verdict, and offers the observed noise as a quick fix', () => {
    const random = new Random(4, 1);
    const lines = Array.from({ length: 60 }, () => (3 * random.drawNormal()).toFixed(2));
    const [{ code, message, fixes }] = runSpec(SIGNAL, 'values: x', ['x', ...lines]).diagnostics;
    expect([code, fixes[0].title]).toEqual(['overdispersed', expect.stringMatching(/^Set noise to [23]/)]);
    expect(message).toMatch(/noise of about [23].*false alarm is then roughly [34]\d%/);
  });

  it('sees bursts among event times', () => {
    const times = Array.from({ length: 120 }, (_, event) => 3.3 * Math.floor(event / 6) + 0.5 + event / 1e4);
    const spec = COUNTS.replace('h0: 1, h1: 3', 'h0: 1.7, h1: 1.95');
    const getCodes = (lines) =>
      runSpec(spec, 'times: t, start: 0', ['t', ...lines]).diagnostics.map(({ code }) => code);
    expect(getCodes(times.map((time, event) => time + 3.3 * Math.floor(event / 12)).map((time) => time / 2))).toContain(
      'overdispersed',
    );
    expect(getCodes(times.map((_, event) => (event + 1) * 0.55))).not.toContain('overdispersed');
  });
});
