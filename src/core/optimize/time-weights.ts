import { logistic } from '../../numerics/special';
import { HYPOTHESES, type Model } from '../model/model';

/** One term of the objective Σ weight · E_θ[τ]. */
export interface TimeWeight {
  theta: number;
  weight: number;
}

/** Returns equal weights on `thetas` or, if that is null, the prior probabilities of the hypotheses. */
export function getTimeWeights({ hypotheses }: Model, thetas: readonly number[] | null, logOdds: number): TimeWeight[] {
  if (thetas) return thetas.map((theta) => ({ theta, weight: 1 / thetas.length }));
  return HYPOTHESES.map((name) => ({ theta: hypotheses[name], weight: logistic(name === 'h1' ? logOdds : -logOdds) }));
}
