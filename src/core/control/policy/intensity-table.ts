import { findPartitionPoint } from '../../../numerics/binary-search';
import { clamp } from '../../../numerics/special';
import type { PerHypothesis } from '../../model/model';
import type { IntensityTable } from '../../plan/control-policy';
import type { Schedule } from '../../plan/schedule';
import type { CharacteristicsWithCost, PiecewisePolicy, PolicyStage } from './piecewise-policy';
import { createContinuousRowBuilder, createLookRowBuilder, type PolicyRow } from './table-rows';

/** Log-information spacings between bands, tried from coarse to fine. */
const BAND_SPACINGS = [0.8, 0.55, 0.4, 0.25, 0.12, 0.04];
/** Relative tolerances of a table against the policy: on its error probabilities, and on its mean times and costs. */
const TOLERANCE = { above: 5e-4, below: 4e-3, means: 0.01 };
/** Calibration aims the larger relative error this far below the policy's, and stops within the same distance. */
const ERROR_MARGIN = 5e-4;
const MAX_SECANT_STEPS = 5;
/** In continuous time, a table with more bands is not refined further, and reports its own error probabilities. */
const MAX_BANDS = 400;

/** An intensity table, and the policy that follows it. */
export interface TabulatedPolicy {
  table: IntensityTable;
  policy: PiecewisePolicy;
}

/** `excess` is the larger relative excess of the table's two error probabilities over the policy's. */
interface EvaluatedTable extends TabulatedPolicy {
  logScale: number;
  excess: number;
}

/**
 * Returns a short table of round numbers with nearly the operating characteristics of `policy`. Rounding to few levels
 * changes the error probabilities, so each table is evaluated, and its intensities are scaled until they match again.
 */
export function buildIntensityTable(
  policy: PiecewisePolicy,
  { kind }: Schedule,
  evaluatePolicy: (policy: PiecewisePolicy) => PerHypothesis<CharacteristicsWithCost>,
): TabulatedPolicy {
  const listMetrics = ({ h0, h1 }: PerHypothesis<CharacteristicsWithCost>): number[] => [
    h0.probability.h1,
    h1.probability.h0,
    h0.meanTime,
    h0.meanCost,
    h1.meanTime,
    h1.meanCost,
  ];
  const expected = listMetrics(evaluatePolicy(policy));
  // A smaller error probability has a larger relative change for the same change in information.
  const sensitivity = Math.max(1, -Math.log(Math.min(expected[0], expected[1])) / 3);
  const evaluateRows = (rows: PolicyRow[], logScale: number): EvaluatedTable => {
    const tablePolicy = createTablePolicy(rows, policy);
    const metrics = listMetrics(evaluatePolicy(tablePolicy));
    const [h0, h1, ...means] = metrics.map((metric, index) => metric / expected[index] - 1 || 0);
    const hasCloseErrors = Math.max(h0, h1) <= TOLERANCE.above && Math.min(h0, h1) >= -TOLERANCE.below * sensitivity;
    const isAccurate = hasCloseErrors && means.every((difference) => Math.abs(difference) <= TOLERANCE.means);
    const tableRows = rows.map((row) => ({
      time: row.time,
      cuts: [...row.cutpoints],
      u: row.levels.map(({ u }) => u),
    }));
    const table = { rows: tableRows, errors: { h0: metrics[0], h1: metrics[1] }, isAccurate };
    return { logScale, excess: Math.max(h0, h1), table, policy: tablePolicy };
  };
  const buildTable = (spacing: number): TabulatedPolicy => {
    const buildRows = (kind === 'continuous' ? createContinuousRowBuilder : createLookRowBuilder)(policy, spacing);
    return calibrateTable((logScale) => evaluateRows(buildRows(logScale), logScale), spacing);
  };
  let tabulated = buildTable(BAND_SPACINGS[0]);
  for (const spacing of BAND_SPACINGS.slice(1)) {
    const { isAccurate, rows } = tabulated.table;
    const isLong = kind === 'continuous' && rows.reduce((sum, { u }) => sum + u.length, 0) > MAX_BANDS;
    if (!isAccurate && !isLong) tabulated = buildTable(spacing);
  }
  return tabulated;
}

/** Runs the secant method on `logScale`, and returns the closest table. */
function calibrateTable(evaluateScale: (logScale: number) => EvaluatedTable, spacing: number): EvaluatedTable {
  const getResidual = ({ excess }: EvaluatedTable): number => excess + ERROR_MARGIN;
  let [previous, slope] = [evaluateScale(0), -1];
  let best = previous;
  const isConverged = (): boolean => best.table.isAccurate || !(Math.abs(getResidual(best)) > ERROR_MARGIN);
  for (let step = 0; step < MAX_SECANT_STEPS && !isConverged(); step++) {
    const logScale = clamp(previous.logScale - getResidual(previous) / slope, -spacing / 2, spacing / 2);
    const candidate = evaluateScale(logScale);
    const secant = (candidate.excess - previous.excess) / (candidate.logScale - previous.logScale);
    [previous, slope] = [candidate, secant < 0 ? secant : slope / 4];
    if (candidate.table.isAccurate || Math.abs(getResidual(candidate)) < Math.abs(getResidual(best))) best = candidate;
  }
  return best;
}

/** Combines the boundary of `policy` with the bands of `rows`. */
function createTablePolicy(rows: readonly PolicyRow[], policy: PiecewisePolicy): PiecewisePolicy {
  const times = [...new Set([...policy.times, ...rows.map(({ time }) => time)])].sort((a, b) => a - b);
  const stages: PolicyStage[] = [];
  for (const time of times) {
    const index = findPartitionPoint(policy.times, (from) => from <= time) - 1;
    const [stage, next] = [policy.stages[index], policy.stages[index + 1]];
    const fraction = (time - policy.times[index]) / (policy.times[index + 1] - policy.times[index]);
    const interpolateLimit = (side: 'lower' | 'upper'): number =>
      stage[side] + (fraction > 0 ? fraction * (next[side] - stage[side]) : 0);
    const row = rows[findPartitionPoint(rows, (candidate) => candidate.time <= time) - 1];
    const { cutpoints, levels } = stage.levels.length > 0 ? row : stage;
    const isRepeated = stage === policy.stages[index - 1];
    if (isRepeated) stages.push(stages[stages.length - 1]);
    else stages.push({ lower: interpolateLimit('lower'), upper: interpolateLimit('upper'), cutpoints, levels });
  }
  return { times, stages };
}
