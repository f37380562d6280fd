// Solving blocks the main thread, so a worker thread draws the progress line. They communicate through shared memory.
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import type { ProgressCallback } from '../service/job';

export const TICK_MS = 250;
const DELAY_TICKS = 1000 / TICK_MS;
const LINE_WIDTH = 24;

const SLOT = { state: 0, ticks: 1, percent: 2 } as const;
const STATE = { idle: 0, working: 1, drawing: 2 } as const;

let sharedSlots: Int32Array | undefined;

/** Runs `work`, and shows its elapsed time and progress after one second if standard error is a terminal. */
export function runWithProgress<T>(work: (progress: ProgressCallback) => T): T {
  if (!process.stderr.isTTY) return work(() => {});
  const slots = (sharedSlots ??= startTicker());
  slots.set([STATE.idle, 0, -1]);
  Atomics.store(slots, SLOT.state, STATE.working);
  try {
    return work((fraction) => void (slots[SLOT.percent] = Math.floor(100 * fraction)));
  } finally {
    while (Atomics.compareExchange(slots, SLOT.state, STATE.working, STATE.idle) === STATE.drawing);
    if (slots[SLOT.ticks] >= DELAY_TICKS) drawLine('');
  }
}

/** Redraws the progress line. Runs on the ticker thread. */
export function handleTick(slots: Int32Array): void {
  if (Atomics.compareExchange(slots, SLOT.state, STATE.working, STATE.drawing) !== STATE.working) return;
  try {
    const [ticks, percent] = [++slots[SLOT.ticks], slots[SLOT.percent]];
    const seconds = Math.floor((ticks * TICK_MS) / 1000);
    if (ticks >= DELAY_TICKS) drawLine(`Working... ${seconds} s${percent < 0 ? '' : `, ${percent}%`}`);
  } finally {
    Atomics.store(slots, SLOT.state, STATE.working);
  }
}

function startTicker(): Int32Array {
  const slots = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  // If the terminal is closed, the work continues without a progress line.
  new Worker(join(__dirname, 'ticker.js'), { workerData: slots }).on('error', () => {}).unref();
  return slots;
}

function drawLine(line: string): void {
  writeSync(2, `\r${line.padEnd(LINE_WIDTH)}\r`);
}
