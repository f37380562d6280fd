import { BinomialModel } from '../../src/core/model/binomial';
import { PoissonModel } from '../../src/core/model/poisson';
import { WienerModel } from '../../src/core/model/wiener';

export const createPoisson = (h0, h1) => new PoissonModel({ h0, h1 });
export const createWiener = (h0 = 0, h1 = 1, noise = 1, intensity = 1) => new WienerModel({ h0, h1 }, noise, intensity);
export const createBinomial = (h0, h1, share: number | null = null) => new BinomialModel({ h0, h1 }, share);

export function createSchedule({ deadline = null, lookEvery = null, looks = null } = {}) {
  if (looks) return { kind: 'listed', times: looks, deadline: looks.at(-1) } as const;
  return lookEvery
    ? ({ kind: 'periodic', every: lookEvery, deadline } as const)
    : ({ kind: 'continuous', deadline } as const);
}
