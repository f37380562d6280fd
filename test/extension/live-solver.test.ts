import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { LiveSolver, type SolveRunner } from '../../src/extension/live-solver';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Each job takes `durationsMs[text]` and, as in `JobRunner`, is canceled by the next job. */
function createFakeRunner(durationsMs: Record<string, number>): SolveRunner {
  let cancel = () => {};
  const run = ({ text }) => {
    cancel();
    return new Promise((resolve, reject) => {
      cancel = () => resolve(null);
      const finish = () =>
        text === 'crash'
          ? reject(new Error('out of memory'))
          : resolve({ diagnostics: [], summary: { title: text, sections: [text] } });
      setTimeout(finish, durationsMs[text] ?? 1);
    });
  };
  return { run, dispose: () => cancel() } as SolveRunner;
}

function createSolver(full: Record<string, number>, brief: Record<string, number> = {}) {
  const log: string[] = [];
  const postMessage = (message) => {
    if (message.type === 'summary') log.push(`${message.depth} ${message.summary.title}`);
    if (message.type === 'sections') log.push(`sections ${message.sections}`);
    if (message.type === 'diagnostics') log.push(message.diagnostics[0].message);
  };
  const solver = new LiveSolver(
    { postMessage, resolveData: vi.fn(), onSolved: () => log.push('solved') },
    { brief: createFakeRunner(brief), full: createFakeRunner(full) },
  );
  const applyChange = async (text, cause, waitMs) => {
    solver.solve({ text, overrides: {} }, cause);
    await vi.advanceTimersByTimeAsync(waitMs);
  };
  return { log, applyChange, solver };
}

it('solves the first edit at once, and of a burst only the last', async () => {
  const { log, applyChange } = createSolver({});
  await applyChange('a', 'edit', 5);
  expect(log).toEqual(['full a', 'solved']);
  for (const text of 'bcd') await applyChange(text, 'edit', 5);
  await vi.runAllTimersAsync();
  expect(log).toEqual(['full a', 'solved', 'full d', 'solved']);
});

it('cancels a slow solve for a newer edit', async () => {
  const { log, applyChange } = createSolver({ slow: 60_000 });
  await applyChange('slow', 'edit', 10);
  await applyChange('quick', 'edit', 200);
  await vi.runAllTimersAsync();
  expect(log).toEqual(['full quick', 'solved']);
});

it('posts only the sections of a full result that a drag has superseded', async () => {
  const { log, applyChange } = createSolver({ a: 40 });
  await applyChange('a', 'drag', 20);
  await applyChange('b', 'drag', 500);
  expect(log).toEqual(['brief a', 'brief b', 'sections a', 'full b', 'solved']);
});

it('drops a brief result that comes after a full or a newer one', async () => {
  const { log, applyChange } = createSolver({}, { a: 300 });
  await applyChange('a', 'drag', 100);
  await applyChange('b', 'edit', 1000);
  expect(log).toEqual(['full a', 'solved', 'full b', 'solved']);
});

it('produces results while rows arrive faster than they are read', async () => {
  const { log, applyChange } = createSolver({ log: 1000 });
  for (let row = 0; row < 10; row++) await applyChange('log', 'data', 250);
  expect(log).toEqual(['full log', 'full log']);
});

it('reports a solver failure, and continues', async () => {
  const { log, applyChange } = createSolver({});
  await applyChange('crash', 'edit', 200);
  await applyChange('a', 'edit', 200);
  expect(log).toEqual(['The solver failed: out of memory', 'solved', 'full a', 'solved']);
});

it('posts nothing after disposal', async () => {
  const { log, applyChange, solver } = createSolver({ a: 50 });
  await applyChange('a', 'edit', 10);
  await applyChange('b', 'edit', 0);
  solver.dispose();
  await vi.runAllTimersAsync();
  expect(log).toEqual([]);
});
