import { bracketAndFindRoot } from '../../../numerics/roots';
import type { Bounds } from '../../model/bounds';
import type { Increment } from '../../model/grid';
import type { Model } from '../../model/model';
import type { OperatingCharacteristics } from '../../plan/characteristics';
import { ContinuationDensity } from './continuation-density';
import { isNegligible } from './look-distribution';

/** Consecutive looks merged into one step. */
interface LookBlock {
  increment: Increment;
  /** Index k: the mean number of its looks that occur if more than k events stop the test. Past the array, all do. */
  meanLookCounts: number[];
}

/**
 * Evaluates a count between rising limits, with H1 above and the mean time in looks. A count never falls, so the looks
 * until either limit next matters are merged into one step, and frequent looks cost no more than rare ones.
 */
export function evaluateFrequentLooks(
  model: Model,
  theta: number,
  every: number,
  getLimits: (look: number) => Bounds,
): OperatingCharacteristics {
  const blocks = new Map<number, LookBlock>();
  /** Builds a block recursively from its halves. */
  const getBlock = (lookCount: number): LookBlock => {
    const cached = blocks.get(lookCount);
    if (cached) return cached;
    const increment = model.createIncrement(theta, { length: lookCount * every });
    const block: LookBlock = { increment, meanLookCounts: [] };
    const { lower, upper } = getLimits(0);
    const half = Math.floor(lookCount / 2);
    const maxHeadroom = Math.min(increment.max, upper - Math.min(lower, 0) + 1);
    for (let headroom = 0; half > 0 && headroom <= maxHeadroom; headroom++) {
      const [early, late] = [getBlock(half), getBlock(lookCount - half)];
      let meanLookCount = early.meanLookCounts[headroom] ?? half;
      for (let events = 0; events <= headroom; events++) {
        const probability =
          early.increment.getProbabilityBelow(events + 1) - early.increment.getProbabilityBelow(events);
        meanLookCount += probability * (late.meanLookCounts[headroom - events] ?? lookCount - half);
      }
      block.meanLookCounts.push(meanLookCount);
    }
    blocks.set(lookCount, block);
    return block;
  };

  const density = new ContinuationDensity(model.grid);
  const stopped = { h0: 0, h1: 0 };
  let [look, meanLooks, lastLength, previousLength] = [0, 0, 1, 1];
  while (!isNegligible(density.total, stopped)) {
    const { nodes, masses, size } = density.mesh;
    const { upper } = getLimits(look);
    const testBlockEnd = (lookCount: number): number =>
      getLimits(look + lookCount - 1).lower >= nodes[0] || getLimits(look + lookCount).upper > upper ? 1 : -1;
    const lookCount = look === 0 ? 1 : bracketAndFindRoot(testBlockEnd, previousLength, 1, 1, Infinity, 'integer');
    const [{ increment, meanLookCounts }, limits] = [getBlock(lookCount), getLimits(look + lookCount - 1)];
    for (let index = 0; index < size; index++)
      meanLooks += masses[index] * (meanLookCounts[upper - 1 - nodes[index]] ?? lookCount);
    stopped.h0 += density.getLowerExitProbability(limits.lower, increment);
    stopped.h1 += density.getUpperExitProbability(upper, increment);
    density.advance(increment, limits, getBlock(1).increment);
    [look, previousLength, lastLength] = [look + lookCount, lastLength, lookCount];
  }
  const total = stopped.h0 + stopped.h1;
  return { probability: { h0: stopped.h0 / total, h1: stopped.h1 / total }, meanTime: meanLooks };
}
