import { expect, it, onTestFinished, vi } from 'vitest';
import { PanelSession } from '../../src/extension/session';
import { readSpecMetadata, applyOverrides } from '../../src/service/spec-metadata';

const buildSpec = (params: string) =>
  `model: poisson\n${params}\nrates: { h0: low, h1: high } # an hour\ncosts: { miss: 9, false_alarm: 9 }\n`;

it.each([
  ['params: { low: 1, high: 5 }', 'params: { low: 1e-7, high: 12.5 }'],
  ['params:\n  high: 5*low   # worn\n  # new\n  low: 1', 'params:\n  high: 12.5   # worn\n  # new\n  low: 1e-7'],
])('writes values into %j and keeps the rest', (original, expected) => {
  const text = applyOverrides(buildSpec(original), { low: 1e-7, high: 12.5 });
  expect(text).toBe(buildSpec(expected));
  expect(Object.fromEntries(readSpecMetadata(text)!.params)).toEqual({ low: 1e-7, high: 12.5 });
});

/** The kinds of the started jobs. Analyses run synchronously, and other jobs never finish. */
const jobs = vi.hoisted(() => [] as string[]);
vi.mock('../../src/node/runner', async () => {
  const { prepareJob } = await import('../../src/service/run-job');
  class JobRunner {
    async run(job) {
      jobs.push(job.kind);
      return job.kind === 'analyze' ? prepareJob(job).run(() => 'No file.', vi.fn()) : new Promise(() => {});
    }
    cancel() {}
    dispose() {}
  }
  return { JobRunner };
});

function startSession(text: string) {
  jobs.length = 0;
  const postMessage = vi.fn();
  const edits = [];
  const session = new PanelSession(
    {},
    { postMessage, resolveData: vi.fn(), editSpec: async (computeEdits) => void edits.push(computeEdits(text)) },
  );
  onTestFinished(() => session.dispose());
  session.setText(text);
  return { session, postMessage, edits };
}

it('drops an override when its param is edited, even through an invalid intermediate text', () => {
  const { session, postMessage } = startSession(buildSpec('params: { low: 1, high: 5 }'));
  session.setOverrides({ low: 2, high: 9 });
  session.setText(buildSpec('params: { low: 1, high: 5 } # a comment'));
  session.setText(buildSpec('params: { low: 1, high: }'));
  expect(session.overrides).toEqual({ low: 2, high: 9 });
  session.setText(buildSpec('params: { low: 1, high: 6 }'));
  expect(session.overrides).toEqual({ low: 2 });
  expect(postMessage).toHaveBeenCalledWith({ type: 'overrides', overrides: { low: 2 } });
});

it('applies values once they are known to solve, and once for a double click', async () => {
  const { session, edits } = startSession(buildSpec('params: { low: 1, high: 5 }'));
  session.setOverrides({ high: -9 });
  await session.applyOverrides();
  expect(edits).toEqual([]);
  session.setOverrides({ high: 9 });
  await Promise.all([session.applyOverrides(), session.applyOverrides()]);
  await session.applyOverrides();
  expect(edits).toMatchObject([[{ text: '9' }]]);
});

it('defers the solve and the sweep until a hidden page is shown', async () => {
  const buildSweepSpec = (high: number) => buildSpec(`params: { low: 1, high: ${high} }\nsweep: { low: [1, 2] }`);
  const { session, postMessage } = startSession(buildSweepSpec(5));
  await vi.waitFor(() => expect(jobs).toEqual(['analyze', 'sweep']));
  session.setVisible(false);
  expect(postMessage).toHaveBeenLastCalledWith({ type: 'sweep', state: { status: 'idle' } });
  session.setVisible(true);
  expect(jobs).toEqual(['analyze', 'sweep', 'sweep']);

  jobs.length = 0;
  session.setVisible(false);
  for (const high of [6, 7]) session.setText(buildSweepSpec(high));
  expect(jobs).toEqual([]);
  session.setVisible(true);
  await vi.waitFor(() => expect(jobs).toEqual(['analyze', 'sweep']));
});

it.each([
  ['now', 3],
  ['2026-02-01', 1],
])('with data that end %s, reads them %i times in two minutes', async (end, readCount) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  startSession(
    buildSpec(
      `params: { low: 1, high: 5 }\ntime_unit: days\ndata: { file: log.csv, times: at, start: 2026-01-01, end: ${end} }`,
    ),
  );
  await vi.advanceTimersByTimeAsync(125_000);
  expect(jobs).toHaveLength(readCount);
});
