import type { LimitMove } from './limit-moves';
import type { Multipliers, PlanScore } from './target-search';

/** Trying every triple of this many moves takes about as long as evaluating a small plan. */
const SHORTLIST_SIZE = 26;
const MAX_ROUNDS = 12;
/** An error above its target costs this many times its multiplier, so that feasibility takes priority. */
const PENALTY = 300;
/** As a fraction of the mean time: added to each move's regret, so that tiny moves do not fill the shortlist. */
const MIN_RELATIVE_GAIN = 2e-5;

/** A move with its changes to both errors weighted by their multipliers, in units of time. */
type WeightedMove = { move: LimitMove; falseAlarm: number; miss: number; time: number };

/** Returns the mean time plus an exact penalty for each error above its target. */
export function computeMerit({ ratios, meanTime }: PlanScore, { falseAlarm, miss }: Multipliers): number {
  return meanTime + PENALTY * (falseAlarm * Math.max(ratios.falseAlarm - 1, 0) + miss * Math.max(ratios.miss - 1, 0));
}

/**
 * Greedily selects sets of one to three moves that most improve the merit, assuming that their effects are additive.
 * Each round shortlists the moves with the least regret per unit of change at `multipliers`.
 */
export function combineMoves(from: PlanScore, moves: readonly LimitMove[], multipliers: Multipliers): LimitMove[][] {
  const weighted = moves.map((move) => {
    const [falseAlarm, miss] = [multipliers.falseAlarm * move.ratios.falseAlarm, multipliers.miss * move.ratios.miss];
    const regret = move.meanTime + falseAlarm + miss;
    const relativeRegret =
      (Math.max(regret, 0) + MIN_RELATIVE_GAIN * from.meanTime) /
      (Math.abs(falseAlarm) + Math.abs(miss) + Math.max(-regret, 0));
    return { move, falseAlarm, miss, time: move.meanTime, relativeRegret };
  });
  let remaining = weighted.sort((one, other) => one.relativeRegret - other.relativeRegret);
  let falseAlarm = multipliers.falseAlarm * (from.ratios.falseAlarm - 1);
  let miss = multipliers.miss * (from.ratios.miss - 1);
  const rounds: LimitMove[][] = [];
  while (rounds.length < MAX_ROUNDS) {
    const shortlist = remaining.slice(0, SHORTLIST_SIZE);
    const best = findBestSubset(shortlist, falseAlarm, miss).map((index) => shortlist[index]);
    if (best.length === 0) break;
    rounds.push(best.map(({ move }) => move));
    for (const applied of best) [falseAlarm, miss] = [falseAlarm + applied.falseAlarm, miss + applied.miss];
    remaining = remaining.filter(({ move }) => !best.some((applied) => conflictsWith(applied.move, move)));
  }
  return rounds;
}

/** Whether both moves shift the same limit. */
function conflictsWith(one: LimitMove, other: LimitMove): boolean {
  const sharesLimit = one.shift.lower * other.shift.lower !== 0 || one.shift.upper * other.shift.upper !== 0;
  return one.look === other.look && sharesLimit;
}

function findBestSubset(shortlist: readonly WeightedMove[], falseAlarm: number, miss: number): number[] {
  const size = shortlist.length;
  const getColumn = (key: 'falseAlarm' | 'miss' | 'time'): number[] => shortlist.map((entry) => entry[key]);
  const [falseAlarms, misses, times] = [getColumn('falseAlarm'), getColumn('miss'), getColumn('time')];
  const computeSubsetMerit = (time: number, one: number, other: number): number =>
    time + PENALTY * ((one > 0 ? one : 0) + (other > 0 ? other : 0));
  let best: number[] = [];
  let bestMerit = computeSubsetMerit(0, falseAlarm, miss) - 1e-12 * Math.abs(falseAlarm + miss);
  const recordSubset = (value: number, ...picked: number[]): void => {
    const hasConflict = picked.some((one, index) =>
      picked.slice(0, index).some((other) => conflictsWith(shortlist[one].move, shortlist[other].move)),
    );
    if (!hasConflict) [best, bestMerit] = [picked, value];
  };
  for (let a = 0; a < size; a++) {
    const [time1, falseAlarm1, miss1] = [times[a], falseAlarm + falseAlarms[a], miss + misses[a]];
    if (computeSubsetMerit(time1, falseAlarm1, miss1) < bestMerit)
      recordSubset(computeSubsetMerit(time1, falseAlarm1, miss1), a);
    for (let b = 0; b < a; b++) {
      const time2 = time1 + times[b];
      const falseAlarm2 = falseAlarm1 + falseAlarms[b];
      const miss2 = miss1 + misses[b];
      if (computeSubsetMerit(time2, falseAlarm2, miss2) < bestMerit)
        recordSubset(computeSubsetMerit(time2, falseAlarm2, miss2), a, b);
      for (let c = 0; c < b; c++) {
        if (time2 + times[c] >= bestMerit) continue;
        const value = computeSubsetMerit(time2 + times[c], falseAlarm2 + falseAlarms[c], miss2 + misses[c]);
        if (value < bestMerit) recordSubset(value, a, b, c);
      }
    }
  }
  return best;
}
