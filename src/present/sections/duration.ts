import {
  buildWhatIfResults,
  computeDesignCharacteristics,
  getDesignDistribution,
  getHorizon,
  getSideHypotheses,
  HYPOTHESES,
} from '../../core/index';
import type { Design, Hypothesis, PerHypothesis, StoppingPlan, StoppingTimeDistribution } from '../../core/index';
import { formatNumber, formatPercent } from '../../numerics/format';
import { type Chart, type ChartAxis, createSeries } from '../chart';
import { createGrid, addGridPoints } from '../grid';
import { describeOptimality } from '../optimality';
import type { SolvedSpec } from '../solved-spec';
import type { Section, Table } from '../summary';
import { type Terminology, createTerminology } from '../terminology';
import { capitalize, HYPOTHESIS_NAMES } from '../text-format';

const CURVE_POINTS = 161;
/** With more atoms than this, the individual jumps are too small to see. */
const MAX_VISIBLE_ATOMS = 150;
const MAX_SAWTOOTH_PERIODS = 30;
/** The two curves coincide in a symmetric test, so the one drawn last is dashed. */
const LINE_STYLES = { h0: 'line', h1: 'dashed' } as const;
/** An incorrect verdict often has the same time distribution as the correct one, so it gets a separate color. */
const ERROR_COLORS = { h0: 'accent', h1: 'main' } as const;
const SERIES_LABELS = { h0: 'Under H0', h1: 'Under H1' };

/** What the charts share: the distribution under each hypothesis, the time axis, and the times to plot. */
interface DurationPlot {
  distributions: PerHypothesis<StoppingTimeDistribution>;
  x: ChartAxis & { max: number };
  times: number[];
}

/** Shows the stopping-time distribution under each hypothesis, overall and conditional on the verdict. */
export function buildDurationSection(solved: SolvedSpec, design: Design, plan: StoppingPlan): Section {
  const terms = createTerminology(solved.spec);
  const thetas = plan.model.hypotheses;
  const distributions = { h0: getDesignDistribution(design, thetas.h0), h1: getDesignDistribution(design, thetas.h1) };
  const endTime = 1.1 * getHorizon(plan);
  const atomTimes = distributions.h0.atoms(endTime).map(({ time }) => time);
  const jumpTimes = atomTimes.length > MAX_VISIBLE_ATOMS ? [] : atomTimes.flatMap((time) => [time * (1 - 1e-7), time]);
  const times = addGridPoints(createGrid(0, endTime, CURVE_POINTS), jumpTimes);
  const plot = { distributions, x: { ...terms.timeAxis, max: endTime }, times };
  const charts = [buildCdfChart(plot), buildVerdictChart(plot, design, terms)];
  if (plan.schedule.kind === 'continuous') charts.push(buildDensityChart(plot, plan));
  if (atomTimes.length > 0) charts.push(buildAtomChart(plot, terms));
  const paragraphs = [...describeSaving(solved, design), describeOptimality(solved.solution, design, terms)];
  const tables = [buildVerdictTable(design, terms)];
  return { id: 'duration', title: 'How long it takes', paragraphs, tables, charts };
}

function buildCdfChart({ distributions, x, times }: DurationPlot): Chart {
  const title = 'Chance of having stopped';
  const caption = 'Given each hypothesis, whatever is decided: not conditional on the verdict.';
  const series = HYPOTHESES.map((hypothesis) => {
    const cdf = times.map((time) => distributions[hypothesis].cdf(time));
    return createSeries(SERIES_LABELS[hypothesis], hypothesis, LINE_STYLES[hypothesis], times, cdf);
  });
  return { id: 'time-cdf', title, caption, x, y: { label: title, min: 0, max: 1 }, series };
}

function buildVerdictChart({ distributions, x, times }: DurationPlot, design: Design, terms: Terminology): Chart {
  const { noun } = terms.sampleSize;
  const series = HYPOTHESES.flatMap((hypothesis) => {
    const { probability } = computeDesignCharacteristics(design, terms.hypotheses[hypothesis]);
    return HYPOTHESES.filter((verdict) => probability[verdict] > 0).map((verdict) => {
      const label = `${capitalize(terms.formatAction(verdict))}, under ${HYPOTHESIS_NAMES[hypothesis]}`;
      const cdf = times.map((time) => Math.min(distributions[hypothesis].cdf(time, verdict) / probability[verdict], 1));
      if (verdict === hypothesis) return createSeries(label, verdict, 'line', times, cdf);
      return createSeries(label, ERROR_COLORS[verdict], 'dashed', times, cdf);
    });
  });
  // Incorrect verdicts come last, so that their dashed curves are drawn on top.
  series.sort((a, b) => Number(a.shape === 'dashed') - Number(b.shape === 'dashed'));
  const caption = `Conditional on the verdict as well as the hypothesis, so every curve rises to 1. Two coincide where, given the verdict, the ${noun} says nothing about the truth.`;
  const y = { label: 'Chance of having stopped, given the verdict', min: 0, max: 1 };
  return { id: 'time-by-decision', title: `${capitalize(noun)} to each verdict`, caption, x, y, series };
}

/** For counts the density is a sawtooth, whose period is the time in which the upper limit rises by 1. */
function buildDensityChart({ distributions, x, times }: DurationPlot, plan: StoppingPlan): Chart {
  const { isDiscrete, llr } = plan.model;
  const period = isDiscrete ? 1 / llr.slope : Infinity;
  const isAveraged = x.max / period > MAX_SAWTOOTH_PERIODS && !distributions.h0.approximate;
  const grid = isDiscrete && !isAveraged ? createGrid(0, x.max, 4 * CURVE_POINTS) : times;
  const { upper } = getSideHypotheses(plan);
  const series = HYPOTHESES.map((hypothesis) => {
    const { cdf, density } = distributions[hypothesis];
    const getMeanDensity = (time: number): number => Math.max(cdf(time + period, upper) - cdf(time, upper), 0) / period;
    const y = grid.map((time) => (isAveraged ? getMeanDensity(time) : density(time)));
    return createSeries(SERIES_LABELS[hypothesis], hypothesis, isDiscrete ? 'line' : LINE_STYLES[hypothesis], grid, y);
  });
  const caption = [
    'Given each hypothesis, not conditional on the verdict.',
    ...(distributions.h0.atoms(x.max).length > 0 ? ['Stops at exact times are charted apart.'] : []),
    ...(isAveraged ? ['Each value is the mean over the time that the limits take to rise by one event.'] : []),
  ].join(' ');
  const y = { label: 'Density (per unit of time)', min: 0 };
  return { id: 'time-density', title: 'Density of the stopping time', caption, x, y, series };
}

function buildAtomChart({ distributions, x }: DurationPlot, { sampleSize }: Terminology): Chart {
  const series = HYPOTHESES.map((hypothesis) => {
    const masses = new Map<number, number>();
    for (const { time, probability } of distributions[hypothesis].atoms(x.max))
      masses.set(time, (masses.get(time) ?? 0) + probability);
    const shape = masses.size > MAX_VISIBLE_ATOMS ? 'thin' : 'stems';
    return createSeries(SERIES_LABELS[hypothesis], hypothesis, shape, [...masses.keys()], [...masses.values()]);
  });
  const title = sampleSize.countNoun ? `Stops at each ${sampleSize.noun}` : 'Stops at exact times';
  const caption = `The chance of stopping at just this ${sampleSize.noun}, given each hypothesis: not conditional on the verdict.`;
  return { id: 'time-atoms', title, caption, x, y: { label: 'Chance', min: 0 }, series };
}

function buildVerdictTable(design: Design, terms: Terminology): Table {
  const rows = HYPOTHESES.flatMap((hypothesis) => {
    const theta = terms.hypotheses[hypothesis];
    const { givenDecision } = buildWhatIfResults(design, theta, { times: [], discountRates: [] });
    const { probability } = computeDesignCharacteristics(design, theta);
    return HYPOTHESES.flatMap((side) => {
      const distribution = givenDecision[side];
      if (!distribution) return [];
      const labels = [HYPOTHESIS_NAMES[hypothesis], terms.formatVerdict(side)];
      const { medianTime, p95Time } = distribution;
      return [[...labels, formatPercent(probability[side], 4), formatNumber(medianTime), formatNumber(p95Time)]];
    });
  });
  const quantileLabels = ['median', '95th percentile of the'].map((kind) => terms.getSampleSizeLabel(kind));
  const columns = ['True', 'Verdict', 'Chance', ...quantileLabels];
  return { id: 'time-by-decision', title: 'How long each verdict takes', columns, rows };
}

export function describeSaving({ results, spec }: SolvedSpec, { performance }: Design): string[] {
  const fixedTime = results.fixed?.time;
  if (!fixedTime) return [];
  const terms = createTerminology(spec);
  const { comparative, sizeNoun } = terms.sampleSize;
  const intensityNote = results.fixed?.u ? `, at its own best intensity of ${formatNumber(results.fixed.u)},` : '';
  const formatSaving = (hypothesis: Hypothesis): string => {
    const relativeSaving = 1 - performance[hypothesis].meanTime / fixedTime;
    return `${formatPercent(Math.abs(relativeSaving), 2)} ${relativeSaving < 0 ? comparative.replace(/^\w+/, 'more') : comparative} under ${HYPOTHESIS_NAMES[hypothesis]}`;
  };
  return [
    `A test of fixed ${sizeNoun} needs ${terms.formatDuration(fixedTime)}${terms.formatClockTime(fixedTime)}${intensityNote} for errors as small. On average this one takes ${formatSaving('h0')}, and ${formatSaving('h1')}.`,
  ];
}
