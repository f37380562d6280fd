import { getHypotheses, getModelOptions, isScheduled, type Solution, type StoppingPlan } from '../../core/index';
import { formatNumber, formatPercent } from '../../numerics/format';
import { formatRegion } from '../rounding';
import { type ControlledSolution, formatIntensity, hasControl } from './intensity';

/** Digits of the two coefficients of the LLR formula. Their error is far below the rounding of the limits. */
const FORMULA_DIGITS = 6;

/** Returns instructions for setting the intensity and, if it varies, for updating the LLR that determines it. */
export function describeIntensity(solution: Solution, { schedule, model, controlPolicy }: StoppingPlan): string[] {
  if (!hasControl(solution)) return [];
  if (!controlPolicy) return [`Keep the intensity at u = ${formatIntensity(solution, model.intensity)}.`];
  const { h0, h1 } = getHypotheses(solution.problem);
  const [weight, meanDrift] = [(h1 - h0) / (getModelOptions(solution.problem).noise ?? 1) ** 2, (h0 + h1) / 2];
  const formatFactor = (factor: number): string =>
    `${formatNumber(factor, FORMULA_DIGITS)}·`.replace(/^([-−]?)1·/, '$1');
  const increment =
    meanDrift === 0 ? 'dX' : `(dX ${meanDrift > 0 ? '−' : '+'} ${formatFactor(Math.abs(meanDrift))}u·dt)`;
  const timing =
    schedule.kind === 'continuous' ? 'as time passes and the evidence moves' : 'at each look, by the evidence';
  return [
    `Start at the intensity u = ${formatIntensity(solution, controlPolicy.signalModel.intensity)}, and change it ${timing}, as the plan says.`,
    `The evidence starts at 0. When the signal moves by dX in a time dt at the intensity u, add ${formatFactor(weight)}u·${increment} to it.`,
  ];
}

export function describeNextIntensity(solution: Solution, u: number | null): string | null {
  return u !== null && hasControl(solution) ? `Use the intensity u = ${formatIntensity(solution, u)} next.` : null;
}

/** Compares a plan that varies the intensity with the optimal constant-intensity plan. Null for any other plan. */
export function describeConstantIntensity(solution: ControlledSolution): string | null {
  const { problem, design, control } = solution;
  if (!design?.plan?.controlPolicy || !control.scheduled) return null;
  const { constant, meanCost } = control.scheduled;
  if (!constant) return 'This plan varies the intensity. At a constant one, observing would not pay.';
  const [phrase, controlledCost, constantCost] = problem.targets
    ? ['meets the same targets at a mean cost of observing of', meanCost, constant.meanCost]
    : ['has a risk of', design.risk, constant.risk];
  return `This plan varies the intensity. The best constant one, u = ${formatIntensity(solution, constant.u)}, ${phrase} ${formatNumber(constantCost)}: ${formatPercent(constantCost / controlledCost - 1, 2)} more than this plan's ${formatNumber(controlledCost)}.`;
}

/** Returns the headline of a solution with no design: information is free, or observing has a negative cost. */
export function formatNoDesignHeadline({ regime, control }: Solution): string {
  if (regime !== 'free') return 'Observing earns money: no least risk';
  return `Information is free: risk ${formatNumber(control?.perfectInformationRisk ?? 0)}`;
}

/** Returns the sentences that replace the rule of a solution with no design. */
export function describeNoDesign(solution: Solution): string[] {
  const { regime, control } = solution;
  if (regime !== 'free') return ['There is no test to run: observing earns money, so it would never stop.'];
  const claim = `Information is free, so the risk is as close to ${formatNumber(control?.perfectInformationRisk ?? 0)} as you care to wait for.`;
  if (!hasControl(solution) || !control?.nearOptimal?.region) return [claim];
  const { u, excessRisk, region } = control.nearOptimal;
  const instruction = `To come within ${formatNumber(excessRisk)} of that, use the intensity u = ${formatIntensity(solution, u)} and watch while P(H1) is ${formatRegion(region)}.`;
  return [claim, instruction];
}

/** Returns a short label if there is no design or no optimal intensity; otherwise null. */
export function getControlState({ regime, design, control }: Solution): string | null {
  if (!design) return regime === 'free' ? 'free information' : 'unbounded cost';
  return control?.attained === false ? 'no optimal control' : null;
}

/** Returns the sentence that replaces the optimality claim if no intensity is optimal; otherwise null. */
export function describeUnattainedOptimum({ problem, control }: Solution): string | null {
  if (control?.attained !== false || isScheduled(problem)) return null;
  return 'No intensity is the best one, so the suggested intensity costs a little more than the least risk.';
}

/** Returns the restriction on the intensity in the class of tests among which the design is optimal, if any. */
export function describeIntensityRestriction({ problem, design, control }: Solution): string | null {
  if (control?.scheduled?.isConstantFallback) return 'with a constant intensity';
  const hasFixedStart = design?.plan?.controlPolicy && !design.isBayes && problem.stopEarly === 'both';
  return hasFixedStart ? 'that starts at one set intensity' : null;
}
