import { poissonPmf } from './poisson-pmf';
import type { TailProbabilities } from './poisson-tail';

/**
 * Returns the probability of `count` events in `trials`, where `odds` is p/(1 − p). It is computed as a Poisson count
 * conditional on a sum of two, so it has the accuracy of `poissonPmf` for any number of trials.
 */
export function binomialPmf(count: number, trials: number, odds: number): number {
  const failures = trials / (1 + odds);
  return (poissonPmf(count, failures * odds) * poissonPmf(trials - count, failures)) / poissonPmf(trials, trials);
}

/** Returns both tails at the integer `count`, to a relative error of about 1e-13. Sums the tail without the mean. */
export function binomialTails(count: number, trials: number, odds: number): TailProbabilities {
  if (count <= 0 || count > trials) return { below: Number(count > 0), atLeast: Number(count <= 0) };
  const isLowerTail = count <= (trials * odds) / (1 + odds);
  let events = isLowerTail ? count - 1 : count;
  let term = binomialPmf(events, trials, odds);
  let tail = term;
  while (term > 1e-17 * tail)
    tail += term *= isLowerTail ? events / (odds * (trials - --events)) : (odds * (trials - events)) / ++events;
  return isLowerTail ? { below: tail, atLeast: 1 - tail } : { below: 1 - tail, atLeast: tail };
}
