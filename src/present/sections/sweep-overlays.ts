import { HYPOTHESES, getHypotheses, getDesignDistribution, type Hypothesis, type Solution } from '../../core/index';
import { formatNumber } from '../../numerics/format';
import { type Chart, createSeries } from '../chart';
import { createGrid } from '../grid';
import { capitalize, HYPOTHESIS_NAMES } from '../text-format';
import type { Terminology } from '../terminology';
import { buildValueSeries, VALUE_AXES } from './value';

const CURVE_POINTS = 200;
/** Ratio of horizons above which the time axis is logarithmic, since the shortest test would appear as a spike. */
const MAX_LINEAR_RATIO = 20;

interface OverlayEntry {
  solution: Solution;
  label: string;
  /** Position on the gradient. */
  color: number;
}

/** Overlays the value functions and the stopping-time distributions for a few values of one param. */
export function buildOverlayCharts(
  { name, values }: { name: string; values: number[] },
  solvePoint: (values: readonly number[]) => Solution | string,
  terms: Terminology,
): Chart[] {
  const entries = values.flatMap((value, index): OverlayEntry[] => {
    const solution = solvePoint([value]);
    const color = index / Math.max(values.length - 1, 1);
    return typeof solution === 'string' ? [] : [{ solution, label: `${name} = ${formatNumber(value)}`, color }];
  });
  const charts = [buildValueOverlay(entries), ...HYPOTHESES.map((side) => buildTimeOverlay(entries, side, terms))];
  return charts.filter(({ series }) => series.length > 0);
}

function buildValueOverlay(entries: OverlayEntry[]): Chart {
  const series = entries.flatMap(({ solution: { design, regime }, label, color }) => {
    if (regime === 'free') return createSeries(label, color, 'line', [0, 1], [0, 0]);
    return design?.isBayes ? buildValueSeries(design, label, color) : [];
  });
  const caption = 'The least risk V at each prior.';
  return { id: 'sweep-values', title: 'Value functions', caption, ...VALUE_AXES, series };
}

/** Plots densities for a continuous-time signal on a linear axis; otherwise CDFs, which show atoms and scales. */
function buildTimeOverlay(entries: OverlayEntry[], hypothesis: Hypothesis, terms: Terminology): Chart {
  const tests = entries.flatMap(({ solution: { design, problem }, label, color }) => {
    if (!design?.plan) return [];
    const distribution = getDesignDistribution(design, getHypotheses(problem)[hypothesis]);
    const isContinuous = design.plan.schedule.kind === 'continuous';
    return [{ label, color, distribution, isContinuous }];
  });
  const horizons = tests.map(({ distribution }) => distribution.quantile(0.99)).filter((horizon) => horizon > 0);
  const [minHorizon, endTime] = [Math.min(...horizons), Math.max(...horizons, 0)];
  const logarithmic = endTime > MAX_LINEAR_RATIO * minHorizon;
  const showsDensity = !logarithmic && !terms.eventNoun && tests.every(({ isContinuous }) => isContinuous);
  const from = logarithmic ? minHorizon / 100 : 0;
  // Short tests peak early, so the grid is finer near 0.
  const times = createGrid(0, 1, CURVE_POINTS).map((fraction) =>
    logarithmic ? from * (endTime / from) ** fraction : endTime * fraction * fraction,
  );
  return {
    id: `sweep-times-${hypothesis}`,
    title: `${capitalize(terms.sampleSize.noun)} to a verdict under ${HYPOTHESIS_NAMES[hypothesis]}`,
    caption: `Given ${HYPOTHESIS_NAMES[hypothesis]}, not conditional on the verdict.`,
    x: { ...terms.timeAxis, logarithmic, min: from, max: endTime },
    y: { label: showsDensity ? 'Density (per unit of time)' : 'Chance of having stopped', min: 0 },
    series: tests.map(({ label, color, distribution }) => {
      const y = times.map((time) => (showsDensity ? distribution.density(time) : distribution.cdf(time)));
      return createSeries(label, color, 'line', times, y);
    }),
  };
}
