import { roundToSignificantDigits } from '../../../numerics/round-numbers';
import type { Control } from '../../optimize/problem';
import { isAdmissible, splitRangesBySign } from './admissible-set';
import { findInfimum } from './branch-and-bound';
import type { InfimumCandidate } from './incumbent';
import type { InformationCost } from './information-cost';

/** The sequence covers 1e-100 ≤ |u| ≤ 1e100. */
const MAX_DECADE = 100;

/** Number of decades searched for local minima where the objective oscillates. */
const OSCILLATION_DECADES = 12;

/**
 * Yields admissible intensities with few digits that converge to `target.u`. If the objective oscillates there, round
 * numbers would miss its local minima, so the minimum of each decade comes first.
 */
export function* generateSequence(
  objective: InformationCost,
  control: Control,
  target: InfimumCandidate,
): Generator<number> {
  const { u: point, side } = target;
  if ((point === 0 || !Number.isFinite(point)) && !objective.getLimit(point, side).isTight)
    yield* generateDecadeMinima(objective, control, target);
  for (const u of generateRoundSequence(target)) if (u !== 0 && u !== point && isAdmissible(control, u)) yield u;
}

/** Returns the first u of the minimizing sequence with an objective of at most `maxValue`, or else the best u. */
export function findIntensityWithin(
  objective: InformationCost,
  control: Control,
  target: InfimumCandidate,
  maxValue: number,
): number {
  if (target.kind !== 'limit') return target.u;
  let best = { u: NaN, value: Infinity };
  for (const u of generateSequence(objective, control, target)) {
    const { value, error } = objective.evaluatePoint(u);
    if (value <= maxValue + 1e-12 * Math.abs(maxValue) && error < Math.abs(value)) return u;
    if (value < best.value || Number.isNaN(best.u)) best = { u, value };
  }
  return best.u;
}

function* generateRoundSequence({ u: point, side }: InfimumCandidate): Generator<number> {
  if (!Number.isFinite(point)) {
    for (let decade = 0; decade <= MAX_DECADE; decade++)
      for (const digit of [1, 2, 5]) yield -side * Number(`${digit}e${decade}`);
    return;
  }
  const firstDecade = point === 0 ? 0 : Math.floor(Math.log10(Math.abs(point))) - 1;
  for (let decade = firstDecade; decade >= (point === 0 ? -MAX_DECADE : firstDecade - 12); decade--) {
    for (const digit of [1, 0.5, 0.2]) {
      const step = digit * 10 ** decade;
      const nextMultiple = side * (Math.floor((side * point) / step + 1e-9) + 1) * step;
      yield roundToSignificantDigits(nextMultiple, 15);
    }
  }
}

function* generateDecadeMinima(
  objective: InformationCost,
  control: Control,
  target: InfimumCandidate,
): Generator<number> {
  const { u: point, side } = target;
  const sign = Math.sign(point) || side;
  const ranges = splitRangesBySign(control).filter((range) => range.sign === sign);
  const range = ranges.find(({ lower, upper }) => (point === 0 ? lower === 0 : upper === Infinity));
  if (!range) return;
  const ratio = point === 0 ? 0.1 : 10;
  let from = sign * (point === 0 ? Math.min(range.upper / 2, 1) : Math.max(2 * range.lower, 1));
  for (let decade = 0; decade < OSCILLATION_DECADES; decade++, from *= ratio) {
    const [lower, upper] = [Math.min(from, from * ratio), Math.max(from, from * ratio)];
    const interval = { lower, upper, includesLower: true, includesUpper: true };
    const decadeControl = { cost: control.cost, levels: [], ranges: [interval] };
    const minimum = findInfimum(objective, decadeControl);
    yield findIntensityWithin(objective, decadeControl, minimum, minimum.value + 1e-3 * Math.abs(minimum.value));
  }
}
