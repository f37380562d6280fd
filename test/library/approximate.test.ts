import { expect, test } from 'vitest';
import { solve, stoppingTime } from '../../src/library/index';

const SIGNAL = { model: 'wiener', costs: { miss: 100, false_alarm: 100 }, prior: 0.5 };

test('results with fewer than nine correct digits are marked approximate', () => {
  expect(solve({ ...SIGNAL, loss: 'squared' }).approximate).toEqual([]);
  expect(solve({ ...SIGNAL, loss: { h0: 'd^2', h1: '(1-d)^2' } }).approximate).toEqual(
    expect.arrayContaining(['risk', 'thresholds', 'h0.meanTime']),
  );
  expect([SIGNAL, { ...SIGNAL, deadline: 5 }].map((spec) => stoppingTime(spec, 0).approximate)).toEqual([false, true]);
});
