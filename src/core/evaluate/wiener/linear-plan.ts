import { clamp } from '../../../numerics/special';
import type { WienerModel } from '../../model/wiener';
import type { OperatingCharacteristics } from '../../plan/characteristics';
import { OPEN_ENDED } from '../../plan/schedule';
import type { StoppingPlan } from '../../plan/stopping-plan';
import { computeExitProbability, computeMeanExitTime } from './brownian-exit';
import { type Strip, StripDistribution } from './strip-distribution';

/** Keeps twice the drift finite. */
const MAX_DRIFT = 1e300;

/**
 * Returns the open-ended plan in continuous time whose log odds start `toLower` above the lower threshold and `toUpper`
 * below the upper one. Both distances must be positive.
 */
export function createWienerPlan(model: WienerModel, toLower: number, toUpper: number): StoppingPlan {
  const { perUnit, slope } = model.llr;
  const [h0Line, h1Line] = [-toLower / perUnit, toUpper / perUnit];
  const width = toLower + toUpper;
  const createStrip = (theta: number): Strip => {
    const { h0, h1 } = model.hypotheses;
    const drift = clamp(((theta - h0 + (theta - h1)) / (2 * (h1 - h0))) * width, -MAX_DRIFT, MAX_DRIFT);
    return { toLower: toLower / width, toUpper: toUpper / width, drift, timeScale: (model.signalToNoise / width) ** 2 };
  };
  return {
    model,
    schedule: OPEN_ENDED,
    boundary: { kind: 'lines', slope, lower: Math.min(h0Line, h1Line), upper: Math.max(h0Line, h1Line) },
    h1Side: perUnit > 0 ? 'above' : 'below',
    computeCharacteristics: (theta) => evaluateStrip(createStrip(theta)),
    getDistribution: (theta) => new StripDistribution(createStrip(theta)),
  };
}

function evaluateStrip({ toLower, toUpper, drift, timeScale }: Strip): OperatingCharacteristics {
  const [h0, h1] = [computeExitProbability(toLower, toUpper, -drift), computeExitProbability(toUpper, toLower, drift)];
  return { probability: { h0, h1 }, meanTime: computeMeanExitTime(toUpper, toLower, drift) / timeScale };
}
