// Compares the forward recursion with other packages' results for the same boundaries.
import { expect, test } from 'vitest';
import { createWiener, createBinomial } from '../core/models';
import {
  buildLookPlan,
  buildGroupSequential,
  buildMaxSprt,
  findMaxSprtCriticalValue,
  buildSimonDesign,
} from './standard-tests';
import DESIGNS from './standard-tests.json';

function expectCrossings(plan, times, { truth, below, above, meanTime }, digits) {
  const distribution = plan.getDistribution(truth);
  const getCrossingProbability = (side, look) =>
    distribution.cdf(times[look], side) - distribution.cdf(times[look - 1] ?? 0, side);
  below.forEach((probability, look) => expect(getCrossingProbability('h0', look)).toBeCloseTo(probability, digits));
  above.forEach((probability, look) => expect(getCrossingProbability('h1', look)).toBeCloseTo(probability, digits));
  expect(plan.computeCharacteristics(truth).meanTime / meanTime).toBeCloseTo(1, digits);
}

// gsDesign 3.9.0: gsBinomialExact(k = 4, theta, n.I = c(12, 31, 40, 77), a = c(0, 4, 7, 19), b = c(7, 12, 14, 20))
test.for([
  {
    truth: 0.15,
    below: [0.1422417571361721, 0.3723513248823033, 0.2548791204567988, 0.2210589778153088],
    above: [0.0006721260401997071, 0.0009998243447473818, 0.0008176436514608811, 0.0069792256730089],
    meanTime: 41.07566445708589,
  },
  {
    truth: 0.27,
    below: [0.02290204804649025, 0.04284139654880167, 0.06971879983920849, 0.2576475342211078],
    above: [0.02187477866255087, 0.09081956096223902, 0.07514819398827366, 0.4190476877313282],
    meanTime: 62.58102344678762,
  },
  {
    truth: 0.4,
    below: [0.002176782335999999, 0.0008798414487967078, 0.001425131029639789, 0.002752297309480775],
    above: [0.1582122926080001, 0.4745275966263768, 0.1699552030660959, 0.1900708555756098],
    meanTime: 38.36489561563979,
  },
])('binomial crossing probabilities at uneven looks match gsBinomialExact, at $truth', (expected) => {
  const times = [12, 31, 40, 77];
  expectCrossings(buildLookPlan(createBinomial(0.15, 0.4), times, [0, 4, 7, 19], [7, 12, 14, 20]), times, expected, 12);
});

// gsDesign 3.9.0: gsProbability(k = 5, theta, n.I = c(7, 9, 30, 52, 53.5), a = lowerZ, b = upperZ, r = 80)
test.for([
  {
    truth: 0,
    below: [0.0668072013, 0, 0.5566324701, 0.2714366657, 0.0744610048],
    above: [0.0001591086, 0.0008542632, 0.0044721848, 0.0148573897, 0.010319712],
    meanTime: 36.73265141,
  },
  {
    truth: 0.2,
    below: [0.0212214939, 0, 0.1991937993, 0.2169386964, 0.2294070807],
    above: [0.0010672527, 0.0053484043, 0.0628940422, 0.1929060574, 0.0710231734],
    meanTime: 45.45173789,
  },
  {
    truth: 0.45,
    below: [0.0035663101, 0, 0.0144556116, 0.0137650623, 0.0536056734],
    above: [0.0079891264, 0.0329058789, 0.4098342195, 0.4230107424, 0.0408673757],
    meanTime: 40.87238585,
  },
])('normal crossing probabilities at uneven looks match gsProbability, at $truth', (expected) => {
  const times = [7, 9, 30, 52, 53.5];
  const [lower, upper] = [
    [-1.5, -20, 0.3, 1.2, 1.9],
    [3.6, 3.1, 2.6, 2.1, 1.9],
  ].map((limits) => limits.map((z, look) => z * Math.sqrt(times[look])));
  expectCrossings(buildLookPlan(createWiener(0, 0.45), times, lower, upper), times, expected, 8);
});

test.for(DESIGNS.groupSequential)("$name's design has gsDesign's error probabilities and mean times", (design) => {
  const [h0, h1] = [0, design.drift].map(buildGroupSequential(design).computeCharacteristics);
  expect(h0.probability.h1).toBeCloseTo(0.025, 5);
  expect(h1.probability.h0).toBeCloseTo(0.1, 5);
  expect(h0.meanTime).toBeCloseTo(design.meanTimes[0], 4);
  expect(h1.meanTime).toBeCloseTo(design.meanTimes[1], 4);
});

test.for(DESIGNS.simon)("Simon's $name design for $proportions.h0 has ph2simon's expected sample size", (design) => {
  expect(buildSimonDesign(design).computeCharacteristics(design.proportions.h0).meanTime).toBeCloseTo(
    design.meanTime,
    8,
  );
});

test('MaxSPRT has the miss probability and mean time of the reference case maxsprt-10', () => {
  const { probability, meanTime } = buildMaxSprt(findMaxSprtCriticalValue(0.05, 10), 10).computeCharacteristics(2);
  expect(probability.h0).toBeCloseTo(0.3149366457, 6);
  expect(meanTime).toBeCloseTo(5.9794, 4);
});
