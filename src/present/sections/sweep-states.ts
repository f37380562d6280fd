import { isScheduled, type Solution } from '../../core/index';
import type { SweepAxis } from '../../spec/spec';
import type { ChartBand, Chart, ColorRole } from '../chart';
import { getControlState } from '../control/index';

/** Bisection tolerance for a band's edge, as a fraction of the axis range: about one pixel. */
const RESOLUTION = 1 / 500;
const BAND_COLORS: ColorRole[] = ['muted', 'accent', 'main'];
const MAX_MARKS = 4;

/** Returns a short label if `solution` is degenerate or is an error message; null for an ordinary test. */
export function getDegenerateState(solution: Solution | string): string | null {
  if (typeof solution === 'string') return 'error';
  const { design, problem } = solution;
  if (!design || design.plan) return getControlState(solution) ?? (design?.randomization ? 'needs a coin' : null);
  if (isScheduled(problem)) return 'decides at once';
  return design.region ? 'prior decides' : 'testing never pays';
}

/**
 * Returns one band for each run of `values` in the same degenerate state. A state may change anywhere between two
 * values or apply to just one, so bisection finds each edge: the last point known to be in that state.
 */
export function buildStateBands(
  { values, scale }: Pick<SweepAxis, 'scale'> & { values: number[] },
  states: (string | null)[],
  solvePoint: (values: readonly number[]) => Solution | string,
): Pick<Chart, 'bands' | 'marks'> {
  const [toAxis, fromAxis] = scale === 'log' ? [Math.log, Math.exp] : [Number, Number];
  const resolution = RESOLUTION * (toAxis(values[values.length - 1]) - toAxis(values[0]));
  const findBandEdge = (index: number, neighbor: number): number => {
    let [inside, outside] = [values[index], values[neighbor] ?? values[index]];
    while (Math.abs(toAxis(outside) - toAxis(inside)) > resolution) {
      const middle = fromAxis((toAxis(inside) + toAxis(outside)) / 2);
      if (middle === inside || middle === outside) break;
      if (getDegenerateState(solvePoint([middle])) === states[index]) inside = middle;
      else outside = middle;
    }
    return inside;
  };
  const names = [...new Set(states)].filter((state) => state !== null);
  const allBands = states.flatMap((state, first): ChartBand[] => {
    if (state === null || states[first - 1] === state) return [];
    let last = first;
    while (states[last + 1] === state) last++;
    const tone = BAND_COLORS[names.indexOf(state) % BAND_COLORS.length];
    return [{ from: findBandEdge(first, first - 1), to: findBandEdge(last, last + 1), label: state, tone }];
  });
  // A few zero-width bands are easier to see as reference lines.
  const pointBands = allBands.filter(({ from, to }) => from === to);
  const marked = pointBands.length <= MAX_MARKS ? pointBands : [];
  return {
    bands: allBands.filter((band) => !marked.includes(band)),
    marks: marked.map(({ from, label }) => ({ axis: 'x', value: from, label })),
  };
}
