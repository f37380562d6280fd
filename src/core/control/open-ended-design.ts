import { logit } from '../../numerics/special';
import { buildWienerDesign } from '../continuous/wiener/design';
import { createTerminalLoss } from '../continuous/wiener/loss/loss-factory';
import { createStrategySolver } from '../continuous/wiener/loss/strategy';
import { averageOverPrior } from '../continuous/wiener/loss/terminal-loss';
import { WienerModel } from '../model/wiener';
import type { Design } from '../optimize/design';
import type { WienerProblem } from '../optimize/problem';
import { findNearFreeControl, findNearOptimalControl, getPerfectInformationLosses } from './infimum/near-optimal';
import type { ControlInfimum } from './infimum/optimum';
import type { SignalControl } from './signal-control';

type OpenEndedSolution = { design: Design | null } & Pick<SignalControl, 'nearOptimal' | 'perfectInformationRisk'>;

/** Returns the optimal test in continuous time with no deadline. There is none unless M > 0. */
export function designOpenEnded(problem: WienerProblem, optimization: ControlInfimum): OpenEndedSolution {
  const solveStrategy = createStrategySolver(problem);
  const { M, attained, minimizer, negativeCostAt } = optimization.optimum;
  if (negativeCostAt !== null) return { design: null, nearOptimal: null, perfectInformationRisk: null };
  if (M === 0) {
    const nearOptimal = findNearFreeControl(problem, optimization, solveStrategy);
    return { design: null, nearOptimal, perfectInformationRisk: computePerfectInformationRisk(problem) };
  }
  const strategy = solveStrategy(M);
  const nearOptimal = attained ? null : findNearOptimalControl(optimization, strategy);
  const model = new WienerModel(problem.drift, problem.noise, nearOptimal?.u ?? minimizer);
  return { design: buildWienerDesign(strategy, model, M), nearOptimal, perfectInformationRisk: null };
}

/** Returns the maximum over the prior range. The risk is linear in the prior, so the maximum is at an endpoint. */
function computePerfectInformationRisk({ loss, costs, prior }: WienerProblem): number {
  if (typeof loss === 'string') return 0;
  const minLosses = getPerfectInformationLosses(createTerminalLoss(loss, costs));
  const risk = Math.max(...[prior.lower, prior.upper].map((end) => averageOverPrior(minLosses, logit(end))));
  // A loss that reaches 0 only in the limit leaves a residue of the order of rounding error.
  return risk > 1e-12 * Math.min(costs.miss, costs.falseAlarm) ? risk : 0;
}
