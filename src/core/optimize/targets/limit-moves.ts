import { ContinuationDensity } from '../../evaluate/looks/continuation-density';
import type { Bounds } from '../../model/bounds';
import { getIncrement } from '../../model/model';
import type { Looks } from '../../plan/schedule';
import { getRelevantRange } from '../backward-induction';
import { BackwardPass, type Objective } from '../backward-pass';
import type { PlanScore, TargetSearch } from './target-search';

/** A change of the action at one count and look, which shifts a limit by 1. Alone, it adds exactly this score. */
export interface LimitMove extends PlanScore {
  look: number;
  /** What it adds to each limit. */
  shift: Bounds;
}

/** Returns the counts on either side of the lower limit, then of the upper limit. */
const listEdgeCounts = ({ lower, upper }: Bounds): number[] => [lower, lower + 1, upper - 1, upper];
const SHIFTS: Bounds[] = [
  { lower: -1, upper: 0 },
  { lower: 1, upper: 0 },
  { lower: 0, upper: -1 },
  { lower: 0, upper: 1 },
];

/** Scores every move of a plan for counts: the probability of reaching the count, times the saving of continuing. */
export function listLimitMoves(search: TargetSearch, looks: Looks, limits: readonly Bounds[]): LimitMove[] {
  const { optimizer, targets, timeWeights } = search;
  const { model, criterion } = optimizer;
  const { h0, h1 } = model.hypotheses;
  const { stopEarly } = criterion;
  const truncated = limits.map(({ lower, upper }, look) => {
    if (upper - lower < Infinity) return { lower, upper };
    const range = getRelevantRange(model, looks.getTime(look), stopEarly);
    return { lower: Math.max(lower, range.lower), upper: Math.min(upper, range.upper) };
  });

  const computeSavings = (part: Partial<Objective>): Float64Array => {
    const pass = new BackwardPass(model, looks, { falseAlarm: 0, miss: 0, time: [], stopEarly, ...part });
    const savings = new Float64Array(4 * looks.count);
    pass.initialize(limits[looks.count - 1].upper);
    for (let look = looks.count - 2; look >= 0; look--) {
      for (const [edge, count] of listEdgeCounts(truncated[look]).entries())
        savings[4 * look + edge] = pass.computeSaving(count, edge > 1);
      pass.stepBack(truncated[look], stopEarly === 'h1' ? -Infinity : limits[look].upper, 0);
    }
    return savings;
  };
  const time = timeWeights.map(({ theta, weight }) => ({ theta, cost: weight }));
  const falseAlarms = computeSavings({ falseAlarm: 1 / targets.falseAlarm });
  const misses = computeSavings({ miss: 1 / targets.miss });
  const times = computeSavings({ time });

  /** A limit that fell, or rose faster than a count can, would only delay a stop that is certain. */
  const preservesMonotonicity = (look: number, edge: number): boolean => {
    const [side, rises] = [edge < 2 ? 'lower' : 'upper', edge % 2 === 1] as const;
    const getSlack = (laterLook: number): [toFall: number, toRise: number] => {
      const rise = laterLook > 0 ? limits[laterLook][side] - limits[laterLook - 1][side] : NaN;
      return [rise, model.getMaxCount(looks.getStep(laterLook).length) - rise];
    };
    const [before, after] = [getSlack(look), getSlack(look + 1)];
    return rises ? before[1] !== 0 && after[0] !== 0 : before[0] !== 0 && after[1] !== 0;
  };
  const reference = stopEarly === 'h0' ? h1 : h0;
  const density = new ContinuationDensity(model.grid);
  const moves: LimitMove[] = [];
  limits.forEach(({ lower, upper }, look) => {
    const increment = getIncrement(model, reference, looks.getStep(look));
    const [isLast, isClosed] = [look === looks.count - 1, upper - lower === 1];
    listEdgeCounts({ lower, upper }).forEach((count, edge) => {
      const probability = Number.isFinite(count) ? increment.convolveAt(density.mesh, count, 1) : 0;
      const stops = edge === 1 || edge === 2;
      if (probability === 0 || (isLast && !stops) || (!(stops && isClosed) && !preservesMonotonicity(look, edge)))
        return;
      if (stops && isClosed) {
        // The count already stops, so the move changes its verdict.
        const rise = edge === 1 ? 1 : -1;
        const step = { length: looks.getTime(look) };
        const getMass = (theta: number): number =>
          probability * Math.exp(model.getTilt(theta, reference) * count - model.getCumulant(theta, reference, step));
        const falseAlarm = (-rise * getMass(h0)) / targets.falseAlarm;
        const ratios = { falseAlarm, miss: (rise * getMass(h1)) / targets.miss };
        moves.push({ look, shift: { lower: rise, upper: rise }, ratios, meanTime: 0 });
        return;
      }
      const [weight, index] = [stops ? probability : -probability, 4 * look + edge];
      const ratios = { falseAlarm: weight * falseAlarms[index], miss: weight * misses[index] };
      moves.push({ look, shift: SHIFTS[edge], ratios, meanTime: weight * times[index] });
    });
    if (!isLast) density.advance(increment, truncated[look], getIncrement(model, reference, looks.getStep(look + 1)));
  });
  return moves;
}

export function applyMoves(limits: readonly Bounds[], moves: readonly LimitMove[]): Bounds[] {
  const moved = limits.slice();
  for (const { look, shift } of moves) {
    const upper = moved[look].upper + shift.upper;
    moved[look] = { lower: Math.min(moved[look].lower + shift.lower, upper - 1), upper };
  }
  return moved;
}
