import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for a heavily loaded machine. A passing test never reaches it. */
export const TIMEOUT_MS = 45_000;

/** Polls `condition` until it neither throws nor returns false or undefined, and returns its result. */
export async function waitUntil(condition) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      const result = await condition();
      if (result === false || result === undefined)
        throw new Error(`Condition not met within ${TIMEOUT_MS} ms: ${condition}`);
      return result;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}
