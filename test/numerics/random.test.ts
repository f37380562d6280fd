import { expect, it } from 'vitest';
import { normalCdf } from '../../src/numerics/normal';
import { poissonTails } from '../../src/numerics/poisson-tail';
import { Random } from '../../src/numerics/random';

const SAMPLE_SIZE = 200_000;

/** Returns the largest difference, in standard errors, between the empirical CDF and `cdf` at `cutoffs`. */
function computeMaxZScore(draw, cutoffs, cdf) {
  const draws = Float64Array.from({ length: SAMPLE_SIZE }, draw);
  const scores = cutoffs.map((cutoff) => {
    const expected = cdf(cutoff);
    const actual = draws.filter((value) => value < cutoff).length / SAMPLE_SIZE;
    return Math.abs(actual - expected) / Math.sqrt((expected * (1 - expected)) / SAMPLE_SIZE);
  });
  return Math.max(...scores);
}

it.each([0.3, 9.9, 10, 75, 1e12])('draws Poisson counts of mean %d', (mean) => {
  const random = new Random(1, mean);
  const cutoffs = [-3, -2, -1, 0, 0.5, 1, 2, 3.5].map((z) => Math.max(Math.ceil(mean + z * Math.sqrt(mean)), 1));
  expect(
    computeMaxZScore(
      () => random.drawPoisson(mean),
      cutoffs,
      (cutoff) => poissonTails(cutoff, mean).below,
    ),
  ).toBeLessThan(4.5);
});

it.each([0, 0.4, 6])('draws passage times at drift %d', (drift) => {
  const random = new Random(2, drift);
  const cutoffs = [0.5, 1, 2, 3].map((multiple) => multiple / (1 + drift));
  const cdf = (time) =>
    normalCdf((drift * time - 1) / Math.sqrt(time)) +
    Math.exp(2 * drift) * normalCdf((-drift * time - 1) / Math.sqrt(time));
  expect(computeMaxZScore(() => random.drawPassageTime(drift), cutoffs, cdf)).toBeLessThan(4.5);
});

it('gives distinct, balanced first draws for adjacent seeds and keys', () => {
  const firstDraws = Array.from({ length: 4000 }, (_, index) => new Random(index >> 2, index % 4).drawUniform());
  expect(new Set(firstDraws).size).toBe(firstDraws.length);
  expect(Math.abs(firstDraws.filter((value) => value < 0.5).length - 2000)).toBeLessThan(4.5 * Math.sqrt(1000));
});

it('distinguishes seeds that agree in their low 32 bits', () => {
  const seeds = [0, 2 ** 32, -(2 ** 32), 2 ** 53 - 1, -1];
  expect(new Set(seeds.map((seed) => new Random(seed, 0).drawUniform())).size).toBe(seeds.length);
});
