import { evaluateInterval, SATURATED_LOG_ODDS } from '../../continuous/wiener/loss/prior-position';
import {
  type BayesStrategy,
  computeRisks,
  createStrategySolver,
  toContinuationRegion,
} from '../../continuous/wiener/loss/strategy';
import { averageOverPrior, type TerminalLoss } from '../../continuous/wiener/loss/terminal-loss';
import type { PerHypothesis } from '../../model/model';
import type { WienerProblem } from '../../optimize/problem';
import type { NearOptimalControl } from '../signal-control';
import { getUnitInformationRate } from './information-cost';
import type { ControlInfimum } from './optimum';

/** Tolerance of a near-optimal control, as a fraction of M or, if M = 0, of the value of perfect information. */
const RELATIVE_EXCESS = 0.01;

/** Returns E[k²τ] under the prior. Using η in place of M adds (η − M) times this to the risk. */
function computeMeanInformation({ prior: { logOdds, start } }: BayesStrategy): number {
  if (!start) return 0;
  const { h0, h1 } = evaluateInterval(start);
  return averageOverPrior({ h0: h0.meanInformation, h1: h1.meanInformation }, logOdds);
}

/** For M > 0. The running cost is only part of the risk, so η ≤ 1.01·M keeps the risk within 1% for any prior. */
export function findNearOptimalControl(optimization: ControlInfimum, strategy: BayesStrategy): NearOptimalControl {
  const { M } = optimization.optimum;
  const u = optimization.findIntensity((1 + RELATIVE_EXCESS) * M);
  const excessRisk = Math.max(optimization.computeEta(u) - M, 0) * computeMeanInformation(strategy);
  return { u, excessRisk, region: null };
}

/**
 * For M = 0: returns the thresholds for a small `maxEta`, and a u with η ≤ `maxEta`. The excess is over the risk with
 * perfect information. With targets the thresholds are fixed, and `maxEta` is 1% of η at u = 1 with φ = 0.
 */
export function findNearFreeControl(
  problem: WienerProblem,
  optimization: ControlInfimum,
  getStrategy: (M: number) => BayesStrategy,
): NearOptimalControl {
  const { costs, targets } = problem;
  const unitEta = (RELATIVE_EXCESS * costs.time) / getUnitInformationRate(problem);
  let maxEta = targets ? unitEta : Math.min(costs.miss, costs.falseAlarm);
  let strategy = getStrategy(maxEta);
  while (!targets && maxEta > 1e-100 && computeExcessRisk(strategy, maxEta) > RELATIVE_EXCESS * computeEvpi(strategy)) {
    maxEta /= 4;
    strategy = getStrategy(maxEta);
  }
  const u = optimization.findIntensity(maxEta);
  const eta = optimization.computeEta(u);
  const { start } = strategy.prior;
  const excessRisk = targets ? eta * computeMeanInformation(strategy) : computeExcessRisk(strategy, eta);
  return { u, excessRisk, region: start && toContinuationRegion(start.interval) };
}

/** For an unattained M ≥ 0: returns the decreasing excess risks along the minimizing sequence, up to `maxPoints`. */
export function tabulateExcessRisk(
  problem: WienerProblem,
  optimization: ControlInfimum,
  maxPoints: number,
): { u: number; excessRisk: number }[] {
  const getStrategy = createStrategySolver(problem);
  const { M } = optimization.optimum;
  const information = M > 0 || problem.targets ? computeMeanInformation(getStrategy(M || 1)) : null;
  const points: { u: number; excessRisk: number }[] = [];
  for (const u of optimization.generateSequence()) {
    const eta = optimization.computeEta(u);
    if (points.length === maxPoints || eta - M <= Math.max(1e-9 * M, 1e-60)) break;
    if (!(eta < 1e60)) continue;
    const excessRisk = information === null ? computeExcessRisk(getStrategy(eta), eta) : (eta - M) * information;
    if (excessRisk > 0 && excessRisk < (points.at(-1)?.excessRisk ?? Infinity)) points.push({ u, excessRisk });
  }
  return points;
}

function computeExcessRisk({ loss, prior }: BayesStrategy, eta: number): number {
  const { h0, h1 } = computeRisks(loss, prior, eta);
  const minLosses = getPerfectInformationLosses(loss);
  return Math.max(averageOverPrior({ h0: h0 - minLosses.h0, h1: h1 - minLosses.h1 }, prior.logOdds), 0);
}

/** Returns the loss under each hypothesis when it is known to be true. */
export function getPerfectInformationLosses(loss: TerminalLoss): PerHypothesis {
  return { h0: loss.getBayesAction(-SATURATED_LOG_ODDS).h0, h1: loss.getBayesAction(SATURATED_LOG_ODDS).h1 };
}

/** Returns the expected value of perfect information (EVPI), relative to deciding immediately. */
function computeEvpi(strategy: BayesStrategy): number {
  return computeExcessRisk({ ...strategy, prior: { logOdds: strategy.prior.logOdds, start: null } }, 0);
}
