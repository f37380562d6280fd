import { bracketAndFindRoot } from '../../../numerics/roots';
import type { Hypothesis, PerHypothesis } from '../../model/model';
import type { StoppingTimeDistribution } from '../../plan/characteristics';
import { createLooks, roundLookTime } from '../../plan/schedule';

const EXACT_LOOK_COUNT = 1000;
/** The Laplace transform is summed over blocks of looks whose ends grow by this factor. */
const BLOCK_GROWTH = 1.005;

/**
 * Returns the stopping-time distribution for very many looks, accurate to 1e-4. The first looks are exact. The rest of
 * each side's exact `probability` is distributed as in `continuous`, whose limits are widened by the mean overshoot.
 */
export function approximateLongWalk(
  exact: StoppingTimeDistribution,
  continuous: StoppingTimeDistribution,
  probability: PerHypothesis,
  lookEvery: number,
): StoppingTimeDistribution {
  const { countUpTo } = createLooks({ kind: 'periodic', every: lookEvery, deadline: null });
  const switchTime = EXACT_LOOK_COUNT * lookEvery;

  function getSideCdf(lookCount: number, side: Hypothesis): number {
    if (lookCount <= EXACT_LOOK_COUNT) return exact.cdf(lookCount * lookEvery, side);
    const [exactPart, continuousPart] = [exact.cdf(switchTime, side), continuous.cdf(switchTime, side)];
    const rest = continuous.cdf(Infinity, side) - continuousPart;
    const fraction = (continuous.cdf(lookCount * lookEvery, side) - continuousPart) / rest;
    return exactPart + Math.max(probability[side] - exactPart, 0) * (fraction < 1 ? fraction : 1);
  }
  const getCdf = (lookCount: number, side?: Hypothesis): number =>
    Math.min(side ? getSideCdf(lookCount, side) : getSideCdf(lookCount, 'h0') + getSideCdf(lookCount, 'h1'), 1);

  function quantile(level: number, side?: Hypothesis): number {
    const getExcess = (lookCount: number): number => getCdf(lookCount, side) - level;
    return roundLookTime(lookEvery * bracketAndFindRoot(getExcess, EXACT_LOOK_COUNT, 1, 1, 1e15, 'integer'));
  }

  function laplace(rate: number, side?: Hypothesis): number {
    const total = getCdf(Infinity, side);
    let [sum, lookCount, stopped] = [0, 0, 0];
    while (stopped < total * (1 - 1e-9)) {
      const next = Math.max(lookCount + 1, Math.floor(lookCount * BLOCK_GROWTH));
      const nextStopped = getCdf(next, side);
      sum += (nextStopped - stopped) * Math.exp((-rate * lookEvery * (lookCount + 1 + next)) / 2);
      [lookCount, stopped] = [next, nextStopped];
    }
    return sum;
  }

  const cdf = (time: number, side?: Hypothesis): number => getCdf(countUpTo(time), side);
  return { approximate: true, cdf, density: () => 0, atoms: () => [], quantile, laplace };
}
