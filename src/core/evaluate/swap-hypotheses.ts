import type { Hypothesis, Model, PerHypothesis, StopEarly } from '../model/model';
import type { StoppingTimeDistribution } from '../plan/characteristics';
import type { StoppingPlan } from '../plan/stopping-plan';

// Exchanges the labels of the hypotheses. The data, and so the boundary, are unchanged.

const OPPOSITE: PerHypothesis<Hypothesis> = { h0: 'h1', h1: 'h0' };

export function orientStopEarly(stopEarly: StopEarly, isSwapped: boolean): StopEarly {
  return isSwapped && stopEarly !== 'both' ? OPPOSITE[stopEarly] : stopEarly;
}

export function swapPair<T>({ h0, h1 }: PerHypothesis<T>): PerHypothesis<T> {
  return { h0: h1, h1: h0 };
}

/** Returns `plan` for `model`, whose hypotheses are the reverse of the plan's. */
export function swapPlan(plan: StoppingPlan, model: Model): StoppingPlan {
  return {
    ...plan,
    model,
    h1Side: 'below',
    computeCharacteristics(theta) {
      const { probability, meanTime } = plan.computeCharacteristics(theta);
      return { probability: swapPair(probability), meanTime };
    },
    getDistribution: (theta) => swapDistribution(plan.getDistribution(theta)),
  };
}

function swapDistribution(distribution: StoppingTimeDistribution): StoppingTimeDistribution {
  return {
    approximate: distribution.approximate,
    cdf: (time, side) => distribution.cdf(time, side && OPPOSITE[side]),
    density: (time, side) => distribution.density(time, side && OPPOSITE[side]),
    atoms: (until) => distribution.atoms(until).map((atom) => ({ ...atom, side: OPPOSITE[atom.side] })),
    quantile: (level, side) => distribution.quantile(level, side && OPPOSITE[side]),
    laplace: (rate, side) => distribution.laplace(rate, side && OPPOSITE[side]),
  };
}
