/** Thrown for a problem that is well formed but cannot be solved. It becomes an error diagnostic on `key`. */
export class UnsolvableProblemError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** The dotted spec key at fault, such as `control.cost`. */
    readonly key: string,
    /** A value of that key with which the problem can be solved. */
    readonly suggestedValue?: number,
  ) {
    super(message);
  }
}

export function createPrecisionError(key: 'costs' | 'targets' = 'costs'): UnsolvableProblemError {
  const message = `With these hypotheses, these ${key} need numbers beyond double precision. Use less extreme ${key}.`;
  return new UnsolvableProblemError('beyond-precision', message, key);
}
