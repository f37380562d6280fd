import { expect, test } from 'vitest';
import { simulate, stoppingTime } from '../../src/library';

const TARGETS = 'targets: { false_alarm: 5%, miss: 10% }';

test.for([
  ['model: poisson\nrates: { h0: 1, h1: 3 }', -1, 'A true rate cannot be negative.'],
  ['model: binomial\nproportions: { h0: 0.1, h1: 0.4 }', 1.5, 'A true proportion cannot be above 1.'],
] as const)('simulation and the stopping time reject a parameter value alike: %s', ([model, truth, message]) => {
  const spec = `${model}\n${TARGETS}`;
  expect(() => simulate(spec, { runs: 1, seed: 1, truth })).toThrow(message);
  expect(() => stoppingTime(spec, truth)).toThrow(message);
});
