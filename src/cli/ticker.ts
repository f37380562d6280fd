// The thread that draws the progress line.
import { workerData } from 'node:worker_threads';
import { handleTick, TICK_MS } from './progress';

setInterval(() => handleTick(workerData as Int32Array), TICK_MS);
