import { clamp } from '../../../numerics/special';
import { getLowerLimit, getUpperLimit } from '../../plan/boundary';
import type { ControlPolicy } from '../../plan/control-policy';
import { createLooks, type Looks } from '../../plan/schedule';
import type { StoppingPlan } from '../../plan/stopping-plan';
import { sampleFirstCrossing } from './bridge-walk';
import type { PlanWalks, Walk } from './walk';

/** Width of the continuation region in step SDs. The bias is then too small for 1e6 runs to detect. */
const REGION_WIDTH_SDS = 24;
/** Steps shrink by up to this factor near a limit, where a thin band of low intensity can take much of the time. */
const MAX_REFINEMENT = 6;
/** Maximum step as a fraction of the remaining time, since the intensity changes faster near the deadline. */
const MAX_REMAINING_FRACTION = 0.02;

/** Simulates a controlled plan by sampling the signal. */
export function createControlledWalks(
  plan: StoppingPlan,
  controlPolicy: ControlPolicy,
  theta: number,
  meanTime: number,
): PlanWalks {
  const { schedule } = plan;
  if (schedule.kind === 'continuous') {
    return { walk: createContinuousWalk(plan, controlPolicy, theta), meanSteps: REGION_WIDTH_SDS ** 2 / 2 };
  }
  const looks = createLooks(schedule);
  return { walk: createLookWalk(plan, controlPolicy, theta, looks), meanSteps: 1 + looks.countUpTo(meanTime) };
}

function createLookWalk({ boundary }: StoppingPlan, policy: ControlPolicy, theta: number, looks: Looks): Walk {
  const { signalModel, getOptimalIntensity, computeLlrIncrement } = policy;
  const noise = Math.sqrt(signalModel.getVarianceRate(theta));
  return (random, visit) => {
    for (let look = 0, time = 0, llr = 0; ; look++) {
      const [u, { length }] = [getOptimalIntensity(time, llr), looks.getStep(look)];
      llr += computeLlrIncrement(theta * u * length + noise * Math.sqrt(length) * random.drawNormal(), length, u);
      visit((time = looks.getTime(look)), llr);
      if (llr >= getUpperLimit(boundary, time)) return { time, side: 'upper' };
      if (llr <= getLowerLimit(boundary, time)) return { time, side: 'lower' };
    }
  };
}

/**
 * Indexed by its own variance, the log likelihood ratio is a Brownian motion with drift at any intensity, so increments
 * and crossings are sampled exactly. Only the duration of a step is approximated, by the trapezoid rule.
 */
function createContinuousWalk({ boundary, schedule }: StoppingPlan, policy: ControlPolicy, theta: number): Walk {
  const { signalModel, getOptimalIntensity, computeLlrIncrement } = policy;
  const deadline = schedule.deadline as number;
  const unitInformation = (computeLlrIncrement(1, 0, 1) * Math.sqrt(signalModel.getVarianceRate(theta))) ** 2;
  const drift = computeLlrIncrement(theta, 1, 1) / unitInformation;
  const getInformationRate = (time: number, llr: number): number =>
    unitInformation * getOptimalIntensity(time, llr) ** 2;
  return (random, visit) => {
    let [time, llr] = [0, 0];
    let [toLower, toUpper] = [-getLowerLimit(boundary, 0), getUpperLimit(boundary, 0)];
    for (;;) {
      const information = getInformationRate(time, llr);
      const maxSd = (toLower + toUpper) / REGION_WIDTH_SDS;
      const sd = clamp(Math.min(toLower, toUpper) / 3, maxSd / MAX_REFINEMENT, maxSd);
      const maxVariance = MAX_REMAINING_FRACTION * (deadline - time) * information;
      const variance = Math.min(sd / (1 / sd + Math.abs(drift)), maxVariance);
      const next = llr + drift * variance + Math.sqrt(variance) * random.drawNormal();
      const length = (variance / information + variance / getInformationRate(time + variance / information, next)) / 2;
      const end = time + length > time ? Math.min(time + length, deadline) : deadline;
      const [lower, upper] = [getLowerLimit(boundary, end), getUpperLimit(boundary, end)];
      const to = { time: variance, toLower: next - lower, toUpper: upper - next };
      const stop = sampleFirstCrossing(random, { time: 0, toLower, toUpper }, to);
      if (stop) {
        time += (end - time) * (stop.time / variance || 0);
        visit(time, (stop.side === 'upper' ? getUpperLimit : getLowerLimit)(boundary, time));
        return { time, side: stop.side };
      }
      visit((time = end), (llr = next));
      ({ toLower, toUpper } = to);
    }
  };
}
