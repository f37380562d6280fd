import { solveProblem, type Solution } from '../../core/index';
import type { Spec } from '../../spec/spec';
import { toUnsolvableError } from '../diagnostics/unsolvable';

/** Returns a function from the values of the swept params to the solution, or to an error message. */
export function createPointSolver(spec: Spec): (values: readonly number[]) => Solution | string {
  const buildProblem = spec.createProblemBuilder(spec.sweep.map(({ name }) => name));
  return (values) => {
    const problem = buildProblem(values);
    if (typeof problem === 'string') return problem;
    try {
      return solveProblem(problem);
    } catch (error) {
      return toUnsolvableError(error).message;
    }
  };
}
