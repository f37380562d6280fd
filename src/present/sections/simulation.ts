import {
  computeDesignCharacteristics,
  getBinEnd,
  getDesignDistribution,
  getTestProbability,
  HYPOTHESES,
} from '../../core/index';
import type { Design, Histogram, Simulation, StoppingPlan } from '../../core/index';
import { formatNumber, formatPercent } from '../../numerics/format';
import { type Chart, createSeries } from '../chart';
import { getDecisions } from '../design-rule';
import { createGrid } from '../grid';
import { buildBoundarySeries } from '../rule/boundary-chart';
import type { Section, Table } from '../summary';
import type { Terminology } from '../terminology';

const CURVE_POINTS = 240;
/** If a bin has this probability or more, the density varies too much within it to compare with its bar. */
const MAX_SMOOTH_BIN_PROBABILITY = 0.25;

/** Shows simulated and exact values and, for each parameter value, a stopping-time histogram and sample paths. */
export function buildSimulationSection(
  design: Design,
  simulations: readonly Simulation[],
  terms: Terminology,
): Section {
  const method = design.plan
    ? `Each run draws the data exactly, and applies the rule${design.randomization ? ', coin included' : ''}.`
    : 'This rule observes nothing, so every run ends at once.';
  const paragraph = `${method} With enough runs to see both decisions often, a simulated figure is within two standard errors of the exact one in about 19 cases out of 20.`;
  const tables = [buildSimulationTable(design, simulations, terms)];
  const charts = simulations.flatMap((simulation, index) => {
    const { plan } = design;
    const { truth: theta, histogram } = simulation;
    if (!plan || !histogram) return [];
    const context = { design, plan, simulation, terms };
    const name = formatThetaName(design, theta, terms);
    const timesTitle = `Simulated ${terms.sampleSize.noun} to a verdict: ${name}`;
    return [
      { id: `simulated-times-${index}`, title: timesTitle, ...plotHistogram(context, histogram) },
      { id: `simulated-paths-${index}`, title: `Simulated paths: ${name}`, ...plotPaths(context) },
    ];
  });
  return { id: 'simulation', title: 'Simulation', paragraphs: [paragraph], tables, charts };
}

function formatThetaName({ plan }: Design, theta: number, terms: Terminology): string {
  const hypothesis = plan && HYPOTHESES.find((side) => plan.model.hypotheses[side] === theta);
  return hypothesis ? terms.formatNamedHypothesis(hypothesis) : terms.formatTheta(theta);
}

export function buildSimulationTable(design: Design, simulations: readonly Simulation[], terms: Terminology): Table {
  const rows = simulations.flatMap((simulation) => {
    const exact = computeDesignCharacteristics(design, simulation.truth);
    const formatRow = (label: string, key: 'h1Probability' | 'meanTime', exactValue: number): string[] => {
      const format = key === 'meanTime' ? formatNumber : formatPercent;
      const values = [format(simulation[key], 5), format(simulation[`${key}StandardError`], 2), format(exactValue, 5)];
      return [formatThetaName(design, simulation.truth, terms), label, ...values, formatNumber(simulation.runs)];
    };
    return [
      formatRow(terms.getProbabilityLabel('h1'), 'h1Probability', exact.probability.h1),
      formatRow(terms.getSampleSizeLabel('mean'), 'meanTime', exact.meanTime),
    ];
  });
  const columns = ['Truth', 'Figure', 'Simulated', 'Standard error', 'Exact', 'Runs'];
  return { id: 'simulation', title: 'Simulated and exact figures', columns, rows };
}

type PlotContext = { design: Design; plan: StoppingPlan; simulation: Simulation; terms: Terminology };
type ChartBody = Omit<Chart, 'id' | 'title'>;

/** With counts or looks the stopping time has atoms, so the reference is each bin's probability, not the density. */
function plotHistogram({ design, plan, simulation, terms }: PlotContext, histogram: Histogram): ChartBody {
  const { schedule } = plan;
  const { binWidth, counts, immediateCount, overflowCount } = histogram;
  const { truth: theta, runs } = simulation;
  const { cdf, density, approximate } = getDesignDistribution(design, theta);
  const skipProbability = 1 - getTestProbability(design);
  // With periodic looks, a bar is centered on the looks in its bin.
  const offset = schedule.kind === 'periodic' ? schedule.every / 2 : 0;
  const centers = counts.map((_, bin) => (bin + 0.5) * binWidth + offset);
  const fractions = counts.map((count) => count / runs);
  const cumulative = [skipProbability, ...counts.map((_, bin) => cdf(getBinEnd(histogram, bin)))];
  const probabilities = counts.map((_, bin) => Math.max(cumulative[bin + 1] - cumulative[bin], 0));
  const showsDensity =
    !terms.eventNoun && schedule.kind === 'continuous' && Math.max(...probabilities) < MAX_SMOOTH_BIN_PROBABILITY;
  const grid = createGrid(0, counts.length * binWidth, CURVE_POINTS);
  const getScaledDensity = (time: number): number => density(time) * binWidth;
  const exact = showsDensity
    ? createSeries('Exact density × bin width', 'accent', 'line', grid, grid.map(getScaledDensity))
    : createSeries(approximate ? 'Calculated chance' : 'Exact chance', 'accent', 'points', centers, probabilities);
  const formatExclusionNote = (count: number, probability: number, reason: string): string =>
    count > 0
      ? ` Not shown: ${formatPercent(count / runs)} of the runs ${reason} (calculated: ${formatPercent(probability)}).`
      : '';
  const caption =
    'The share of all runs that stop in each bin, whichever way they decide: not conditional on the decision.' +
    formatExclusionNote(immediateCount, skipProbability, 'ended at once by the coin') +
    formatExclusionNote(overflowCount, Math.max(1 - cumulative[counts.length], 0), 'lasted longer');
  const series = [createSeries('Simulated', 'main', 'bars', centers, fractions), exact];
  return { caption, x: terms.timeAxis, y: { label: 'Share of runs', min: 0 }, series };
}

function plotPaths({ design, plan, simulation, terms }: PlotContext): ChartBody {
  const paths = simulation.samplePaths();
  const endTime = 1.05 * Math.max(...paths.flatMap(({ times }) => times.slice(-1)));
  const shape = terms.eventNoun !== null && plan.schedule.kind === 'continuous' ? 'steps' : 'thin';
  const lines = paths.map(({ times, observed }) => createSeries('Runs', 'muted', shape, times, observed));
  const labels = terms.getBoundaryLabels(getDecisions(design));
  const endPoints = HYPOTHESES.flatMap((side) => {
    const stoppedPaths = paths.filter(({ decision }) => decision === side);
    const x = stoppedPaths.flatMap(({ times }) => times.slice(-1));
    const y = stoppedPaths.flatMap(({ observed }) => observed.slice(-1));
    return stoppedPaths.length > 0 ? createSeries(labels[side], side, 'points', x, y) : [];
  });
  const caption = 'A few more runs that observe, each drawn until it meets a limit.';
  const series = [...buildBoundarySeries(plan, labels, endTime), ...lines, ...endPoints];
  return { caption, x: terms.timeAxis, y: terms.statisticAxis, series };
}
