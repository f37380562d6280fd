import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { solve } from '../../src/library';
import { createTempDirectory } from '../temp-directory';

const PAPER_SPEC = 'model: poisson\nrates: { h0: 1, h1: 5 }\ncosts: { miss: 2, false_alarm: 2 }\n';
const INVALID_SPEC = 'model: poisson\nrates: { h0: 1, h1: 5 }\ncosts: { miss: 0 }\n';
const WITH_DATA = `model: poisson
rates: { h0: 1, h1: 3 }
targets: { false_alarm: 0.01, miss: 0.05 }
look_every: 1
data: { file: log.csv, counts: n }
`;

function runCli(cwd, ...args) {
  return spawnSync(process.execPath, [resolve('dist/cli.js'), ...args], { cwd, encoding: 'utf8' });
}

/** Matches the result of a command that exits with `status` and prints `text` to standard error. */
const matchFailure = (text, status = 1) => ({ status, stderr: expect.stringContaining(text) });

describe('solve', () => {
  test('prints the stopping plan and its results', () => {
    const { status, stdout } = runCli(createTempDirectory({ 'a.seqtest': PAPER_SPEC }), 'solve', 'a.seqtest');
    expect(status).toBe(0);
    expect(stdout).toMatch(/Decide H1 \(rate 5\) as soon as .* 2\.48\d*·t/);
    expect(stdout).toMatch(/Risk +0\.6815/);
  });

  test('prints a JSON line for each file, readable or not, and fails if any does', () => {
    const directory = createTempDirectory({ 'a.seqtest': PAPER_SPEC, 'b.seqtest': INVALID_SPEC });
    const { status, stdout } = runCli(directory, 'solve', 'b.seqtest', 'none.seqtest', '.', 'a.seqtest', '--json');
    const [invalid, missing, notFile, valid] = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(status).toBe(1);
    expect(valid).toEqual({ file: 'a.seqtest', ...solve(PAPER_SPEC) });
    expect(invalid.diagnostics).toMatchObject([{ severity: 'error', code: 'out-of-range', line: 3, column: 16 }]);
    expect(Object.keys(invalid).sort()).toEqual(Object.keys(valid).sort());
    expect([missing, notFile].map(({ diagnostics }) => diagnostics[0].code)).toEqual([
      'unreadable-file',
      'unreadable-file',
    ]);
    expect(missing.diagnostics[0].message).toBe('There is no file none.seqtest.');
    expect(notFile.diagnostics[0].message).toContain('is a folder');
  });

  test('rejects a spec over the size limit instead of truncating it', () => {
    const directory = createTempDirectory({ 'a.seqtest': `\ufeff${PAPER_SPEC}${'#'.repeat(2 ** 21)}\nprior: 0.3` });
    expect(runCli(directory, 'solve', 'a.seqtest')).toMatchObject({ ...matchFailure('error over-limit'), stdout: '' });
  });
});

test('check prints one line per diagnostic, and fails only on errors', () => {
  const directory = createTempDirectory({
    'a.seqtest': 'model: poisson\r\nrates: { h0: 1, h1: 1.5 }\r\n',
    'b.seqtest': INVALID_SPEC,
  });
  const warned = runCli(directory, 'check', 'a.seqtest');
  expect(warned.stdout).toMatch(/^a\.seqtest:2:1: warning testing-never-pays .*testing never pays: .*above 3\b.*\n$/);
  expect(warned.status).toBe(0);
  expect(runCli(directory, 'check', 'a.seqtest', 'b.seqtest')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('error out-of-range'),
  });
});

describe('run', () => {
  test.for([
    ['n\n0\n0\n0\n', 0, /H0/],
    ['n\n9\n', 3, /H1/],
    ['n\n2\n', 4, /ontinue/],
    ['n\nmany\n', 1, /data-number .*many/],
  ])('%j exits with %i', ([csv, status, expected]) => {
    const result = runCli(createTempDirectory({ 'a.seqtest': WITH_DATA, 'log.csv': csv }), 'run', 'a.seqtest');
    expect(result.status).toBe(status);
    expect(result.stdout + result.stderr).toMatch(expected);
  });

  test('--data is relative to the working directory, and overrides the spec', () => {
    const spec = join(createTempDirectory({ 'a.seqtest': WITH_DATA, 'log.csv': 'n\n0\n0\n0\n' }), 'a.seqtest');
    const { status, stdout } = runCli(
      createTempDirectory({ 'log.csv': 'n\n9\n' }),
      'run',
      spec,
      '--data',
      'log.csv',
      '--json',
    );
    expect([status, JSON.parse(stdout).run.verdict]).toEqual([3, 'h1']);
  });

  test('data.file is optional only with --data', () => {
    const directory = createTempDirectory({
      'a.seqtest': WITH_DATA.replace('file: log.csv, ', ''),
      'log.csv': 'n\n9\n',
    });
    expect(runCli(directory, 'run', 'a.seqtest', '--data', 'log.csv').status).toBe(3);
    expect(runCli(directory, 'run', 'a.seqtest')).toMatchObject(matchFailure('needs file'));
  });

  test('a spec with no data is bad input, not a verdict of H0', () => {
    const { status, stderr } = runCli(createTempDirectory({ 'a.seqtest': PAPER_SPEC }), 'run', 'a.seqtest');
    expect(status).toBe(1);
    expect(stderr).toContain('no data section');
  });
});

describe('sweep', () => {
  test.for([
    ['model: poisson\nrates: { h0: 1, h1: x }\ncosts: { miss: 2, false_alarm: y }', '[1, 1.5, 5, 0.2]', '[1, 40]'],
    ['model: wiener\nprior: 0.625\ncontrol: { cost: x*u^2 + y*u, range: u != 0 }', '[0.25, 0.5]', '[0, 1, 1.34]'],
    ['model: poisson\nrates: { h0: 1, h1: x }\ncosts: { miss: 9, false_alarm: 9 }\ndeadline: y', '[3, 4]', '[-1, 2]'],
  ])('points equal single solves: %j', ([body, xs, ys]) => {
    const spec = `${body}\nparams: { x: 3, y: 1 }\nsweep: { x: ${xs}, y: ${ys} }\n`;
    const { status, stdout } = runCli(createTempDirectory({ 'a.seqtest': spec }), 'sweep', 'a.seqtest');
    const { data, errors } = Papa.parse(stdout, { header: true, dynamicTyping: true, skipEmptyLines: true });
    expect([status, errors, data.length]).toEqual([0, [], JSON.parse(xs).length * JSON.parse(ys).length]);
    for (const { x, y, error, ...fields } of data) {
      const single = solve(spec, { params: { x, y } });
      expect(error).toBe(single.diagnostics.find(({ severity }) => severity === 'error')?.message ?? null);
      if (error) expect(fields.regime).toBe('error');
      for (const [path, value] of error ? [] : Object.entries(fields)) {
        expect(value, path).toBe(path.split('.').reduce((group, key) => group?.[key], single) ?? null);
      }
    }
  });
});

test('simulate is reproducible from its seed, and accepts a negative --truth', () => {
  const directory = createTempDirectory({ 'a.seqtest': 'model: wiener\ncosts: { time: 0.02 }' });
  const runSimulation = (...args) =>
    JSON.parse(runCli(directory, 'simulate', 'a.seqtest', '--runs', '500', '--json', ...args).stdout).simulation;
  const first = runSimulation('--seed', '7');
  expect(first.map(({ truth }) => truth)).toEqual([0, 1]);
  expect(runSimulation('--seed', '7')).toEqual(first);
  expect(runSimulation('--seed', '8')).not.toEqual(first);
  expect(runSimulation('--truth', '-4')).toMatchObject([{ truth: -4, h1Probability: 0 }]);
});

test('simulate takes a true MTBF', () => {
  const directory = createTempDirectory({
    'a.seqtest': PAPER_SPEC.replace('rates: { h0: 1, h1: 5 }', 'mtbf: { h0: 1, h1: 0.2 }'),
  });
  const { stdout } = runCli(directory, 'simulate', 'a.seqtest', '--runs', '9', '--mtbf', '1/4', '--json');
  expect(JSON.parse(stdout).simulation).toMatchObject([{ truth: 4 }]);
});

describe('report', () => {
  test("writes HTML or Markdown by the file extension, with Markdown's charts beside it", () => {
    const directory = createTempDirectory({ 'a.seqtest': PAPER_SPEC, 'a.html': '' });
    for (const out of ['a.html', 'a.md']) expect(runCli(directory, 'report', 'a.seqtest', '--out', out).status).toBe(0);
    expect(readFileSync(join(directory, 'a.html'), 'utf8')).toMatch(/^<!doctype html>.*<svg/is);
    expect(readFileSync(join(directory, 'a.md'), 'utf8')).toMatch(/^# .*0\.6815/s);
    const charts = readFileSync(join(directory, 'a.md'), 'utf8').match(/a\.[\w-]+\.svg/g)!;
    expect(readdirSync(directory).sort()).toEqual(['a.html', 'a.md', 'a.seqtest', ...charts].sort());
  });

  test('replaces only a writable earlier report, unless forced', () => {
    const directory = createTempDirectory({ 'a.seqtest': PAPER_SPEC, 'README.md': 'mine', 'b.limits.svg': 'mine' });
    const runReport = (...args) => runCli(directory, 'report', 'a.seqtest', '--out', ...args);
    for (const out of ['README.md', 'b.md'])
      expect(runReport(out)).toMatchObject(matchFailure('not an earlier report'));
    expect(readdirSync(directory)).toHaveLength(3);
    expect(readFileSync(join(directory, 'README.md'), 'utf8')).toBe('mine');
    expect([runReport('README.md', '--force').status, runReport('README.md').status]).toEqual([0, 0]);
    chmodSync(join(directory, 'README.md'), 0o444);
    expect(runReport('README.md')).toMatchObject(matchFailure('is read-only'));
    expect(runReport('README.md', '--force').status).toBe(0);
  });

  test('never replaces the spec or its data, under any name, nor an old report with a failed one', () => {
    const files = { 'a.md': WITH_DATA, 'log.csv': 'n\n2\n', 'b.seqtest': INVALID_SPEC, 'old.html': 'old' };
    const directory = createTempDirectory(files);
    symlinkSync('log.csv', join(directory, 'soft.html'));
    linkSync(join(directory, 'a.md'), join(directory, 'hard.html'));
    for (const out of ['a.md', 'soft.html', 'hard.html', 'missing/a.html']) {
      const message = out.startsWith('missing') ? 'cannot be written' : 'is the spec or its data';
      expect(runCli(directory, 'report', 'a.md', '--out', out, '--force')).toMatchObject(matchFailure(message));
    }
    expect(runCli(directory, 'report', 'b.seqtest', '--out', 'old.html')).toMatchObject(
      matchFailure('error out-of-range'),
    );
    for (const [name, text] of Object.entries(files)) expect(readFileSync(join(directory, name), 'utf8')).toBe(text);
  });
});

test.for([
  [[], 'Usage:'],
  [['solve'], 'missing required argument'],
  [['fly'], 'unknown command'],
  [['solve', 'a', '--jsn'], 'unknown option'],
  [['simulate', 'a', '--runs', '1.5'], 'Expected a whole number'],
  [['report', 'a', '--out', 'a.pdf'], 'ends in .html or .md'],
])('the usage error %j exits with 2', ([args, message]) => {
  expect(runCli('.', ...args)).toMatchObject({ ...matchFailure(message, 2), stdout: '' });
});

describe('--param', () => {
  const files = { 'a.seqtest': `${PAPER_SPEC}params: { belief: 0.5 }\nprior: belief\n` };

  test('accepts the number syntax of a spec', () => {
    const { stdout } = runCli(createTempDirectory(files), 'solve', 'a.seqtest', '--json', '--param', 'belief=40%');
    expect(JSON.parse(stdout).prior).toBeCloseTo(0.4, 12);
  });

  test.for([
    ['beleif=0.4', 1, 'Its params are belief'],
    ['belief', 2, 'NAME=VALUE'],
    ['belief=0,4', 2, 'decimal point'],
  ])('rejects %s', ([param, status, expectedText]) => {
    const result = runCli(createTempDirectory(files), 'solve', 'a.seqtest', '--param', param);
    expect(result).toMatchObject({ ...matchFailure(expectedText, status), stdout: '' });
  });
});

test.for(['run [1]', 'run {a,b}', 'run +(a)', '!run'])('the directory name %s is not a glob pattern', (name) => {
  const directory = createTempDirectory({});
  mkdirSync(join(directory, name, 'nested.seqtest'), { recursive: true });
  writeFileSync(join(directory, name, 'a.seqtest'), PAPER_SPEC);
  const { stdout, status } = runCli(directory, 'solve', `${name}/*.seqtest`, '--json');
  expect([status, JSON.parse(stdout).file]).toEqual([0, join(name, 'a.seqtest')]);
});

test('wildcards are expanded where no shell has done it', () => {
  const directory = createTempDirectory({ 'b (2).seqtest': PAPER_SPEC, 'a.seqtest': PAPER_SPEC, 'c.txt': '' });
  const listSolvedFiles = (pattern) =>
    runCli(directory, 'solve', pattern, '--json').stdout.match(/(?<="file":")[^"]*/g);
  expect(listSolvedFiles('*.seqtest')).toEqual(['a.seqtest', 'b (2).seqtest']);
  expect(listSolvedFiles(join(directory, '? (2).*'))).toHaveLength(1);
  expect(runCli(directory, 'check', '*.none')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('unreadable-file'),
  });
});

test.for([['solve'], ['solve', '--json'], ['simulate', '--runs', '9'], ['check']])(
  'no escape code of a spec reaches the terminal: %s',
  ([command, ...options]) => {
    const text = '"\\e[2J\\x9b2J"';
    const spec = `${PAPER_SPEC}title: ${text}\ntime_unit: ${text}\nlabels: { h0: ${text}, h1: b }\nwhat_if: { truth: 2 }`;
    const { status, stdout, stderr } = runCli(
      createTempDirectory({ 'a.seqtest': spec }),
      command,
      'a.seqtest',
      ...options,
    );
    expect(status).toBe(0);
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
  },
);

test.for([
  [['check', 'a.seqtest', 'bad.seqtest', 'a.seqtest'], 1],
  [['solve', 'a.seqtest', 'a.seqtest', 'bad.seqtest'], 1],
  [['run', 'data.seqtest'], 3],
  [['sweep', 'long.seqtest'], 0],
  [['fly'], 2],
])('closed pipes do not change the exit code of %j', async ([args, status]) => {
  const longSweep = 'model: wiener\nparams: { k: 1 }\nnoise: k\nsweep: { k: { from: 1, to: 2, points: 1e7 } }';
  const files = {
    'a.seqtest': PAPER_SPEC,
    'bad.seqtest': INVALID_SPEC,
    'data.seqtest': WITH_DATA,
    'long.seqtest': longSweep,
  };
  const cwd = createTempDirectory({ ...files, 'log.csv': 'n\n9\n' });
  const child = spawn(process.execPath, [resolve('dist/cli.js'), ...args], { cwd });
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([status, null]);
});
