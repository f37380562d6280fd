import { getModelOptions, isScheduled, type SignalControl, type Solution } from '../../core/index';
import { formatAllDigits, roundToFewestDigits } from '../rounding';

/** Maximum relative increase in the price of information η from rounding the intensity. */
const PRICE_TOLERANCE = 1e-3;
/** Maximum relative rounding error of u with a deadline or looks, where the error probabilities depend on u. */
const SCHEDULED_TOLERANCE = 1e-4;
const INTENSITY_PATHS = ['control.u', 'control.nearOptimal.u', 'control.constant.u'];

export type ControlledSolution = Solution & { control: SignalControl };

/** Returns whether the intensity is a decision variable. Otherwise a signal's `control` allows only u = 1. */
export function hasControl(solution: Solution): solution is ControlledSolution {
  return getModelOptions(solution.problem).control !== null;
}

/** Formats `u` with the fewest digits at which it is still allowed and within both tolerances. */
export function formatIntensity({ problem, control }: ControlledSolution, u: number): string {
  const price = control.informationCost.evaluate(u);
  const isAcceptable = (rounded: number): boolean =>
    rounded === u ||
    (!(isScheduled(problem) && Math.abs(rounded / u - 1) > SCHEDULED_TOLERANCE) &&
      control.isAdmissible(rounded) &&
      control.informationCost.evaluate(rounded) - price <= PRICE_TOLERANCE * Math.abs(price));
  return formatAllDigits(roundToFewestDigits(u, isAcceptable));
}

/** Returns formatters, by path, for the result fields that are intensities. */
export function createIntensityFormatters(solution: Solution): Record<string, (u: number) => string> {
  if (!hasControl(solution)) return {};
  return Object.fromEntries(INTENSITY_PATHS.map((path) => [path, (u) => formatIntensity(solution, u)]));
}
