import { findPartitionPoint } from '../../../numerics/binary-search';
import type { WienerModel } from '../../model/wiener';
import { type CountBoundary, getLowerLimit, getUpperLimit, type LinearBoundary } from '../../plan/boundary';
import { createLooks, type Looks } from '../../plan/schedule';
import type { StoppingPlan } from '../../plan/stopping-plan';
import { createBridgeWalk } from './bridge-walk';
import { createControlledWalks } from './controlled-walks';
import { createEventWalk } from './event-walk';
import { createExitWalk } from './exit-walk';
import type { PlanWalks, Walk } from './walk';

/** Approximate number of points on a plotted sample path of a signal, up to the mean stopping time. */
const PATH_KNOTS = 120;

/** Returns the samplers of `plan` at `theta`. The exact `meanTime` only sizes the work and the sample paths. */
export function createPlanWalks(plan: StoppingPlan, theta: number, meanTime: number): PlanWalks {
  const { model, schedule, boundary, controlPolicy } = plan;
  if (controlPolicy) return createControlledWalks(plan, controlPolicy, theta, meanTime);
  if (schedule.kind !== 'continuous') {
    const looks = createLooks(schedule);
    return { walk: createLookWalk(plan, looks, theta), meanSteps: 1 + looks.countUpTo(meanTime) };
  }
  if (model.isDiscrete) {
    const walk = createEventWalk(boundary as LinearBoundary | CountBoundary, theta);
    return { walk, meanSteps: 1 + theta * meanTime };
  }
  const signal = { drift: model.getMeanRate(theta), noise: (model as WienerModel).noise };
  if (boundary.kind === 'curves') {
    const walk = createBridgeWalk(boundary, signal, (index) => boundary.times[index + 1]);
    return { walk, meanSteps: findPartitionPoint(boundary.times, (time) => time <= meanTime) };
  }
  const lines = boundary as LinearBoundary;
  // The knot spacing grows with time, so that a path much longer than `meanTime` stays cheap.
  const denseWalk = createBridgeWalk(lines, signal, (_, time) => time + Math.max(meanTime, time) / PATH_KNOTS);
  return { walk: createExitWalk(lines, signal), denseWalk, meanSteps: 1 };
}

function createLookWalk({ model, boundary }: StoppingPlan, looks: Looks, theta: number): Walk {
  const table = boundary.kind === 'looks' ? boundary : null;
  let step = looks.getStep(0);
  let sampleIncrement = model.createSampler(theta, step);
  return (random, visit) => {
    for (let look = 0, observed = 0; ; look++) {
      const time = looks.getTime(look);
      if (looks.getStep(look) !== step) sampleIncrement = model.createSampler(theta, (step = looks.getStep(look)));
      observed += sampleIncrement(random);
      visit(time, observed);
      if (observed >= (table ? table.upper[look] : getUpperLimit(boundary, time))) return { time, side: 'upper' };
      if (observed <= (table ? table.lower[look] : getLowerLimit(boundary, time))) return { time, side: 'lower' };
    }
  };
}
