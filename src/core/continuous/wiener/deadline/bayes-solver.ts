import { memoize } from '../../../../numerics/memoize';
import { normalCdf } from '../../../../numerics/normal';
import { type Bounds, containsStrictly } from '../../../model/bounds';
import type { WienerModel } from '../../../model/wiener';
import {
  type BayesProblem,
  type BayesSolver,
  type Candidate,
  createObjective,
  isBayes,
} from '../../../optimize/bayes-problem';
import type { Costs } from '../../../optimize/problem';
import type { ContinuousTargetSolver } from '../../../optimize/targets/continuous-search';
import { createDeadlineCandidate } from './candidate';
import { FittedLimits } from './fitted-limits';
import { FreeBoundary } from './free-boundary';
import { GradedMesh } from './graded-mesh';

/** Spacing in ξ of the quadrature for V. */
const VALUE_SPACING = 0.3;

/** Returns the solver for a Wiener process in continuous time with a deadline. */
function createWienerDeadlineSolver(model: WienerModel, problem: BayesProblem, deadline: number): BayesSolver {
  const { costs, criterion } = problem;
  const { isCoarse = false } = criterion;
  if (isBayes(criterion)) return createFreeBoundarySolver(model, problem, deadline, isCoarse);
  const solveFrom = (start: number): Candidate | null => {
    const objective = createObjective(model.hypotheses, costs, criterion, start);
    const limits = new FittedLimits(model, objective, deadline, isCoarse);
    if (!limits.isContinuing) return null;
    return createDeadlineCandidate(model, limits, Math.log(objective.miss), deadline, isCoarse);
  };
  return { solveFrom, getRegion: () => null, getValueRatio: () => null };
}

/** Returns the solver for the Bayes criterion, whose limits do not depend on the start. */
function createFreeBoundarySolver(
  model: WienerModel,
  { costs, width }: BayesProblem,
  deadline: number,
  isCoarse: boolean,
): BayesSolver {
  const variance = model.signalToNoise ** 2;
  const endTime = variance * deadline;
  const boundary = new FreeBoundary(createRunningCost(costs, 1 / variance), width, endTime, isCoarse);
  const getLimits = (remaining: number): Bounds => ({
    lower: -boundary.getLevel(0, remaining),
    upper: boundary.getLevel(1, remaining),
  });
  const region = getLimits(endTime);
  const solveFrom = (start: number): Candidate | null =>
    createDeadlineCandidate(model, boundary, start, deadline, isCoarse);

  const getNodes = memoize(() => buildQuadrature(endTime, width, getLimits));
  /** V is the risk of deciding at the deadline, plus the cost of an unstopped path's time within the limits. */
  function getValueRatio(start: number): number {
    if (!containsStrictly(region, start)) return 1;
    const computeRisk = (sign: number, errorCost: number): number => {
      let occupationTime = 0;
      for (const { time, weight, lower, upper } of getNodes()) {
        const cdf = (limit: number): number => normalCdf((sign * (limit - start) - time / 2) / Math.sqrt(time));
        occupationTime += weight * Math.abs(cdf(upper) - cdf(lower));
      }
      const error = normalCdf((-sign * start - endTime / 2) / Math.sqrt(endTime));
      return error + (costs.time * occupationTime) / (variance * errorCost);
    };
    const odds = Math.exp(start);
    return Math.min((odds * computeRisk(1, costs.miss) + computeRisk(-1, costs.falseAlarm)) / Math.min(odds, 1), 1);
  }

  return { solveFrom, getRegion: () => region, getValueRatio, isNullOutsideRegion: true };
}

/**
 * Returns the cost of observing for `duration`, by the centered log odds y. Risks are divided by √(ab·π(1 − π)), which
 * turns y into a driftless Brownian motion, discounted at the rate 1/8, and g into e^(−|y|/2).
 */
function createRunningCost(costs: Costs, duration: number): (centered: number) => number {
  const [underH1, underH0] = [(costs.time * duration) / costs.miss, (costs.time * duration) / costs.falseAlarm];
  return (centered) => {
    const sqrtOdds = Math.exp(centered / 2);
    return underH1 * sqrtOdds + underH0 / sqrtOdds;
  };
}

interface QuadratureNode extends Bounds {
  time: number;
  weight: number;
}

/** Returns trapezoid-rule nodes up to `endTime`, or until the probability of being within the limits is negligible. */
function buildQuadrature(endTime: number, width: number, getLimits: (remaining: number) => Bounds): QuadratureNode[] {
  const mesh = new GradedMesh(1000 * endTime, endTime);
  const minTime = 1e-7 * Math.min(endTime, width ** 2);
  const spacing = VALUE_SPACING / (1 + width / 25);
  const nodes: QuadratureNode[] = [];
  for (let xi = mesh.toXi(minTime); mesh.toRemainingTime(xi) > minTime; xi += spacing) {
    const time = mesh.toTime(xi);
    if (time > 300 + 6 * width) break;
    nodes.push({ time, weight: mesh.getJacobian(xi) * spacing, ...getLimits(mesh.toRemainingTime(xi)) });
  }
  return nodes;
}

/** Approximate multiplication count of the two Volterra equations, whose mesh hardly depends on the problem. */
const PLAN_WORK = 3e6;

export const WIENER_SOLVER: ContinuousTargetSolver = {
  createBayesSolver: createWienerDeadlineSolver,
  estimateWork: () => PLAN_WORK,
  hasCoarseMode: true,
};
