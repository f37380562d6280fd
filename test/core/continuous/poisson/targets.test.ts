import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { designPoisson } from '../../../../src/core/continuous/poisson/design';
import { findNonrandomizedTargets } from '../../../../src/core/continuous/poisson/targets';
import { UnsolvableProblemError } from '../../../../src/core/errors';
import { PoissonModel } from '../../../../src/core/model/poisson';
import { computeDesignCharacteristics } from '../../../../src/core/optimize/randomization';
import { createModel } from '../../../../src/core/solve/model-families';
import { expectNear, generateLogUniform, createPoissonProblem, getRunOptions } from './support';

const createTargetProblem = (rate: number, falseAlarm: number, miss: number) =>
  createPoissonProblem(1, rate, 1, 1, { targets: { falseAlarm, miss }, prior: { lower: 0.3, upper: 0.3 } });
const rates = fc.oneof(generateLogUniform(1e-4, 0.999), generateLogUniform(1.001, 1e4));
const errors = fc.oneof(generateLogUniform(1e-9, 0.49), generateLogUniform(0.01, 0.49));
const problems = fc.tuple(rates, errors, errors).map((values) => createTargetProblem(...values));

test('the plan attains the error targets, with or without randomization', async () => {
  await fc.assert(
    fc.property(problems, (problem) => {
      const design = designPoisson(problem);
      expectNear(computeDesignCharacteristics(design, problem.rates.h0).probability.h1, problem.targets!.falseAlarm);
      expectNear(computeDesignCharacteristics(design, problem.rates.h1).probability.h0, problem.targets!.miss);
    }),
    getRunOptions(500),
  );
});

test('the implied costs give the same thresholds and risk', async () => {
  await fc.assert(
    fc.property(problems, (problem) => {
      const { costs, region, risk } = designPoisson(problem);
      const redesigned = designPoisson({ ...problem, costs, targets: null });
      expect(redesigned.region!.lower).toBeCloseTo(region!.lower, 8);
      expect(redesigned.region!.upper).toBeCloseTo(region!.upper, 8);
      expectNear(redesigned.risk, risk, 1e-8);
    }),
    getRunOptions(500),
  );
});

test('the nearest nonrandomized targets have few digits, are no looser, and are nearly maximal', async () => {
  await fc.assert(
    fc.property(problems, (problem) => {
      fc.pre(designPoisson(problem).randomization !== null);
      const targets = findNonrandomizedTargets(createModel(problem), problem.targets!);
      expect(designPoisson({ ...problem, targets }).randomization).toBeNull();
      for (const name of ['falseAlarm', 'miss'] as const) {
        expect(targets[name]).toBeLessThanOrEqual(problem.targets![name]);
        expect(Number(targets[name].toPrecision(4))).toBe(targets[name]);
      }
      const looser = { falseAlarm: targets.falseAlarm * 1.02, miss: targets.miss * 1.02 };
      expect(designPoisson({ ...problem, targets: looser }).randomization).not.toBeNull();
    }),
    getRunOptions(100),
  );
  expect(findNonrandomizedTargets(new PoissonModel({ h0: 1, h1: 5 }), { falseAlarm: 0.4, miss: 0.1 })).toEqual({
    falseAlarm: 0.345,
    miss: 0.1,
  });
});

test('the search for the upper line does not stop at the steep drop before an integer distance', () => {
  const design = designPoisson(createTargetProblem(1e12, 1e-15, 0.02));
  expectNear(design.plan!.computeCharacteristics(1).probability.h1, 1e-15);
});

test('targets that randomization alone meets, or that exceed double precision, are rejected', () => {
  expect(() => designPoisson(createTargetProblem(5, 0.5, 0.5))).toThrow(UnsolvableProblemError);
  expect(() => designPoisson(createTargetProblem(5, 1e-200, 1e-200))).toThrow(UnsolvableProblemError);
});
