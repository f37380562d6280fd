import { UnsolvableProblemError } from '../../errors';
import type { LinearBoundary } from '../../plan/boundary';
import type { OperatingCharacteristics } from '../../plan/characteristics';
import { OPEN_ENDED } from '../../plan/schedule';
import type { StoppingPlan } from '../../plan/stopping-plan';
import { type CanonicalModel, toUserOrder } from './canonical-model';
import { PoissonLinearDistribution } from './distribution/linear-distribution';
import { computeExit, type NormalizedRate, normalizeRate } from './normalized-rate';
import type { StartDistances } from './two-sided-exit';

/** In events per period. Above this, the sums over events would overflow. */
const MAX_NORMALIZED_RATE = 1e40;

/** Returns the continuous-time plan for a count between two parallel lines. It is evaluated lazily. */
export function createPoissonLinearPlan(canonical: CanonicalModel, start: StartDistances): StoppingPlan {
  const { model, slope, isSwapped } = canonical;
  const boundary: LinearBoundary = { kind: 'lines', slope, lower: -start.toLower, upper: start.toUpper };
  return {
    model,
    schedule: OPEN_ENDED,
    boundary,
    h1Side: isSwapped ? 'below' : 'above',
    computeCharacteristics: (theta): OperatingCharacteristics => {
      const { lower, upper, meanTime } = computeExit(toCheckedRate(canonical, theta), start);
      return { probability: toUserOrder(lower, upper, isSwapped), meanTime: meanTime / slope };
    },
    getDistribution: (theta) =>
      new PoissonLinearDistribution(boundary, isSwapped ? 'h1' : 'h0', toCheckedRate(canonical, theta)),
  };
}

function toCheckedRate(canonical: CanonicalModel, theta: number): NormalizedRate {
  if (theta >= 0 && theta / canonical.slope <= MAX_NORMALIZED_RATE) return normalizeRate(canonical, theta);
  const message = `A true rate must be at least 0, and at most ${MAX_NORMALIZED_RATE} times the slope of the lines.`;
  throw new UnsolvableProblemError('truth-out-of-range', message, 'what_if.truth');
}
