import { normalCdf, normalQuantile } from '../../numerics/normal';
import { computeMle, type ObservedStep } from '../inference/estimates';
import type { Model } from '../model/model';
import type { Targets } from '../optimize/problem';
import { mergeCell, type StepBuffer } from './step-buffer';

/** For each of the two tests. Allows for the chi-square approximation within a 1% rate of false warnings. */
const SIGNIFICANCE_LEVEL = 0.003;
/** A smaller variance ratio barely affects the error probabilities, however significant it is. */
const MIN_RATIO = 1.25;
/** Rows of counts are merged until they have this variance, so that the chi-square approximation holds. */
const MIN_CELL_VARIANCE = 2;
/** The mean may change after the verdict, as with a rollback, so it is refitted per block of this many cells. */
const BLOCK_SIZE = 16;
const MAX_BLOCKS = 8;

/** Data that vary more than the model allows. */
export interface Dispersion {
  /** The observed variance divided by the model's. */
  ratio: number;
  /** The probability of at least this much dispersion under the model. */
  pValue: number;
  /** The approximate false alarm probability with that variance. */
  falseAlarm: number;
}

/** Pearson's statistic, and the first three cumulants of its distribution. */
interface PearsonStatistic {
  sum: number;
  mean: number;
  variance: number;
  third: number;
}

/** Tests the rows up to the verdict, and then all the rows. `errors` are those of the test as run. */
export function testDispersion(
  model: Model,
  cells: StepBuffer,
  errors: Targets,
  hasDeadline: boolean,
): Dispersion | null {
  const used = computePearson(model, cells.used);
  const size = Math.max(BLOCK_SIZE, Math.ceil(cells.afterVerdict.length / MAX_BLOCKS));
  const all = { ...used };
  for (let from = 0; from < cells.afterVerdict.length; from += size) {
    const block = computePearson(model, cells.afterVerdict.slice(from, from + size));
    for (const key of ['sum', 'mean', 'variance', 'third'] as const) all[key] += block[key];
  }
  const failed = [all, used].find(
    (test) => test.sum > MIN_RATIO * test.mean && computePValue(test) < SIGNIFICANCE_LEVEL,
  );
  if (!failed) return null;
  const ratio = failed.sum / failed.mean;
  const falseAlarm = estimateFalseAlarm(errors, ratio, hasDeadline);
  return { ratio, pValue: Math.min(2 * computePValue(failed), 1), falseAlarm };
}

/** Centered on the MLE from `rows`, so it does not depend on the true parameter value. */
function computePearson(model: Model, rows: readonly ObservedStep[]): PearsonStatistic {
  const theta = computeMle(model, rows) ?? NaN;
  const getVariance = (cell: ObservedStep): number => model.getVarianceRate(theta, cell) * cell.length;
  const isFull = (cell: ObservedStep): boolean => !model.isDiscrete || getVariance(cell) >= MIN_CELL_VARIANCE;
  const cells: ObservedStep[] = [];
  for (const row of rows) {
    const last = cells.at(-1);
    if (last && !isFull(last)) mergeCell(last, row);
    else cells.push({ ...row });
  }
  if (cells.length > 1 && !isFull(cells[cells.length - 1]))
    mergeCell(cells[cells.length - 2], cells.pop() as ObservedStep);
  const df = cells.length - 1;
  if (df < 1) return { sum: 0, mean: 0, variance: 0, third: 0 };
  let [sum, meanInverseVariance] = [0, 0];
  for (const cell of cells) {
    sum += (cell.amount - model.getMeanRate(theta, cell) * cell.length) ** 2 / getVariance(cell);
    if (model.isDiscrete) meanInverseVariance += 1 / getVariance(cell) / cells.length;
  }
  // The cumulants for Poisson cells, which bound those for binomial cells.
  return { sum, mean: df, variance: df * (2 + meanInverseVariance), third: df * (8 + 22 * meanInverseVariance) };
}

/** Uses the shifted chi-square distribution with the same cumulants, and the Wilson-Hilferty approximation. */
function computePValue({ sum, mean, variance, third }: PearsonStatistic): number {
  const df = (8 * variance ** 3) / third ** 2;
  const scaled = 1 + (sum - mean) * Math.sqrt(2 / (variance * df));
  const spread = 2 / (9 * df);
  return normalCdf((1 - spread - Math.cbrt(scaled)) / Math.sqrt(spread));
}

/** Divides Wald's log thresholds by `ratio`, and a fixed-sample z by its root. With a deadline, averages the two. */
function estimateFalseAlarm({ falseAlarm, miss }: Targets, ratio: number, hasDeadline: boolean): number {
  const [lower, upper] = [miss / (1 - falseAlarm), (1 - miss) / falseAlarm].map((limit) => limit ** (1 / ratio));
  const fixed = normalCdf(normalQuantile(falseAlarm) / Math.sqrt(ratio));
  const openEnded = (1 - lower) / (upper - lower) || fixed;
  return hasDeadline ? (openEnded + fixed) / 2 : openEnded;
}
