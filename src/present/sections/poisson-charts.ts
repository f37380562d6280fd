import { createRiskDifference, type Bounds, type Design, type PoissonProblem } from '../../core/index';
import { type Chart, createSeries } from '../chart';
import { createGrid } from '../grid';

/** For an open-ended test, charts what determines the least favorable prior, or why observing is never optimal. */
export function buildPoissonPriorCharts(problem: PoissonProblem, { costs, region, priorLogOdds }: Design): Chart[] {
  if (!region) return [buildBreakEvenChart(problem)];
  return [buildRiskDifferenceChart({ ...problem, costs, targets: null }, region, priorLogOdds)];
}

function buildRiskDifferenceChart(problem: PoissonProblem, region: Bounds, priorLogOdds: number): Chart {
  const getDifference = createRiskDifference(problem);
  const inset = 1e-6 * (region.upper - region.lower);
  const logOdds = createGrid(region.lower + inset, region.upper - inset, 121);
  const differences = logOdds.map((value) => getDifference(value));
  const isPriorInRegion = priorLogOdds >= region.lower && priorLogOdds <= region.upper;
  return {
    id: 'risk-difference',
    title: 'The least favourable prior',
    caption:
      'h(φ) is the risk given H1 less the risk given H0, for the test designed at odds φ. The minimax rule makes it 0, with a coin if the curve does not get there.',
    x: { label: 'Prior odds of H1, φ', logarithmic: region.upper - region.lower > 3 },
    y: { label: 'h(φ) (cost units)' },
    series: [createSeries('h(φ)', 'main', 'line', logOdds.map(Math.exp), differences)],
    marks: [
      { axis: 'y', value: 0, label: 'equal risks' },
      ...(isPriorInRegion ? [{ axis: 'x' as const, value: Math.exp(priorLogOdds), label: 'prior' }] : []),
    ],
  };
}

function buildBreakEvenChart({ rates, costs }: PoissonProblem): Chart {
  const gainPerRateDifference = 1 / (1 / costs.miss + 1 / costs.falseAlarm);
  const breakEvenDifference = costs.time / gainPerRateDifference;
  const rateDifferences = [0, 1.6 * breakEvenDifference];
  const gains = rateDifferences.map((difference) => difference * gainPerRateDifference);
  return {
    id: 'worth',
    title: 'Why observing never pays',
    caption: 'Even where the decision is closest, a moment of watching saves less in errors than it costs in time.',
    x: { label: 'Difference between the two rates', min: 0 },
    y: { label: 'Cost units per unit of time', min: 0 },
    series: [
      createSeries('Most that watching saves', 'main', 'line', rateDifferences, gains),
      createSeries('Cost of time', 'accent', 'dashed', rateDifferences, [costs.time, costs.time]),
    ],
    marks: [{ axis: 'x', value: Math.abs(rates.h1 - rates.h0), label: 'your rates' }],
    bands: [{ from: breakEvenDifference, to: rateDifferences[1], label: 'observing pays', tone: 'main' }],
  };
}
