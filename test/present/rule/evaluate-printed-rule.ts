// Computes the probability that a printed rule stops at its upper limit, independently of the core.
import { normalCdf } from '../../../src/numerics/normal';
import type { PrintedRule } from './parse-printed-rule';

const MAX_RESIDUAL_MASS = 1e-10;
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Yields [time, lower, upper] per look: the table's rows if `useTable` or there are no lines, then the lines. */
function* generateLooks({ rows, lines, every }: PrintedRule, useTable: boolean) {
  const tableRows = useTable || !lines ? rows : [];
  for (const [time, lower, upper] of tableRows)
    yield [time, isNaN(lower) ? -Infinity : lower, isNaN(upper) ? Infinity : upper];
  for (let look = tableRows.length + 1; lines; look++) {
    const time = look * every!;
    yield [time, lines.slope * time + lines.lower, lines.slope * time + lines.upper];
  }
}

export function createPoissonIncrement(rate: number) {
  return (length: number) => {
    const mean = rate * length;
    const probabilities = [Math.exp(-mean)];
    for (let count = 1; count < mean + 10 * Math.sqrt(mean) + 15; count++)
      probabilities.push((probabilities[count - 1] * mean) / count);
    return probabilities;
  };
}

export function createBinomialIncrement(p: number) {
  return (trials: number) => {
    let probabilities = [1];
    for (let trial = 0; trial < trials; trial++) probabilities = convolve(probabilities, [1 - p, p]);
    return probabilities;
  };
}

function convolve(first: number[], second: number[]) {
  const result = new Array(first.length + second.length - 1).fill(0);
  first.forEach((a, i) => a > 0 && second.forEach((b, j) => (result[i + j] += a * b)));
  return result;
}

export function evaluateCountsAtLooks(printed: PrintedRule, getIncrementPmf, useTable: boolean): number {
  let [continuing, previousTime, upperProbability] = [[1], 0, 0];
  for (const [time, lower, upper] of generateLooks(printed, useTable)) {
    continuing = convolve(continuing, getIncrementPmf(time - previousTime));
    upperProbability += sum(continuing.filter((_, count) => count >= upper));
    continuing = continuing
      .filter((_, count) => count < upper)
      .map((probability, count) => (count <= lower ? 0 : probability));
    previousTime = time;
    if (sum(continuing) < MAX_RESIDUAL_MASS) return upperProbability;
  }
  throw new Error(`The plan ends with undecided runs: mass=${sum(continuing)}.`);
}

/** The stopping counts are constant between consecutive crossing times. */
export function evaluateContinuousCounts({ rows, lines }: PrintedRule, rate: number, useTable: boolean): number {
  const getCrossingTime = (count, column, intercept) =>
    (useTable || !lines) && count < rows.length ? rows[count][column] : lines ? (count - intercept) / lines.slope : NaN;
  const getLowerTime = (count) => getCrossingTime(count, 1, lines?.lower) || Infinity;
  const getUpperTime = (count) => getCrossingTime(count, 2, lines?.upper) || -Infinity;
  let [continuing, now, upperProbability, minCount, maxCount] = [[1], 0, 0, 0, 1];
  while (sum(continuing) > MAX_RESIDUAL_MASS) {
    while (getUpperTime(maxCount) <= now) if (++maxCount > 1e4) throw new Error(`No upper crossing after time=${now}.`);
    const next = Math.min(getLowerTime(minCount), getUpperTime(maxCount));
    continuing = convolve(continuing, createPoissonIncrement(rate)(next - now));
    upperProbability += sum(continuing.splice(maxCount));
    for (now = next; getLowerTime(minCount) <= now; minCount++) continuing[minCount] = 0;
  }
  return upperProbability;
}

const SIMPSON_PANELS = 120;

export function evaluateSignalAtLooks(printed: PrintedRule, drift: number, noise: number, useTable: boolean): number {
  let [continuing, previousTime, upperProbability] = [[{ x: 0, mass: 1 }], 0, 0];
  for (const [time, lower, upper] of generateLooks(printed, useTable)) {
    const [mean, sd] = [drift * (time - previousTime), noise * Math.sqrt(time - previousTime)];
    upperProbability += sum(continuing.map(({ x, mass }) => mass * normalCdf((x + mean - upper) / sd)));
    const halfWidth = 7 * noise * Math.sqrt(time);
    const [from, to] = [Math.max(lower, drift * time - halfWidth), Math.min(upper, drift * time + halfWidth)];
    const width = Math.max(to - from, 0) / SIMPSON_PANELS;
    const previous = continuing;
    continuing = Array.from({ length: SIMPSON_PANELS + 1 }, (_, node) => {
      const x = from + node * width;
      const weight = (width / 3) * (node % SIMPSON_PANELS === 0 ? 1 : node % 2 === 1 ? 4 : 2);
      const density = sum(previous.map((source) => source.mass * Math.exp(-(((x - source.x - mean) / sd) ** 2) / 2)));
      return { x, mass: (weight * density) / (sd * Math.sqrt(2 * Math.PI)) };
    });
    previousTime = time;
    if (sum(continuing.map(({ mass }) => mass)) < MAX_RESIDUAL_MASS) return upperProbability;
  }
  throw new Error(`The plan ends with undecided runs: time=${previousTime}.`);
}

/** Distance of a missing limit from the other limit, in standard deviations of X at the deadline. */
const MISSING_LIMIT_SDS = 6;
const STEPS_PER_ROW = 400;

/** Uses the closed form for lines. For a table, solves the backward equation on the region rescaled to unit width. */
export function evaluateContinuousSignal(
  { rows: printed, lines, deadline }: PrintedRule,
  drift: number,
  noise: number,
  nodeCount = 250,
): number {
  if (lines) {
    const exponent = (-2 * (drift - lines.slope)) / noise ** 2;
    return Math.expm1(-exponent * lines.lower) / Math.expm1(exponent * (lines.upper - lines.lower));
  }
  const [noLower, noUpper] = [isNaN(printed[0][1]), isNaN(printed[0][2])];
  const missingLimitDistance = MISSING_LIMIT_SDS * noise * Math.sqrt(deadline);
  const rows = printed.map(([time, lower, upper]) => [
    time,
    noLower ? upper - missingLimitDistance : lower,
    noUpper ? lower + missingLimitDistance : upper,
  ]);
  const probabilities = Array.from({ length: nodeCount + 1 }, (_, node) =>
    noLower ? Number(node === nodeCount) : noUpper ? Number(node > 0) : node / nodeCount,
  );
  for (let row = rows.length - 1; row > 0; row--) {
    const [length, lowerRise, upperRise] = rows[row].map((value, column) => value - rows[row - 1][column]);
    for (let step = STEPS_PER_ROW - 0.5; step > 0; step--) {
      const width = rows[row - 1][2] - rows[row - 1][1] + ((upperRise - lowerRise) * step) / STEPS_PER_ROW;
      const diffusion = ((noise * nodeCount) / width) ** 2 * (length / STEPS_PER_ROW / 2);
      const [superdiagonal, rhs] = [[0], [0]];
      for (let node = 1; node < nodeCount; node++) {
        const rise = lowerRise + ((upperRise - lowerRise) * node) / nodeCount;
        const advection = ((drift * length - rise) * nodeCount) / width / STEPS_PER_ROW / 2;
        const pivot = 1 + 2 * diffusion - (diffusion - advection) * superdiagonal[node - 1];
        superdiagonal[node] = (diffusion + advection) / pivot;
        rhs[node] = (probabilities[node] + (diffusion - advection) * rhs[node - 1]) / pivot;
      }
      for (let node = nodeCount - 1; node > 0; node--)
        probabilities[node] = rhs[node] + superdiagonal[node] * probabilities[node + 1];
    }
  }
  const start = (-rows[0][1] / (rows[0][2] - rows[0][1])) * nodeCount;
  return probabilities[Math.floor(start)] * (1 - (start % 1)) + probabilities[Math.floor(start) + 1] * (start % 1);
}
