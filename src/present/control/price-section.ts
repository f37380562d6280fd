import { getModelOptions, isScheduled, type SignalControl, type Solution } from '../../core/index';
import { formatNumber } from '../../numerics/format';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import { type Chart, createSeries } from '../chart';
import type { Section } from '../summary';
import { buildPriceCharts } from './price-charts';

/** Enough points for the excess risk to fall by several orders of magnitude. */
const EXCESS_POINTS = 15;
const SCHEDULE_NOTE =
  'That settles the intensity only for a test that is watched all the time, with no deadline. This plan also weighs the time that is left.';

/** Explains the choice of intensity. Null if the spec has no `control`. */
export function buildPriceSection({ problem, control }: Solution): Section | null {
  const allowed = getModelOptions(problem).control;
  if (!allowed || !control) return null;
  const hasSchedule = isScheduled(problem);
  const paragraphs = [
    'A stronger signal ends the test sooner, but may cost more. What counts is the price of information η(u): the cost of control and time together, divided by the square of the signal-to-noise ratio at u. M is its lowest value.',
    [describeInfimum(control), describeConsequence(control), describeProof(control)].filter(Boolean).join(' '),
    ...(hasSchedule ? [SCHEDULE_NOTE] : []),
  ];
  const charts = buildPriceCharts({ ...allowed, ...control }, problem.costs.time);
  if (!control.attained && control.negativeCostAt === null && !hasSchedule)
    charts.push(...buildExcessRiskCharts(control));
  const title = hasSchedule ? 'The price of information' : 'The choice of intensity';
  return { id: 'control', title, paragraphs, tables: [], charts };
}

function describeInfimum({ M, attained, minimizer }: SignalControl): string {
  if (attained) return `The price is lowest at u = ${formatNumber(minimizer, 7)}, where M = ${formatNumber(M, 6)}.`;
  const limitPhrase = M === -Infinity ? 'without bound' : `towards M = ${formatNumber(M, 6)}`;
  return `The price falls ${limitPhrase} as u tends to ${formatNumber(minimizer, 7)}, and no allowed u attains it.`;
}

function describeConsequence({ M, negativeCostAt, nearOptimal }: SignalControl): string {
  if (negativeCostAt !== null)
    return `Waiting at u = ${formatNumber(negativeCostAt, 7)} earns money, so no test would ever stop.`;
  if (!nearOptimal) return '';
  const thresholds = M === 0 ? ', with wide thresholds,' : '';
  return `Using u = ${formatNumber(nearOptimal.u, 10)}${thresholds} adds ${formatNumber(nearOptimal.excessRisk, 3)} to the least risk.`;
}

function describeProof({ M, bracket, isProved }: SignalControl): string {
  if (M === -Infinity) return '';
  const digits = bracket.lower * bracket.upper > 0 ? 13 : 3;
  const [lower, upper] = [formatNumber(bracket.lower, digits), formatNumber(bracket.upper, digits)];
  if (!isProved) return `The search reached its work limit, and proved only that M lies between ${lower} and ${upper}.`;
  return `Bounds on η over every allowed u prove that M ${lower === upper ? `is ${lower}` : `lies between ${lower} and ${upper}`}.`;
}

function buildExcessRiskCharts({ minimizer, M, nearOptimal, tabulateExcessRisk }: SignalControl): Chart[] {
  const points = tabulateExcessRisk(EXCESS_POINTS);
  if (points.length < 2) return [];
  const origin = Number.isFinite(minimizer) ? minimizer : 0;
  const getDistance = (u: number): number => roundToSignificantDigits(Math.abs(u - origin), 10);
  const axisLabel = points[0].u > 0 ? 'Intensity u' : 'Size of the intensity, −u';
  points.sort((a, b) => getDistance(a.u) - getDistance(b.u));
  const [x, y] = [points.map(({ u }) => getDistance(u)), points.map(({ excessRisk }) => excessRisk)];
  const suggestedX = nearOptimal && getDistance(nearOptimal.u);
  const isSuggestedVisible = suggestedX && suggestedX >= x[0] && suggestedX <= x[x.length - 1];
  const thresholds = M > 0 ? "this plan's thresholds" : 'the best thresholds for it';
  return [
    {
      id: 'excess-risk',
      title: 'What stopping short of the limit costs',
      caption: `The risk above the least, for each u with ${thresholds}. It falls as u tends to ${formatNumber(minimizer, 7)}, but never to 0.`,
      x: { label: origin === 0 ? axisLabel : `Distance of u from ${formatNumber(minimizer, 7)}`, logarithmic: true },
      y: { label: 'Excess risk (cost units)', logarithmic: true },
      series: [createSeries('Excess risk', 'main', 'line', x, y)],
      marks: isSuggestedVisible ? [{ axis: 'x', value: suggestedX, label: 'suggested u' }] : [],
    },
  ];
}
