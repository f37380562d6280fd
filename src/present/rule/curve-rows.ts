import { toPerHypothesis, getLowerLimit, getUpperLimit, type LimitRow, type StoppingPlan } from '../../core/index';
import { pickRoundNumber } from '../../numerics/round-numbers';
import { getEntryTolerance } from './precision';

/** Maximum chord error before bias correction, in entry tolerances (measured by evaluating the printed tables). */
const CHORD_ERROR_FACTOR = 3;
/** The factor for the last interval of a one-sided boundary, where no second limit cancels the error. */
const ONE_SIDED_FINAL_FACTOR = 0.05;

/** Returns rows at round times whose linear interpolation matches the curved boundary within tolerance. */
export function tabulateCurvedBoundary(plan: StoppingPlan, deadline: number): LimitRow[] {
  const curves = [getLowerLimit, getUpperLimit].map((getLimit) => (time: number) => getLimit(plan.boundary, time));
  const isOneSided = curves.some((curve) => !Number.isFinite(curve(0)));
  // Few runs stop in a short interval, so its tolerance is larger. Otherwise subdivision would not end at the deadline.
  const subdivideInterval = (from: number, to: number): number[] => {
    const factor = isOneSided && to === deadline ? ONE_SIDED_FINAL_FACTOR : CHORD_ERROR_FACTOR;
    const tolerance = (factor * getEntryTolerance(plan)) / Math.sqrt((to - from) / deadline);
    if (!curves.some((curve) => Math.abs(getChordError(curve, from, to)) > tolerance)) return [to];
    const middle = pickRoundNumber(from, to);
    return [...subdivideInterval(from, middle), ...subdivideInterval(middle, to)];
  };
  const times = [0, ...subdivideInterval(0, deadline)];
  const [lower, upper] = curves.map((curve) => computeUnbiasedLimits(curve, times));
  return times.map((time, row) => ({ time, ...toPerHypothesis(plan, lower[row], upper[row]) }));
}

/** Returns `curve` minus its chord at the midpoint of [`from`, `to`], or 0 if the limit is infinite. */
function getChordError(curve: (time: number) => number, from: number, to: number): number {
  return curve((from + to) / 2) - (curve(from) + curve(to)) / 2 || 0;
}

/**
 * Returns `curve` at `times`, shifted by the mean error of the adjacent chords (2/3 of the midpoint error for a
 * parabola). Unshifted chords lie on one side of the curve and bias the error probabilities. The limits still meet at
 * the deadline.
 */
function computeUnbiasedLimits(curve: (time: number) => number, times: number[]): number[] {
  const errors = times.slice(1).map((to, index) => getChordError(curve, times[index], to));
  return times.map(
    (time, row) => curve(time) + (row < errors.length ? (errors[row] + (errors[row - 1] ?? errors[row])) / 3 : 0),
  );
}
