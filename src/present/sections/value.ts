import { getBreakEvenLogOdds, isScheduled, computeBayesRisk, type Design } from '../../core/index';
import { formatProbability, formatNumber, formatPercent } from '../../numerics/format';
import { logistic, logit } from '../../numerics/special';
import { type Chart, type ChartSeries, type ColorRole, createSeries, type SeriesShape } from '../chart';
import { createGrid, addGridPoints } from '../grid';
import { formatThreshold } from '../rounding';
import type { SolvedSpec } from '../solved-spec';
import type { Section, Table } from '../summary';
import { createTerminology } from '../terminology';

export const VALUE_AXES = { x: { label: 'Chance of H1', min: 0, max: 1 }, y: { label: 'Risk (cost units)', min: 0 } };
/** Log odds at which a probability is indistinguishable from 0 or 1 on a chart. */
const MAX_LOG_ODDS = 30;

/** Shows the value function, the risk under a misspecified prior, and what determines the least favorable prior. */
export function buildValueSection(solved: SolvedSpec, design: Design): Section {
  const { spec, results } = solved;
  const { problem } = spec;
  const valueSeries = buildValueSeries(design, 'Least risk V', 'main');
  const marks = [{ axis: 'x' as const, value: logistic(design.priorLogOdds), label: 'prior' }];
  const valueCharts = [buildValueChart(design, valueSeries), buildPriorSensitivityChart(design, valueSeries)];
  const commonCharts = valueCharts.map((chart) => ({ ...chart, marks }));
  const { buildPriorCharts } = createTerminology(spec).model;
  const priorCharts = buildPriorCharts && !isScheduled(problem) ? buildPriorCharts(problem, design) : [];
  // If the design does not observe, the chart that explains why comes first.
  const charts = design.plan ? [...commonCharts, ...priorCharts] : [...priorCharts, ...commonCharts];
  const riskReduction = design.getStoppingCost(design.priorLogOdds) - design.risk;
  const priorPhrase = `At P(H1) = ${formatProbability(results.prior ?? 0)}${problem.prior.lower < problem.prior.upper ? ', the least favourable prior' : ''}`;
  const riskSentence =
    design.plan && riskReduction > 1e-12 * design.risk
      ? `${priorPhrase}, the test has a risk of ${formatNumber(design.risk)}, which is ${formatNumber(riskReduction, 3)} less than deciding at once.`
      : `${priorPhrase}, no test has less risk than deciding at once: ${formatNumber(design.risk)}.`;
  const tables = design.regions.length > 1 ? [buildRegionTable(design)] : [];
  const title = problem.targets ? 'Details: the costs behind this rule' : 'Why this rule';
  const paragraphs = [...describeImpliedCosts(solved), riskSentence, ...describeScheduleCost(solved)];
  return { id: 'value', title, paragraphs, tables, charts };
}

function describeImpliedCosts({ results: { costs }, spec }: SolvedSpec): string[] {
  if (!spec.problem.targets) return [];
  return [
    `The search for the targets found this test where a false alarm costs ${formatNumber(costs.false_alarm ?? 0)}, a miss ${formatNumber(costs.miss ?? 0)} and ${createTerminology(spec).sampleSize.singleUnit} ${formatNumber(costs.time)}. The risks below are at those costs.`,
  ];
}

function describeScheduleCost({ results }: SolvedSpec): string[] {
  if (!results.openEnded) return [];
  const { risk, extraRisk } = results.openEnded;
  return [
    `The schedule adds ${formatNumber(extraRisk, 3)} (${formatPercent(extraRisk / risk)}) to the risk of ${formatNumber(risk)} that a test free to stop at any point, with no deadline, would have at the same costs.`,
  ];
}

function createLogOddsGrid({ regions, costs, priorLogOdds }: Design): number[] {
  const regionPoints = regions.flatMap(({ lower, upper }) =>
    createGrid(lower, upper, Math.max(Math.floor(40 / regions.length), 3)),
  );
  const coarse = [-MAX_LOG_ODDS, ...createGrid(0.02, 0.98, 49).map(logit), MAX_LOG_ODDS];
  return addGridPoints(coarse, [...regionPoints, getBreakEvenLogOdds(costs), priorLogOdds]);
}

/** Returns the value function V against the prior probability of H1. */
export function buildValueSeries(design: Design, label: string, color: ColorRole): ChartSeries {
  const logOdds = createLogOddsGrid(design);
  const risks = logOdds.map((value) => design.getValue(value));
  return createSeries(label, color, 'line', logOdds.map(logistic), risks);
}

function buildValueChart(design: Design, valueSeries: ChartSeries): Chart {
  const plotStoppingCost = (label: string, color: ColorRole, shape: SeriesShape, logOdds: number[]): ChartSeries => {
    const costs = logOdds.map((value) => design.getStoppingCost(value));
    return createSeries(label, color, shape, logOdds.map(logistic), costs);
  };
  const regionEnds = design.regions.flatMap(({ lower, upper }) => [lower, upper]);
  const series = [valueSeries, plotStoppingCost('Deciding at once g', 'muted', 'dashed', createLogOddsGrid(design))];
  if (regionEnds.length > 0) series.push(plotStoppingCost('Thresholds', 'accent', 'points', regionEnds));
  const caption = regionEnds.length
    ? 'Observing pays where the least risk V lies below the risk g of deciding at once.'
    : 'The least risk V equals the risk g of deciding at once at every prior: observing never pays.';
  const style = { label: 'observe', tone: 'main' } as const;
  const bands = design.regions.map(({ lower, upper }) => ({ ...style, from: logistic(lower), to: logistic(upper) }));
  return { id: 'value', title: 'The value of observing', caption, ...VALUE_AXES, series, bands };
}

function buildPriorSensitivityChart(design: Design, valueSeries: ChartSeries): Chart {
  const minimaxRisk = Math.max(...valueSeries.y.map(Number));
  const endRisks = [-Infinity, Infinity].map((logOdds) => computeBayesRisk(design.performance, logOdds));
  const series = [
    createSeries('This rule', 'accent', 'line', [0, 1], endRisks),
    { ...valueSeries, label: 'Best possible' },
    createSeries('Minimax rule', 'muted', 'dashed', [0, 1], [minimaxRisk, minimaxRisk]),
  ];
  const caption =
    "This rule's risk at each true prior, beside the best possible. The minimax rule's risk does not depend on the prior.";
  const x = { ...VALUE_AXES.x, label: 'True chance of H1' };
  return { id: 'wrong-prior', title: 'If the prior is wrong', caption, x, y: VALUE_AXES.y, series };
}

function buildRegionTable({ regions }: Design): Table {
  const rows = regions.map(({ lower, upper, lowerDecision, upperDecision }) => [
    formatThreshold(logistic(lower), 'lower'),
    formatProbability(lowerDecision),
    formatThreshold(logistic(upper), 'upper'),
    formatProbability(upperDecision),
  ]);
  const columns = ['From P(H1)', 'Decision there', 'To P(H1)', 'Decision there'];
  return { id: 'regions', title: 'Where observing pays', columns, rows };
}
