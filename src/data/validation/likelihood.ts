// How well rows fit under one reading of a file or another, as log likelihoods.
import gammaln from '@stdlib/math-base-special-gammaln';
import { clamp } from '../../numerics/special';
import type { DataExpectation } from '../request';
import type { DataTable } from '../table/table';

export interface RowObservation {
  amount: number;
  length: number;
}

type Rows = readonly RowObservation[];

interface RowLikelihood {
  /** As independent rows, at the mean and the spread that suit them best. */
  atBest(rows: Rows): number;
  /** As the model has them, at a mean near the hypotheses, less the price of having chosen that mean. */
  nearHypotheses(rows: Rows): number;
}

/** Counts above this many times the higher hypothesis get its verdict however they are read. */
export const DECISIVE_RATE_FACTOR = 2;

function sumOverRows(rows: Rows, term: (row: RowObservation) => number): number {
  return rows.reduce((sum, row) => sum + term(row), 0);
}

export function computePooledMean(rows: Rows): number {
  return sumOverRows(rows, ({ amount }) => amount) / sumOverRows(rows, ({ length }) => length);
}

export function createLikelihood({ request, expectation }: DataTable): RowLikelihood {
  if (request.measure === 'signal') return createSignalLikelihood(expectation);
  return createCountLikelihood(request.measure === 'trials');
}

/** `ofTrials`: no count can be above its row's length. */
function createCountLikelihood(ofTrials: boolean): RowLikelihood {
  const poisson = (rows: Rows, rate: number): number =>
    sumOverRows(rows, ({ amount: k, length: t }) => multiply(k, Math.log(rate * t)) - rate * t - gammaln(k + 1));
  // Stands for counts that come in bursts.
  const geometric = (rows: Rows, rate: number): number =>
    sumOverRows(rows, ({ amount: k, length: t }) => multiply(k, Math.log(rate * t)) - (k + 1) * Math.log1p(rate * t));
  const binomial = (rows: Rows, probability: number): number =>
    sumOverRows(rows, ({ amount, length }) => {
      const ways = gammaln(length + 1) - gammaln(amount + 1) - gammaln(length - amount + 1);
      return ways + multiply(amount, Math.log(probability)) + multiply(length - amount, Math.log1p(-probability));
    });
  const isBinomial = (rows: Rows): boolean => ofTrials && rows.every(({ amount, length }) => amount <= length);
  return {
    atBest(rows) {
      const mean = computePooledMean(rows);
      return Math.max(isBinomial(rows) ? binomial(rows, mean) : poisson(rows, mean), geometric(rows, mean));
    },
    nearHypotheses: (rows) => poisson(rows, computePooledMean(rows)) - 0.5 * Math.log(rows.length),
  };
}

function createSignalLikelihood({ minMean, maxMean, noise, intensity }: DataExpectation): RowLikelihood {
  const squares = (rows: Rows, mean: number): number =>
    sumOverRows(rows, ({ amount, length }) => (amount - mean * length) ** 2 / length);
  const normal = (rows: Rows, mean: number, variance: number): number => {
    const logNormalizer = sumOverRows(rows, ({ length }) => Math.log(2 * Math.PI * variance * length));
    return -0.5 * (squares(rows, mean) / variance + logNormalizer);
  };
  const limits = [2 * minMean - maxMean, 2 * maxMean - minMean].map((mean) => mean * intensity);
  const clampMean = (rows: Rows): number => clamp(computePooledMean(rows), Math.min(...limits), Math.max(...limits));
  const estimateVariance = (rows: Rows): number => squares(rows, computePooledMean(rows)) / rows.length;
  return {
    atBest: (rows) => normal(rows, computePooledMean(rows), Math.max(noise ** 2, estimateVariance(rows))),
    nearHypotheses: (rows) => normal(rows, clampMean(rows), noise ** 2) - 0.5 * Math.log(rows.length),
  };
}

/** With 0 · ∞ as 0. */
function multiply(factor: number, value: number): number {
  return factor === 0 ? 0 : factor * value;
}
