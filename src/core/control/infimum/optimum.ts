import { evaluateWithError } from '../../../numerics/error-bounds';
import { UnsolvableProblemError } from '../../errors';
import type { Control, WienerProblem } from '../../optimize/problem';
import type { ControlOptimum } from '../signal-control';
import { isAdmissible, splitRangesBySign } from './admissible-set';
import { findInfimum } from './branch-and-bound';
import { createUndefinedCostError, encloseLimit, getUnitInformationRate, InformationCost } from './information-cost';
import { findIntensityWithin, generateSequence } from './minimizing-sequence';

/** The infimum M of η, and the intensities that attain or approach it. */
export interface ControlInfimum {
  optimum: ControlOptimum;
  /** Returns η at an admissible `u`. */
  computeEta(u: number): number;
  /** Returns the minimizer or, if there is none, a round admissible u with η ≤ `maxEta`. */
  findIntensity(maxEta: number): number;
  /** If M is not attained: yields admissible intensities along which η tends to M. */
  generateSequence(): Iterable<number>;
}

/** Computes M = inf η over the admissible intensities, with a rigorous bracket. The caller sets `nearOptimal`. */
export function optimizeControl(problem: WienerProblem): ControlInfimum {
  const { control, costs } = problem;
  const rate = getUnitInformationRate(problem);
  if (!(rate > 0 && rate < Infinity)) {
    const message = 'The drifts and the noise are too far apart in size.';
    throw new UnsolvableProblemError('beyond-precision', message, 'drift');
  }
  if (!control) return createFixedControl(costs.time / rate);

  const objective = new InformationCost(control.cost, costs.time);
  const isNegativeAtZero = isAdmissible(control, 0) && hasNegativeCostAtZero(control, costs.time);
  const infimum = findInfimum(objective, control);
  if (Number.isNaN(infimum.u)) throw createNoIntensityError(control);
  const attained = infimum.kind !== 'limit';
  const M = (attained ? objective.refineValue(infimum.u, infimum) : infimum.value) / rate;
  const adjustedU = attained ? objective.snapToJumpSide(infimum.u, infimum) : infimum.u;
  const minimizer = isAdmissible(control, adjustedU) ? adjustedU : infimum.u;
  const findIntensity = (maxEta: number): number =>
    attained ? minimizer : findIntensityWithin(objective, control, infimum, maxEta * rate);
  const negativeEta = M === -Infinity ? -1e-100 : M / 2;
  const optimum: ControlOptimum = {
    M,
    bracket: { lower: Math.min(infimum.bound / rate, M), upper: Math.max((infimum.value + infimum.error) / rate, M) },
    isProved: infimum.isProved,
    attained,
    minimizer,
    negativeCostAt: M < 0 ? findIntensity(negativeEta) : isNegativeAtZero ? 0 : null,
    nearOptimal: null,
  };
  const computeEta = (u: number): number => (attained && u === minimizer ? M : objective.evaluatePoint(u).value / rate);
  return { optimum, computeEta, findIntensity, generateSequence: () => generateSequence(objective, control, infimum) };
}

function createFixedControl(M: number): ControlInfimum {
  const bracket = { lower: M, upper: M };
  const optimum = { M, bracket, isProved: true, attained: true, minimizer: 1, negativeCostAt: null, nearOptimal: null };
  return { optimum, computeEta: () => M, findIntensity: () => 1, generateSequence: () => [] };
}

/** Returns whether φ(0) + c < 0. A formula that is singular at 0 with a finite limit, like u·ln(u), gives false. */
function hasNegativeCostAtZero(control: Control, timeCost: number): boolean {
  const { value, error, isSingular } = evaluateWithError(control.cost, 0);
  if (!isSingular) return value + timeCost < -error - Number.EPSILON * timeCost;
  const adjacentRanges = splitRangesBySign(control).filter(({ lower }) => lower === 0);
  const limits = adjacentRanges.map(({ sign }) => encloseLimit(control.cost, 0, sign));
  // A cost that is also undefined near 0 is rejected by the search, which reports a better example of u.
  const isSingularNearZero = adjacentRanges.some(({ sign }) => evaluateWithError(control.cost, sign * 1e-9).isSingular);
  if (limits.length > 0 && (isSingularNearZero || limits.every(({ lower, upper }) => upper - lower < Infinity)))
    return false;
  throw createUndefinedCostError(0);
}

function createNoIntensityError(control: Control): UnsolvableProblemError {
  if (splitRangesBySign(control).length > 0 || control.levels.some((level) => level !== 0)) {
    const message = 'The cost is too large to compute at every allowed u.';
    return new UnsolvableProblemError('beyond-precision', message, 'control.cost');
  }
  const message = 'Only u = 0 is allowed, and at u = 0 the signal says nothing. Allow some other u.';
  const key = control.levels.length > 0 ? 'control.levels' : 'control.range';
  return new UnsolvableProblemError('no-signal', message, key);
}
