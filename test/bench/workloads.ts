import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSpec } from '../../src/spec/read';

export const tempDirectory = mkdtempSync(join(tmpdir(), 'seqtest-bench-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true }));

let fileCount = 0;
export function writeTempFile(text: string, extension = 'seqtest') {
  const path = join(tempDirectory, `${fileCount++}.${extension}`);
  writeFileSync(path, text);
  return path;
}

export const parseProblem = (text: string) => readSpec(text).spec!.problem;

/** Adds a param `k` that scales the `miss` of `spec`, so that changing `k` requires a new solve. */
export const addScaleParam = (spec: string) => `${spec.replace(/miss: [\d.]+/, '$&*k')}params: { k: 1 }\n`;

const buildBinomial = (rest: string, size = 1) =>
  `model: binomial\nproportions: { h0: ${0.1 / size}, h1: ${0.22 / size} }\n${rest}\n`;
const buildTwoRates = (rest: string, h1: number) =>
  `model: two-rates\nratio: { h0: 1, h1: ${h1} }\nshare: 0.2\n${rest}\n`;
const buildPoisson = (rest: string, h1 = 3.4) => `model: poisson\nrates: { h0: 2.1, h1: ${h1} }\n${rest}\n`;
const buildWiener = (rest: string) => `model: wiener\ndrift: { h0: 0.2, h1: 0.9 }\nnoise: 1.3\n${rest}\n`;
const COSTS = 'costs: { time: 0.7, miss: 130, false_alarm: 210 }';
const TARGETS = 'targets: { false_alarm: 0.04, miss: 0.08 }';
const formatTiers = (count: number) =>
  Array.from({ length: count }, (_, tier) => `if(u > ${1 + (7 * tier) / count}, ${0.9 / count}, 0)`).join(' + ');
const formatUnitGrid = (count: number) => Array.from({ length: count + 1 }, (_, index) => index / count).join(', ');

const CONTROL = 'control: { cost: 0.3*u^3, range: 0 < u <= 6 }';
const formatUnevenLooks = (count: number, last: number) =>
  `looks: [${Array.from({ length: count }, (_, look) => (last * ((look + 1) / count) ** 0.8).toFixed(3)).join(', ')}]`;

/** Each kind of design at a typical size, and at ten times that size in the dimension that dominates its cost. */
export const DESIGNS: [name: string, typical: string, large: string][] = [
  [
    'Poisson minimax (10× the width)',
    buildPoisson(COSTS),
    buildPoisson('costs: { time: 0.007, miss: 130, false_alarm: 210 }', 2.2),
  ],
  ['Poisson targets (10× the width)', buildPoisson(TARGETS), buildPoisson(TARGETS, 2.204)],
  [
    'Wiener, tariff (4 and 40 tiers)',
    ...mapSizes((size) =>
      buildWiener(`${COSTS}\ncontrol:\n  cost: 0.02*u^3 + ${formatTiers(4 * size)}\n  range: u > 0`),
    ),
  ],
  [
    'Wiener, custom loss (5 and 41 decisions)',
    ...mapSizes((size) =>
      buildWiener(`${COSTS}\nloss: { h0: d^2, h1: (1-d)^2, decisions: [${formatUnitGrid(4 * size)}] }`),
    ),
  ],
  [
    'Poisson deadline (10× the events)',
    buildPoisson(`${COSTS}\nprior: 0.4\ndeadline: 18`),
    buildPoisson('costs: { time: 0.07, miss: 130, false_alarm: 210 }\nprior: 0.4\ndeadline: 200', 2.47),
  ],
  [
    'Poisson deadline, targets (10× the events)',
    buildPoisson(`${TARGETS}\ndeadline: 22`),
    buildPoisson(`${TARGETS}\ndeadline: 220`, 2.48),
  ],
  ['Wiener deadline (10× as far)', ...mapSizes((size) => buildWiener(`${COSTS}\nprior: 0.4\ndeadline: ${30 * size}`))],
  ['Wiener deadline, targets (10× as far)', ...mapSizes((size) => buildWiener(`${TARGETS}\ndeadline: ${45 * size}`))],
  [
    'Poisson looks, targets (24 and 240)',
    ...mapSizes((size) => buildPoisson(`${TARGETS}\ndeadline: 24\nlook_every: ${1 / size}`)),
  ],
  [
    'Wiener looks, targets (15 and 150)',
    ...mapSizes((size) => buildWiener(`${TARGETS}\ndeadline: 45\nlook_every: ${3 / size}`)),
  ],
  [
    'Poisson looks, no deadline (10× as often)',
    ...mapSizes((size) => buildPoisson(`${COSTS}\nlook_every: ${1 / size}`)),
  ],
  ['Wiener looks, no deadline (10× as often)', ...mapSizes((size) => buildWiener(`${COSTS}\nlook_every: ${2 / size}`))],
  ['Binomial targets (10× the trials)', ...mapSizes((size) => buildBinomial(TARGETS, size))],
  [
    'Binomial deadline, targets (150 and 1,500 trials)',
    ...mapSizes((size) => buildBinomial(`${TARGETS}\ndeadline: ${150 * size}`, size)),
  ],
  [
    'Two rates, targets (200 and 2,000 events)',
    buildTwoRates(`${TARGETS}\ndeadline: 200`, 2),
    buildTwoRates(`${TARGETS}\ndeadline: 2000`, 1.26),
  ],
  [
    'Uneven looks, Poisson (8 and 80)',
    ...mapSizes((size) => buildPoisson(`${TARGETS}\n${formatUnevenLooks(8 * size, 24)}`)),
  ],
  [
    'Uneven looks, Wiener (8 and 80)',
    ...mapSizes((size) => buildWiener(`${TARGETS}\n${formatUnevenLooks(8 * size, 45)}`)),
  ],
  [
    'Fastest at worst, binomial (150 and 1,500 trials)',
    ...mapSizes((size) => buildBinomial(`${TARGETS}\ndeadline: ${150 * size}\nfastest_at: worst`, size)),
  ],
  [
    'Fastest at worst, Wiener (15 and 150 looks)',
    ...mapSizes((size) => buildWiener(`${TARGETS}\ndeadline: 45\nlook_every: ${3 / size}\nfastest_at: worst`)),
  ],
  [
    'Fastest at worst, continuous Wiener (10× as far)',
    ...mapSizes((size) => buildWiener(`${TARGETS}\ndeadline: ${45 * size}\nfastest_at: worst`)),
  ],
  [
    'Early for H1 only, continuous Poisson (10× the events)',
    buildPoisson(`${TARGETS}\ndeadline: 22\nstop_early: h1`),
    buildPoisson(`${TARGETS}\ndeadline: 220\nstop_early: h1`, 2.48),
  ],
  [
    'Control with a deadline (10× as far)',
    ...mapSizes((size) => buildWiener(`${TARGETS}\n${CONTROL}\ndeadline: ${8 * size}`)),
  ],
  [
    'Control with looks (8 and 80)',
    ...mapSizes((size) => buildWiener(`${TARGETS}\n${CONTROL}\ndeadline: 8\nlook_every: ${1 / size}`)),
  ],
  [
    'What if (10 and 100 parameter values, 20 times)',
    ...mapSizes((size) =>
      buildPoisson(
        `${COSTS}\nwhat_if:\n  truth: [${formatUnitGrid(10 * size - 1).replaceAll(',', '*5,')}]\n  times: [${formatUnitGrid(19).replaceAll(',', '*40,')}]`,
      ),
    ),
  ],
];

export function mapSizes<T>(create: (size: number) => T): [T, T] {
  return [create(1), create(10)];
}

export const REPORT_SPECS = DESIGNS.find(([name]) => name.startsWith('Wiener looks, targets'))!.slice(1);

export const SIMULATION_SPECS = {
  Poisson: buildPoisson(COSTS),
  Wiener: buildWiener(COSTS),
  binomial: buildBinomial(TARGETS),
};

export const buildSweepSpec = (points: number) =>
  buildPoisson(
    `params: { cost: 1 }\ncosts: { miss: cost, false_alarm: 210 }\nsweep:\n  cost: { from: 20, to: 900, points: ${points} }`,
  );

function withData(spec: string, header: string, lines: string[], keys: string) {
  return `${spec}data: { file: ${JSON.stringify(writeTempFile(`${header}\n${lines.join('\n')}\n`, 'csv'))}, ${keys} }\n`;
}

/** Returns the increment in `row` of an integer count that follows a line with `slope`. */
const getCountIncrement = (slope: number, row: number) => Math.floor((row + 1) * slope) - Math.floor(row * slope);
const formatTimestamp = (minutes: number) => new Date(Date.UTC(2024, 0, 1) + minutes * 60_000).toISOString();
const EVENT_SPEC = `model: poisson\nrates: { h0: 1, h1: 3 }\ntime_unit: minutes\n${TARGETS}\n`;
const SLOPE = 2 / Math.log(3);

/** Spec, header, row generator and data keys. The rows stay midway between the limits, so that all are monitored. */
const DATA_FORMATS = {
  counts: [EVENT_SPEC, 'id,x', (row) => `${row},${getCountIncrement(SLOPE, row)}`, 'counts: x'],
  timestamps: [
    EVENT_SPEC,
    'id,x',
    (row) => `${row},${formatTimestamp((row + 0.5) / SLOPE)}`,
    'times: x, start: 2024-01-01',
  ],
  'counts with where and clock': [
    EVENT_SPEC,
    'arm,at,x',
    (row) => `canary,${formatTimestamp(row)},${getCountIncrement(SLOPE, row)}`,
    'counts: x, clock: at, where: { arm: canary }',
  ],
  'failures of ten units': [
    EVENT_SPEC,
    'id,x',
    (row) => `${row},${((row + 0.5) / SLOPE / 10).toFixed(4)}`,
    'times: x, start: 0, units: 10',
  ],
  'pass/fail trials': [
    `model: binomial\nproportions: { h0: 0.4, h1: 0.6 }\n${TARGETS}\n`,
    'id,result',
    (row) => `${row},${row % 2 ? 'fail' : 'pass'}`,
    'event: { result: fail }',
  ],
  'two arms': [
    `model: two-rates\nratio: { h0: 0.5, h1: 2 }\n${TARGETS}\n`,
    'x,n,y,m',
    (row) => (row % 2 ? '1,90,2,100' : '2,100,1,90'),
    'counts: x, exposure: n, baseline: { counts: y, exposure: m }',
  ],
} satisfies Record<string, [string, string, (row: number) => string, string]>;

export function buildDataSpec(kind: keyof typeof DATA_FORMATS, rowCount: number) {
  const [spec, header, formatRow, keys] = DATA_FORMATS[kind];
  return withData(
    spec,
    header,
    Array.from({ length: rowCount }, (_, row) => formatRow(row)),
    keys,
  );
}

export const buildUnevenLengths = (rowCount: number) =>
  Array.from({ length: rowCount }, (_, row) => 40 + 4 * ((row * 7) % 11));

/** Returns a spec with `looks` equal looks, and as many rows of uneven length that decide near the deadline. */
export function buildOffScheduleSpec(looks: number) {
  const drift = 3.4 / Math.sqrt(60 * looks);
  return withData(
    `model: wiener\ndrift: { h0: 0, h1: ${drift} }\nnoise: 1\n${TARGETS}\ndeadline: ${60 * looks}\nlook_every: 60\n`,
    'n,x',
    buildUnevenLengths(looks).map((length) => `${length},${0.55 * drift * length}`),
    'values: x, exposure: n, looks: rows, final: true',
  );
}

/** Returns specs with data, at a typical size and at ten times that size. Writes their data files. */
export function buildDataCases(): [name: string, typical: string, large: string][] {
  const kinds = Object.keys(DATA_FORMATS) as (keyof typeof DATA_FORMATS)[];
  return [
    ...kinds.map((kind) => [
      `Data, ${kind} (1e5 and 1e6 rows)`,
      ...mapSizes((size) => buildDataSpec(kind, 1e5 * size)),
    ]),
    ['Looks off schedule, with estimates (20 and 200)', ...mapSizes((size) => buildOffScheduleSpec(20 * size))],
  ];
}

/** Returns the `rows` whose names match the regular expression in the environment variable ONLY. */
export const filterCases = <Row extends [string, ...unknown[]]>(rows: Row[]) =>
  rows.filter(([name]) => new RegExp(process.env.ONLY ?? '', 'i').test(name));
