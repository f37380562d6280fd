import { logistic } from '../../numerics/special';
import { createStoppingPlan } from '../evaluate/create-plan';
import { createForwardRecursion } from '../evaluate/looks/forward-pass';
import type { Bounds } from '../model/bounds';
import { HYPOTHESES, orientModel } from '../model/model';
import { estimateLookWork, estimateProblemSize } from '../optimize/work-limits';
import { type CountBoundary, getGridLimits, getLowerLimit, getUpperLimit, type LinearBoundary } from '../plan/boundary';
import { createLooks, type Looks, type LookSchedule } from '../plan/schedule';
import type { SequentialMonitor } from './sequential-monitor';
import { type MonitorStage, toLooks } from './stage-merger';
import { getEffectiveLength, resizeStep } from './step-sum';

/** Multiplications for one hypothesis: a few hundredths of a second. */
const MAX_WORK = 1e8;
/** Of a step: the least that is taken to be left of it, since the engine's nodes grow as a step shrinks. */
const MIN_STEP_FRACTION = 1e-3;
/** Of the mean time: the longest that joined looks may be. */
const MAX_MERGED_FRACTION = 0.2;

/** The expected time until a test stops, if it goes on as designed. Null where that is too much work. */
export function computeTimeToGoOnPlan(monitor: SequentialMonitor): number | null {
  const { time, x, test } = monitor;
  const { model, boundary, schedule, computeCharacteristics } = test.plan;
  if (time === 0 && x === 0) return averageOverPosterior(monitor, (theta) => computeCharacteristics(theta).meanTime);
  if (schedule.kind !== 'continuous') return computeAtPlannedLooks(monitor, schedule);
  const rest = createStoppingPlan(model, schedule, shiftBoundary(boundary as LinearBoundary | CountBoundary, monitor));
  return averageOverPosterior(monitor, (theta) => rest.computeCharacteristics(theta).meanTime);
}

/** The same, through the future stages. Null if those are too coarse, as after very many mean times. */
export function computeTimeToGoFromStages(monitor: SequentialMonitor, all: readonly MonitorStage[]): number | null {
  const future = all.filter(({ time }) => time > monitor.time);
  const stages = future.map((stage) => ({ ...stage, time: stage.time - monitor.time }));
  const [{ step, time }] = stages;
  const { plan, meanTime } = monitor.test;
  const isCoarse = (stage: MonitorStage): boolean =>
    !stage.isExact && getEffectiveLength(plan.model, stage.step) > MAX_MERGED_FRACTION * meanTime;
  if (stages.slice(0, 2).some(isCoarse)) return null;
  if (time < step.length * (1 - 1e-9)) {
    stages[0].step = resizeStep(step, plan.model.isDiscrete ? time : Math.max(time, MIN_STEP_FRACTION * step.length));
  }
  return computeThroughLooks(monitor, toLooks(stages), (look) => stages[look].limits);
}

/** The mean under each hypothesis, weighed by the posterior. */
function averageOverPosterior({ test, logOdds }: SequentialMonitor, getMeanTime: (theta: number) => number): number {
  const [h0, h1] = HYPOTHESES.map((side) => getMeanTime(test.plan.model.hypotheses[side]));
  return logistic(-logOdds) * h0 + logistic(logOdds) * h1;
}

function computeThroughLooks(monitor: SequentialMonitor, looks: Looks, getLimits: (look: number) => Bounds): number {
  const { model } = monitor.test.plan;
  const start = model.toGrid(monitor.x, monitor.time);
  const getDistribution = createForwardRecursion({ model, looks, getLimits, start, span: Infinity });
  return averageOverPosterior(monitor, (theta) => getDistribution(theta).computeCharacteristics().meanTime);
}

function computeAtPlannedLooks(monitor: SequentialMonitor, schedule: LookSchedule): number | null {
  const { plan, costs } = monitor.test;
  const { model, boundary } = plan;
  const orientedModel = orientModel(model);
  const size = estimateProblemSize(orientedModel, schedule, costs, 'both');
  if (estimateLookWork(orientedModel, { ...schedule, deadline: size.span }, size) > MAX_WORK) return null;
  const all = createLooks(schedule);
  const lookCount = all.countUpTo(monitor.time);
  const length = all.getTime(lookCount) - monitor.time;
  const minLength = MIN_STEP_FRACTION * all.getStep(lookCount).length;
  const first = { length: model.isDiscrete ? length : Math.max(length, minLength) };
  const looks: Looks = {
    count: all.count - lookCount,
    getTime: (look) => all.getTime(lookCount + look) - monitor.time,
    getStep: (look) => (look === 0 ? first : all.getStep(lookCount + look)),
    countUpTo: (time) => all.countUpTo(monitor.time + time) - lookCount,
  };
  return computeThroughLooks(monitor, looks, (look) => getGridLimits(model, boundary, all.getTime(lookCount + look)));
}

/** Returns the same boundary for a statistic and a clock that restart from 0. */
function shiftBoundary(boundary: LinearBoundary | CountBoundary, { time, x }: SequentialMonitor): typeof boundary {
  if (boundary.kind === 'lines')
    return { ...boundary, lower: getLowerLimit(boundary, time) - x, upper: getUpperLimit(boundary, time) - x };
  const shiftTimes = (times: readonly number[]): number[] => times.slice(x).map((limit) => limit - time);
  const [lowerTimes, upperTimes] = [shiftTimes(boundary.lowerTimes), shiftTimes(boundary.upperTimes)];
  return { ...boundary, deadline: boundary.deadline - time, lowerTimes, upperTimes };
}
