import { expect } from 'vitest';
import { readSpec } from '../../src/spec/read';

export const POISSON = 'model: poisson\nrates: { h0: 1, h1: 5 }\n';
export const WIENER = 'model: wiener\n';
export const BINOMIAL = 'model: binomial\nproportions: { h0: 1%, h1: 5% }\n';
export const TWO_RATES = 'model: two-rates\nratio: { h0: 1, h1: 2 }\n';
export const TARGETS = 'targets: { false_alarm: 5%, miss: 10% }\n';

/** Reads `text` and asserts that it has no diagnostics. */
export function readValidSpec(text, overrides?) {
  const { spec, diagnostics } = readSpec(text, overrides);
  expect(diagnostics, text).toEqual([]);
  return spec!;
}

/** Serializes the spec in `text` for comparison. Functions are sampled at fixed points. */
export function serializeSpec(text) {
  return JSON.stringify(readValidSpec(text), (_, value) => {
    if (value instanceof Map) return Object.fromEntries([...value].sort());
    if (value?.getValue) return { ...value, getValue: [0, 1].map(value.getValue) };
    if (value?.evaluateIn) return [0.25, 0.75, 3].map(value.evaluate);
    return typeof value === 'number' ? String(value) : value;
  });
}
