import { getH1Side, type Model } from '../model/model';
import type { WienerModel } from '../model/wiener';
import { type Boundary, type CurvedBoundary, toGridBounds } from '../plan/boundary';
import type { PlanEvaluator } from '../plan/characteristics';
import { createLooks, type Schedule } from '../plan/schedule';
import type { StoppingPlan } from '../plan/stopping-plan';
import { evaluateLookLimits } from './looks/forward-pass';
import { evaluateLines } from './looks/linear-plan';
import { toCanonicalModel } from './poisson/canonical-model';
import { evaluateCountBoundary } from './poisson/deadline/distribution';
import { createPoissonLinearPlan } from './poisson/linear-plan';
import { swapPlan } from './swap-hypotheses';
import { createWienerPlan } from './wiener/linear-plan';

/**
 * Returns the plan with a given boundary, evaluated exactly. It needs no costs, prior or optimizer. A `LookBoundary`
 * must have a row for each look, and lines must have the slope of `model.llr` and no deadline.
 */
export function createStoppingPlan(model: Model, schedule: Schedule, boundary: ExactBoundary): StoppingPlan {
  if (getH1Side(model) === 'below')
    return swapPlan(createStoppingPlan(model.swapHypotheses(), schedule, boundary), model);
  const { computeCharacteristics, getDistribution } = evaluateBoundary(model, schedule, boundary);
  return { model, schedule, boundary, h1Side: 'above', computeCharacteristics, getDistribution };
}

/** Curves are evaluated only on the mesh of the solver that finds them. */
type ExactBoundary = Exclude<Boundary, CurvedBoundary>;

/** Requires H1 on the upper side. */
function evaluateBoundary(model: Model, schedule: Schedule, boundary: ExactBoundary): PlanEvaluator {
  const looks = schedule.kind === 'continuous' ? null : createLooks(schedule);
  const { perUnit, slope } = model.llr;
  if (boundary.kind === 'looks' && looks?.count === boundary.times.length) {
    const { times, lower, upper } = boundary;
    const limits = times.map((time, look) => toGridBounds(model, lower[look], upper[look], time));
    return evaluateLookLimits(model, looks, limits);
  }
  if (boundary.kind === 'counts' && !looks && model.isDiscrete) return evaluateCountBoundary(model, boundary);
  if (boundary.kind === 'lines' && boundary.slope === slope && schedule.deadline === null) {
    const { lower, upper } = boundary;
    if (looks) return evaluateLines(model, looks, { lower: perUnit * lower, upper: perUnit * upper })(0);
    return model.isDiscrete
      ? createPoissonLinearPlan(toCanonicalModel(model), { toLower: -lower, toUpper: upper })
      : createWienerPlan(model as WienerModel, -perUnit * lower, perUnit * upper);
  }
  const details = `kind=${boundary.kind}, schedule=${schedule.kind}, model=${model.name}`;
  throw new RangeError(`The boundary does not fit: ${details}`);
}
