import { UnsolvableProblemError, solveProblem, type Problem, type Solution } from '../../core/index';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import type { Diagnostic, Fix } from '../../spec/diagnostic';
import type { Spec, SpecDocument } from '../../spec/spec';

export interface DiagnosticContext {
  document: SpecDocument;
  spec: Spec;
  solution: Solution;
}

/** Returns a diagnostic if the solution has one particular condition, otherwise null. */
export type SolutionCheck = (context: DiagnosticContext) => Diagnostic | null;

const SIGNIFICANT_DIGITS = 3;
const MAX_DECADES = 40;

/** Returns a fix that sets `key` to `value`, or none if params couple its value to other keys. */
export function buildSetValueFixes(
  document: SpecDocument,
  key: string,
  value: number | string,
  title = `Set ${key} to ${value}`,
): Fix[] {
  const edit = document.setNumber(key, value);
  return edit ? [{ title, edits: [edit] }] : [];
}

/** Returns the solution of `problem`, or null if it is unsolvable. */
export function trySolve(problem: Problem): Solution | null {
  try {
    return solveProblem(problem);
  } catch (error) {
    if (error instanceof UnsolvableProblemError) return null;
    throw error;
  }
}

/**
 * Returns the value nearest to `start` (> 0) that satisfies a monotone `predicate`, to `digits` significant digits, or
 * null. Brackets it by powers of ten, upward (`direction` 1) or downward (−1), then bisects on a log scale.
 */
export function findNearestPassingValue(
  start: number,
  direction: 1 | -1,
  predicate: (value: number) => boolean,
  digits = SIGNIFICANT_DIGITS,
): number | null {
  const roundValue = (value: number): number => roundToSignificantDigits(value, digits);
  let failing = start;
  let passing = roundValue(start * 10 ** direction);
  for (let decades = 2; !predicate(passing); decades *= 2) {
    if (decades > MAX_DECADES) return null;
    failing = passing;
    passing = roundValue(start * 10 ** (direction * decades));
  }
  for (;;) {
    const midpoint = roundValue(Math.sqrt(failing) * Math.sqrt(passing));
    if (!(direction * (midpoint - failing) > 0 && direction * (passing - midpoint) > 0)) return passing;
    if (predicate(midpoint)) passing = midpoint;
    else failing = midpoint;
  }
}

/** Returns the nearest `costs.time` in `direction` whose solution satisfies `predicate`, or null. */
export function findNearestTimeCost(
  problem: Problem,
  direction: 1 | -1,
  predicate: (solution: Solution) => boolean,
): number | null {
  return findNearestPassingValue(problem.costs.time, direction, (time) => {
    const solution = trySolve({ ...problem, costs: { ...problem.costs, time } });
    return solution !== null && predicate(solution);
  });
}
