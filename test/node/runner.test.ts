import { resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JobRunner } from '../../src/node/runner';

const SPEC = 'model: poisson\nrates: { h0: 1, h1: 3 }\ntargets: { false_alarm: 0.01, miss: 0.05 }\n';
const WITH_DATA = `${SPEC}data: { file: log.csv, counts: n }\n`;
const LONG_JOB = { kind: 'simulate', text: SPEC, runs: 1e8, seed: 1 };
const host = { resolveData: () => ({ kind: 'bytes', base64: btoa('n\n9\n') }) };

function createRunner() {
  const runner = new JobRunner(resolve('dist/worker.js'));
  onTestFinished(() => runner.dispose());
  return runner;
}

test('a newer job cancels one that would run for minutes, and gets its own data', async () => {
  const runner = createRunner();
  const onProgress = vi.fn();
  const longRunning = runner.run(LONG_JOB, { ...host, onProgress });
  await vi.waitFor(() => expect(onProgress).toHaveBeenCalled(), 60_000);
  const superseded = runner.run({ kind: 'analyze', depth: 'full', text: SPEC }, host);
  const newest = runner.run({ kind: 'analyze', depth: 'brief', text: WITH_DATA }, host);
  expect([await longRunning, await superseded]).toEqual([null, null]);
  expect((await newest)!.summary!.verdict).toContain('H1');
});

test('a quick job needs no worker', async () => {
  const analysis = await new JobRunner('no-such-worker.js').run({ kind: 'analyze', depth: 'brief', text: SPEC }, host);
  expect(analysis!.summary!.headline).toContain('False alarms 1%');
});

test('a failure rejects its job, and the runner stays usable', async () => {
  const runner = createRunner();
  const job = { kind: 'analyze', depth: 'brief', text: WITH_DATA };
  await expect(runner.run(job, { resolveData: () => Promise.reject(new Error('gone')) })).rejects.toThrow('gone');
  const refused = await runner.run(job, { resolveData: () => ({ kind: 'refused', reason: 'Not here.' }) });
  expect(refused!.diagnostics).toMatchObject([
    { severity: 'error', code: 'data-file', message: expect.stringContaining('Not here.') },
  ]);
});
