import { createModel, getDesignDistribution, type StoppingTimeDistribution } from '../core/index';
import type { SolvedSpec } from '../present/solved-spec';
import { createTerminology } from '../present/terminology';
import type { Spec } from '../spec/spec';

/** Returns the stopping-time distribution at parameter value `theta`, or an error message. */
export function getStoppingTimeDistribution(solved: SolvedSpec, theta: number): StoppingTimeDistribution | string {
  const { design, regime } = solved.solution;
  if (!design) return `There is no stopping time in the regime "${regime}".`;
  return validateTheta(solved.spec, theta) ?? getDesignDistribution(design, theta);
}

/** Returns an error message if `theta` is outside the model's parameter space, otherwise null. */
export function validateTheta(spec: Spec, theta: number): string | null {
  const { parameter } = createTerminology(spec);
  const { lower, upper } = createModel(spec.problem).thetaRange;
  if (spec.usesMtbf && theta === Infinity) return 'A true MTBF must be above 0.';
  if (!Number.isFinite(theta)) return 'The truth must be a finite number.';
  if (theta < lower) return `A true ${parameter} cannot be negative.`;
  return theta > upper ? `A true ${parameter} cannot be above ${upper}.` : null;
}
