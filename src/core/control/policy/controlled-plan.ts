import { memoize } from '../../../numerics/memoize';
import type { Bounds } from '../../model/bounds';
import type { PerHypothesis } from '../../model/model';
import { WienerModel } from '../../model/wiener';
import type { Boundary } from '../../plan/boundary';
import type { FalseAlarmCounter } from '../../plan/control-policy';
import { createLooks, type Looks, type Schedule } from '../../plan/schedule';
import type { StoppingPlan } from '../../plan/stopping-plan';
import { createContinuousEvaluator } from './continuous-forward-pass';
import { buildIntensityTable } from './intensity-table';
import { LlrModel } from './llr-model';
import { ControlledDensity, createLookEvaluator } from './look-forward-pass';
import {
  type CharacteristicsWithCost,
  type ControlBands,
  type ControlLevel,
  getLevel,
  getStageIndex,
  type PiecewisePolicy,
  type PolicyEvaluator,
  type PolicyStage,
} from './piecewise-policy';

export function createPolicyEvaluator(
  model: WienerModel,
  schedule: Schedule,
  policy: PiecewisePolicy,
): PolicyEvaluator {
  if (schedule.kind === 'continuous') return createContinuousEvaluator(model, policy);
  return createLookEvaluator(model, createLooks(schedule), policy);
}

export function toPolicyBoundary({ kind, deadline }: Schedule, { times, stages }: PiecewisePolicy): Boundary {
  if (deadline === null) return { kind: 'lines', slope: 0, lower: stages[1].lower, upper: stages[1].upper };
  const [lower, upper] = [stages.map((stage) => stage.lower), stages.map((stage) => stage.upper)];
  return kind === 'continuous'
    ? { kind: 'curves', deadline, times, lower, upper }
    : { kind: 'looks', deadline, times: times.slice(1), lower: lower.slice(1), upper: upper.slice(1) };
}

/** Returns the stopping plan that follows `policy`. The intensity of the given model is ignored. */
export function createControlledPlan(signal: WienerModel, schedule: Schedule, policy: PiecewisePolicy): StoppingPlan {
  const { hypotheses, noise } = signal;
  const getOptimalIntensity = (time: number, llr: number): number =>
    getLevel(policy.stages[getStageIndex(policy, time)], llr).u;
  const model = new LlrModel(new WienerModel(hypotheses, noise, getOptimalIntensity(0, 0)));
  const boundary = toPolicyBoundary(schedule, policy);
  const evaluatePolicy = (tablePolicy: PiecewisePolicy): PerHypothesis<CharacteristicsWithCost> => {
    const { computeCharacteristics } = createPolicyEvaluator(model, schedule, tablePolicy);
    return { h0: computeCharacteristics(hypotheses.h0), h1: computeCharacteristics(hypotheses.h1) };
  };
  const getTabulated = memoize(() => buildIntensityTable(policy, schedule, evaluatePolicy));
  const getBands = (time: number): ControlBands =>
    getTabulated().policy.stages[getStageIndex(getTabulated().policy, time)];

  const createStage = (time: number, { lower, upper }: Bounds): PolicyStage => ({ ...getBands(time), lower, upper });
  const getFirstLevel = (): ControlLevel => getLevel(getBands(0), 0);

  function evaluateAtLooks(looks: Looks, limits: readonly Bounds[]): PolicyEvaluator {
    const times = limits.map((_, look) => looks.getTime(look));
    const firstStage = { lower: -Infinity, upper: Infinity, cutpoints: [], levels: [getFirstLevel()] };
    const stages = [firstStage, ...times.map((time, look) => createStage(time, limits[look]))];
    return createLookEvaluator(model, looks, { times: [0, ...times], stages });
  }

  function createFalseAlarmCounter(): FalseAlarmCounter {
    const getDensity = memoize(() => new ControlledDensity(getFirstLevel(), model.getLogOddsDrift(hypotheses.h0)));
    let [lookCount, lastLookTime, spentAlpha] = [0, 0, 0];
    return (pastLooks, time, upper) => {
      while (lookCount < pastLooks.length) {
        const look = pastLooks[lookCount++];
        const nextLength = (pastLooks[lookCount]?.time ?? time) - look.time;
        const stage = createStage(look.time, look.limits);
        spentAlpha += getDensity().advance(stage, look.time - lastLookTime, () => nextLength).h1;
        lastLookTime = look.time;
      }
      return spentAlpha + getDensity().getUpperExitProbability(upper, time - lastLookTime);
    };
  }

  const usedLevels = [...new Set(policy.stages)].flatMap(({ levels }) => levels);
  return {
    model,
    schedule,
    boundary,
    h1Side: 'above',
    ...createPolicyEvaluator(model, schedule, policy),
    controlPolicy: {
      signalModel: model.signalModel,
      getIntensity: (time, llr) => getLevel(getBands(time), llr).u,
      getOptimalIntensity,
      computeLlrIncrement: (increment, length, intensity) => model.computeLlrIncrement(increment, length, intensity),
      maxIntensity: usedLevels.reduce((max, { u }) => Math.max(max, Math.abs(u)), 0),
      getTable: () => getTabulated().table,
      evaluateAtLooks,
      createFalseAlarmCounter,
    },
  };
}
