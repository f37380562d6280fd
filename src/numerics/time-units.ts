const UNITS: readonly [pattern: RegExp, seconds: number][] = [
  [/^(ns|nanoseconds?)$/, 1e-9],
  [/^([uµμ]s|microseconds?)$/, 1e-6],
  [/^(ms|milliseconds?)$/, 1e-3],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
  [/^(w|wks?|weeks?)$/, 604_800],
  [/^(y|yrs?|years?)$/, 31_557_600],
];

/** Matches `unit` case-insensitively, and returns null if it is not a unit of time. A year is 365.25 days. */
export function getSecondsPerUnit(unit: string | null): number | null {
  return UNITS.find(([pattern]) => pattern.test(unit?.toLowerCase() ?? ''))?.[1] ?? null;
}
