import { computeDesignCharacteristics, createModel, isScheduled, type Design } from '../../core/index';
import { formatNumber, formatPercent } from '../../numerics/format';
import { type Chart, createSeries } from '../chart';
import { createGrid, addGridPoints } from '../grid';
import type { SolvedSpec } from '../solved-spec';
import type { Section, Table } from '../summary';
import { createTerminology } from '../terminology';
import { withUnit } from '../text-format';

/** Axis padding outside each hypothesis, as a fraction of the distance between the two. */
const MARGIN = 0.75;

/** Shows the operating characteristics as functions of the parameter value, and the what-if table. */
export function buildOcSection(solved: SolvedSpec, design: Design): Section | null {
  const table = buildWhatIfTable(solved);
  if (!design.plan && !table) return null;
  const charts = design.plan ? buildOcCharts(solved, design) : [];
  return { id: 'truth', title: 'At any true value', paragraphs: [], tables: table ? [table] : [], charts };
}

function buildOcCharts({ spec, results }: SolvedSpec, design: Design): Chart[] {
  const terms = createTerminology(spec);
  const { noun, sizeNoun } = terms.sampleSize;
  const hypotheses = terms.hypothesisValues;
  const [min, max] = [Math.min(...hypotheses), Math.max(...hypotheses)];
  const { lower, upper } = createModel(spec.problem).thetaRange;
  // An MTBF of 0 is an infinite rate, so the axis starts above 0.
  const from = Math.max(min - MARGIN * (max - min), spec.usesMtbf ? min / 4 : lower);
  const to = Math.min(max + MARGIN * (max - min), upper);
  const values = addGridPoints(createGrid(from, to, isScheduled(spec.problem) ? 31 : 81), hypotheses);
  const characteristics = values.map((value) => computeDesignCharacteristics(design, terms.toSpecScale(value)));
  const h1Probabilities = characteristics.map(({ probability }) => probability.h1);
  const meanTimes = characteristics.map(({ meanTime }) => meanTime);
  const timeSeries = [createSeries('This test', 'main', 'line', values, meanTimes)];
  const fixedTime = results.fixed?.time;
  if (fixedTime)
    timeSeries.push(createSeries(`Fixed-${sizeNoun} test`, 'muted', 'dashed', [from, to], [fixedTime, fixedTime]));
  const shared = { x: { label: terms.thetaLabel }, marks: terms.hypothesisLines };
  return [
    {
      ...shared,
      id: 'operating-characteristic',
      title: terms.getProbabilityLabel('h1'),
      caption: 'The operating characteristic of this test.',
      y: { label: terms.getProbabilityLabel('h1'), min: 0, max: 1 },
      series: [createSeries('This test', 'h1', 'line', values, h1Probabilities)],
    },
    {
      ...shared,
      id: 'mean-time',
      title: `Mean ${noun}`,
      caption: `How long the test runs on average, at each true ${terms.parameter}.`,
      y: terms.timeAxis,
      series: timeSeries,
    },
  ];
}

export function buildWhatIfTable({ spec, results }: SolvedSpec): Table | null {
  if (!results.whatIf || !spec.whatIf) return null;
  const terms = createTerminology(spec);
  return {
    id: 'what-if',
    title: 'What if',
    columns: [
      terms.thetaLabel,
      terms.getProbabilityLabel('h1'),
      terms.getSampleSizeLabel('mean'),
      ...(terms.toClockTime(1, 1) ? [withUnit('Mean time', terms.clockUnit)] : []),
      terms.getSampleSizeLabel('95th percentile of the'),
      ...spec.whatIf.times.map((time) => `Stopped by ${terms.formatDuration(time)}`),
      ...spec.whatIf.discountRates.map((rate) => `Mean of exp(−${formatNumber(rate)}·τ)`),
    ],
    rows: results.whatIf.map(({ truth: theta, h1Probability, meanTime, p95Time, cdf, laplace }) => [
      (terms.model.isPercentage ? formatPercent : formatNumber)(terms.toSpecScale(theta), 7),
      h1Probability === null ? '–' : formatPercent(h1Probability, 4),
      formatNumber(meanTime),
      ...[terms.toClockTime(meanTime, theta) ?? []].flat().map((time) => formatNumber(time)),
      formatNumber(p95Time),
      ...cdf.map((probability) => formatPercent(probability, 4)),
      ...laplace.map((mean) => formatNumber(mean)),
    ]),
  };
}
