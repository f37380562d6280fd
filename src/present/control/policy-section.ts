import { createLooks, getHorizon, getLowerLimit, getUpperLimit } from '../../core/index';
import type { ControlPolicy, Design, StoppingPlan } from '../../core/index';
import { formatNumber } from '../../numerics/format';
import { type Chart, createSeries } from '../chart';
import { createGrid } from '../grid';
import { MAX_CHART_HORIZONS } from '../rule/boundary-chart';
import type { SolvedSpec } from '../solved-spec';
import type { Section, Table } from '../summary';
import { type Terminology, createTerminology } from '../terminology';
import { capitalize } from '../text-format';
import { type ControlledSolution, formatIntensity, hasControl } from './intensity';

const [COLUMN_COUNT, ROW_COUNT] = [96, 81];
/** Padding outside each limit, as a fraction of the distance between the limits. */
const MARGIN = 0.08;

/** Shows the control policy and its saving over a constant intensity. Null for a plan without one. */
export function buildControlPolicySection({ spec, solution }: SolvedSpec): Section | null {
  const { design } = solution;
  if (!design?.plan?.controlPolicy || !hasControl(solution)) return null;
  const { plan } = design;
  const buildChart = plan.schedule.deadline === null ? buildIntensityStepChart : buildIntensityMap;
  const charts = [buildChart(plan, design.plan.controlPolicy, createTerminology(spec, plan))];
  const tables = buildConstantIntensityTables(solution, design);
  return { id: 'steering', title: 'How strong a signal to use', paragraphs: [], tables, charts };
}

function buildConstantIntensityTables(solution: ControlledSolution, { risk }: Design): Table[] {
  const { problem, control } = solution;
  if (!control.scheduled?.constant) return [];
  const { constant, meanCost } = control.scheduled;
  const formatCosts = (result: { risk: number; meanCost: number }): string[] =>
    [result.meanCost, ...(problem.targets ? [] : [result.risk])].map((cost) => formatNumber(cost));
  const columns = ['Intensity', 'Mean cost of observing', ...(problem.targets ? [] : ['Risk'])];
  const rows = [
    ['As the plan sets it', ...formatCosts({ risk, meanCost })],
    [`Always u = ${formatIntensity(solution, constant.u)}`, ...formatCosts(constant)],
  ];
  return [{ id: 'constant-intensity', title: 'Against the best constant intensity', columns, rows }];
}

function buildIntensityMap(plan: StoppingPlan, { getOptimalIntensity }: ControlPolicy, terms: Terminology): Chart {
  const { schedule, boundary } = plan;
  const looks = schedule.kind === 'continuous' ? null : createLooks(schedule);
  const from = looks?.getTime(0) ?? 0;
  const maxTime = MAX_CHART_HORIZONS * getHorizon(plan);
  const endTime = Math.min(schedule.deadline as number, Math.max(maxTime, 2 * from));
  const span = endTime - from;
  const x = Array.from({ length: COLUMN_COUNT }, (_, column) => from + (span * (column + 0.5)) / COLUMN_COUNT);
  const limits = x.map((time) => {
    const lookTime = looks ? looks.getTime(looks.countUpTo(time) - 1) : time;
    return { lower: getLowerLimit(boundary, lookTime), upper: getUpperLimit(boundary, lookTime) };
  });
  const [min, max] = [Math.min(...limits.map(({ lower }) => lower)), Math.max(...limits.map(({ upper }) => upper))];
  const y = createGrid(min - MARGIN * (max - min), max + MARGIN * (max - min), ROW_COUNT);
  const getCell = (time: number, column: number, llr: number): number | string => {
    if (llr >= limits[column].upper) return capitalize(terms.formatAction('h1'));
    return llr <= limits[column].lower ? capitalize(terms.formatAction('h0')) : getOptimalIntensity(time, llr);
  };
  return {
    id: 'intensity-map',
    title: 'The intensity, by time and evidence',
    caption: looks
      ? "The intensity from each look to the next, by the evidence at that look. The plan's table rounds it."
      : "The intensity rises where the verdict is in doubt and time is running out. The plan's table rounds it.",
    x: { label: terms.timeAxis.label },
    y: terms.statisticAxis,
    series: [],
    heatMap: { label: 'Intensity u', x, y, cells: y.map((llr) => x.map((time, column) => getCell(time, column, llr))) },
  };
}

/** Without a deadline the policy is the same at every look. */
function buildIntensityStepChart(plan: StoppingPlan, policy: ControlPolicy, terms: Terminology): Chart {
  const { schedule, boundary } = plan;
  const lookTime = schedule.kind === 'periodic' ? schedule.every : 0;
  const x = createGrid(getLowerLimit(boundary, lookTime), getUpperLimit(boundary, lookTime), 4 * ROW_COUNT);
  const y = x.map((llr) => policy.getOptimalIntensity(lookTime, llr));
  return {
    id: 'intensity-map',
    title: 'The intensity, by the evidence',
    caption: 'The intensity until the next look. It is the same at every look.',
    x: terms.statisticAxis,
    y: { label: 'Intensity u' },
    series: [createSeries('Intensity', 'main', 'steps', x, y)],
  };
}
