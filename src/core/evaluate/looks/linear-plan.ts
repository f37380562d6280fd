import type { Bounds } from '../../model/bounds';
import { getIncrement, type Model } from '../../model/model';
import type { WienerModel } from '../../model/wiener';
import { type LinearBoundary, toGridBounds } from '../../plan/boundary';
import type { OperatingCharacteristics, PlanEvaluator, StoppingTimeDistribution } from '../../plan/characteristics';
import type { Looks } from '../../plan/schedule';
import { createWienerPlan } from '../wiener/linear-plan';
import { approximateLongWalk } from './diffusion-approximation';
import { createForwardRecursion } from './forward-pass';
import { evaluateFrequentLooks } from './lattice-walk';
import { solveNystrom } from './nystrom';

/** −ζ(1/2)/√(2π): the mean overshoot of a normal random walk, in standard deviations of a step. */
export const MEAN_OVERSHOOT_SDS = 0.5825971579390107;
/** The distribution for a signal that needs more looks than this is approximated. */
const MAX_EXACT_LOOKS = 10_000;
/** With more looks than this per unit that the lines rise, blocks of looks are faster than single looks. */
export const FREQUENT_LOOKS_PER_EVENT = 12;
/** In standard deviations of a step: a stronger drift widens the band of the linear system, but ends the walk soon. */
const MAX_NYSTROM_DRIFT_SDS = 4;

export function hasFrequentLooks(model: Model, every: number): boolean {
  return model.isDiscrete && model.llr.slope * every * FREQUENT_LOOKS_PER_EVENT < 1;
}

type LinearEvaluator = PlanEvaluator & { getBoundary(): LinearBoundary };

/**
 * Evaluates parallel lines at evenly spaced looks with no deadline, for a model with H1 above. `limits` are the lines'
 * log likelihood ratios from a start of 0; the returned function takes any other start.
 */
export function evaluateLines(model: Model, looks: Looks, limits: Bounds): (start: number) => LinearEvaluator {
  const { perUnit, slope } = model.llr;
  const step = looks.getStep(0);
  const toTimeUnits = (inLooks: OperatingCharacteristics): OperatingCharacteristics => ({
    ...inLooks,
    meanTime: inLooks.meanTime * step.length,
  });
  const nystromCache = new Map<number, (start: number) => OperatingCharacteristics>();
  const isFrequent = hasFrequentLooks(model, step.length);

  return (start) => {
    const [lower, upper] = [limits.lower - start, limits.upper - start];
    const lines: LinearBoundary = { kind: 'lines', slope, lower: lower / perUnit, upper: upper / perUnit };
    const getLimits = (look: number): Bounds => {
      if (!model.isDiscrete) return { lower, upper };
      const rise = slope * looks.getTime(look);
      return toGridBounds(model, rise + lines.lower, rise + lines.upper, 0);
    };
    const span = model.toGrid(Math.max(lines.upper, 0) - Math.min(lines.lower, 0), 0);
    const gridPlan = { model, looks, getLimits, start: 0, span: isFrequent ? Infinity : span };
    const getExactDistribution = createForwardRecursion(gridPlan);

    function computeCharacteristics(theta: number): OperatingCharacteristics {
      if (isFrequent) return toTimeUnits(evaluateFrequentLooks(model, theta, step.length, getLimits));
      const increment = getIncrement(model, theta, step);
      if (model.isDiscrete || Math.abs(increment.mean) > MAX_NYSTROM_DRIFT_SDS * increment.sd)
        return getExactDistribution(theta).computeCharacteristics();
      const evaluateFrom = nystromCache.get(theta) ?? solveNystrom(limits, increment);
      if (nystromCache.size < 2) nystromCache.set(theta, evaluateFrom);
      return toTimeUnits(evaluateFrom(start));
    }

    function getDistribution(theta: number): StoppingTimeDistribution {
      if (model.isDiscrete) return getExactDistribution(theta);
      const { mean, sd } = getIncrement(model, theta, step);
      const [spanSds, driftSds] = [span / sd, Math.abs(mean) / sd];
      if (Math.min(6 * spanSds ** 2, (2 * spanSds) / driftSds + 60 / driftSds ** 2) < MAX_EXACT_LOOKS)
        return getExactDistribution(theta);
      const margin = MEAN_OVERSHOOT_SDS * sd;
      const widened = createWienerPlan(model as WienerModel, margin - Math.min(lower, 0), Math.max(upper, 0) + margin);
      const { probability } = computeCharacteristics(theta);
      return approximateLongWalk(getExactDistribution(theta), widened.getDistribution(theta), probability, step.length);
    }

    return { getBoundary: () => lines, computeCharacteristics, getDistribution };
  };
}
