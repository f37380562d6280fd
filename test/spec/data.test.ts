import { expect, test } from 'vitest';
import { readSpec } from '../../src/spec/read';

const TARGETS = 'targets: { false_alarm: 5%, miss: 5% }\n';
const POISSON = `model: poisson\nrates: { h0: 1, h1: 2 }\n${TARGETS}`;
const BINOMIAL = `model: binomial\nproportions: { h0: 1%, h1: 5% }\n${TARGETS}`;
const TWO_RATES = `model: two-rates\nratio: { h0: 1, h1: 2 }\n${TARGETS}`;
const readSpecWithData = (spec: string, keys: string) => readSpec(`${spec}data: { file: a.csv, ${keys} }\n`);

test.each([
  [
    POISSON,
    'times: [D, T], start: 0, end: Now, units: 2*5',
    { column: 'D', joinedColumns: ['T'], end: 'now', units: 10 },
  ],
  [POISSON, 'counter: n, exposure: { totals: h }', { kind: 'counter', exposure: 'h', cumulativeExposure: 'totals' }],
  [
    POISSON,
    'counts: n, where: { A.b: 010, c: [x, ""] }, missing: -999',
    { where: { 'A.b': ['010'], c: ['x', ''] }, missing: ['-999'] },
  ],
  [
    POISSON,
    'counts: n, exposure: 1000 km, final: TRUE, looks: rows',
    { exposure: '1000 km', final: true, looks: 'rows' },
  ],
  [
    TWO_RATES,
    'counts: n, clock: t, where: { arm: a, site: x }, baseline: { where: { Arm: b } }',
    { baseline: { column: 'n' }, baselineWhere: { site: ['x'], Arm: ['b'] } },
  ],
  [TWO_RATES, 'event: { arm: vaccine }', { kind: 'event', baseline: null }],
  [BINOMIAL, 'event: { ok: false }', { kind: 'event', column: 'ok', event: { ok: ['false'] } }],
  [
    TWO_RATES,
    'totals: a, exposure: 1, baseline: { totals: b, exposure: 9 }',
    { baseline: { kind: 'totals', column: 'b', exposure: 9 } },
  ],
])('%j reads %s', (spec, keys, data) => expect(readSpecWithData(spec, keys).spec?.data).toMatchObject(data));

test.each([
  [POISSON, 'counts: n, event: { a: b }', 'no-effect'],
  [POISSON, 'gaps: n, units: 3', 'no-effect'],
  [POISSON, 'gaps: n, end: now', 'wrong-kind'],
  [POISSON, 'times: t, start: 0, units: 2.5', 'out-of-range'],
  [POISSON, 'counts: n, clock: t, order: newest-first', 'no-effect'],
  [POISSON, 'counts: n, where: {}', 'missing-key'],
  [POISSON, 'counts: n, exposure: {}', 'missing-key'],
  [POISSON, 'counts: n, exposure: { totals: a, counter: a }', 'conflict'],
  [POISSON, 'counts: n, as_is: [everything]', 'unknown-keyword'],
  [BINOMIAL, 'counts: n, event: { a: b }', 'conflict'],
  [BINOMIAL, 'counts: n, exposure: 2.5', 'out-of-range'],
  [TWO_RATES, 'counts: a', 'missing-key'],
  [TWO_RATES, 'counts: n, clock: t, baseline: { where: { arm: b } }', 'conflict'],
  [TWO_RATES, 'counts: n, where: { arm: a }, baseline: { where: { arm: b } }', 'missing-key'],
  [TWO_RATES, 'counts: a, baseline: { counts: A }', 'conflict'],
  [TWO_RATES, 'counts: a, exposure: e, baseline: { counts: b }', 'missing-key'],
])('%j rejects %s', (spec, keys, code) =>
  expect(readSpecWithData(spec, keys).diagnostics.map((diagnostic) => diagnostic.code)).toEqual([code]),
);
