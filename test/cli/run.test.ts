import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { createTempDirectory } from '../temp-directory';

const SPEC = 'model: poisson\ntime_unit: minutes\nrates: { h0: 20, h1: 40 }\ntargets: { false_alarm: 2%, miss: 5% }\n';
const COUNTS = `${SPEC}look_every: 1\ndata: { file: log.csv, counts: n }\n`;
const TIMES = `${SPEC}data: { file: log.csv, times: t, start: 0, end: 5 }\n`;
/** Long enough for the command to start and process its input so far. */
const PAUSE_MS = 1500;

function startRun(spec: string, logText: string, ...options: string[]) {
  const directory = createTempDirectory({ 'a.seqtest': spec, 'log.csv': logText });
  const child = spawn(process.execPath, [resolve('dist/cli.js'), 'run', 'a.seqtest', ...options], { cwd: directory });
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  child.stdin.on('error', () => {});
  const exited = once(child, 'close').then(([status]) => ({ status, stderr }));
  return { child, logPath: join(directory, 'log.csv'), exited };
}

describe('a last row with no line end', { timeout: 20_000 }, () => {
  test('gives no verdict while it is being written', async () => {
    const { logPath, exited } = startRun(COUNTS, 'minute,n\n1,4');
    await setTimeout(PAUSE_MS);
    appendFileSync(logPath, '7\n');
    expect((await exited).status).toBe(3);
  });

  test('gives a verdict in a complete file, old or new', async () => {
    const [old, fresh] = [startRun(COUNTS, 'minute,n\n1,4'), startRun(COUNTS, 'minute,n\n1,4')];
    utimesSync(old.logPath, 0, 0);
    expect([(await old.exited).status, (await fresh.exited).status]).toEqual([0, 0]);
  });

  test('gives no verdict if the file ends at a write buffer boundary', async () => {
    expect((await startRun(COUNTS, `${'minute,n'.padEnd(4092)}\n1,4`).exited).status).toBe(4);
  });
});

describe('standard input', { timeout: 20_000 }, () => {
  /** Writes the chunks with a pause between them, and leaves the pipe open unless the last is null. */
  async function runWithPipedInput(spec: string, ...chunks: (string | null)[]) {
    const { child, exited } = startRun(spec, '', '--data', '-');
    for (const [index, chunk] of chunks.entries()) {
      if (index > 0 && chunk !== null) await setTimeout(PAUSE_MS);
      if (chunk === null) child.stdin.end();
      else child.stdin.write(chunk);
    }
    return exited;
  }

  test.each([
    ['exits at the verdict, and not on half a row', COUNTS, ['minute,n\n1,4', '7\n'], 3],
    ['takes a last row once the pipe closes', COUNTS, ['minute,n\n1,4', null], 0],
    ['continues if it closes too soon', COUNTS, ['minute,n\n', null], 4],
    ['waits for all of a file that is newest first', COUNTS, ['at,n\n10:03,2\n10:02,2\n', '10:01,70\n', null], 3],
    [
      'does not count event-free time while events may still arrive',
      TIMES,
      ['t\n', '0.01\n0.02\n0.03\n0.04\n0.05\n0.06\n0.07\n0.08\n0.09\n'],
      3,
    ],
    ['counts event-free time once the pipe closes', TIMES, ['t\n', null], 0],
  ])('%s', async (_, spec, chunks, status) => expect((await runWithPipedInput(spec, ...chunks)).status).toBe(status));

  test.each([
    ['is an error if it closes with no data', [null], 'data-empty'],
    ['stops at a bad row', ['minute,n\n1,many\n'], 'data-number'],
  ])('%s', async (_, chunks, code) => {
    expect(await runWithPipedInput(COUNTS, ...chunks)).toEqual({ status: 1, stderr: expect.stringContaining(code) });
  });
});

test('a plan that observes nothing never exits with 0', async () => {
  const spec =
    'model: poisson\nrates: { h0: 2, h1: 4 }\ncosts: { miss: 1 }\nprior: 10%\ndata: { file: log.csv, counts: n }\n';
  expect(await startRun(spec, 'n\n47\n').exited).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no-test-to-run'),
  });
});
