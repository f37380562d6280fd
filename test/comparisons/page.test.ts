// The tables of docs/comparisons.md. `npm run comparisons` rewrites them.
import { readFileSync } from 'node:fs';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { maximizeMeanTime } from '../../src/core/evaluate/worst-case';
import { solve } from '../../src/library';
import { createWiener, createBinomial } from '../core/models';
import {
  buildGroupSequential,
  buildHandbookPlan,
  buildMaxSprt,
  findMaxSprtCriticalValue,
  buildSimonDesign,
  buildTruncatedSprt,
  listOneTo,
} from './standard-tests';
import DESIGNS from './standard-tests.json';

const PAGE_PATH = 'docs/comparisons.md';
/** Relaxes the targets, so that a plan with exactly the standard design's errors meets them despite rounding. */
const ROUNDING_FACTOR = 1 + 1e-9;
/** Allows for the four-digit accuracy of a continuous-time design with a non-default objective. */
const TOLERANCE_FACTOR = 1 + 2e-4;

const formatValue = (value) => value.toFixed(value < 10 ? 2 : 1);
const formatPercent = (fraction) => `${Number((100 * fraction).toPrecision(3))}%`;
const formatErrors = ({ false_alarm, miss }) => `${formatPercent(false_alarm)}, ${formatPercent(miss)}`;
const averageMeanTime = ({ h0, h1 }) => (h0.meanTime + h1.meanTime) / 2;

function formatComparison(standard, optimal) {
  const percentChange = Math.round(100 * (optimal / standard - 1));
  return `${formatValue(optimal)} (${percentChange > 0 ? '+' : percentChange < 0 ? '−' : ''}${Math.abs(percentChange)}%)`;
}

function evaluatePlan({ computeCharacteristics }, hypotheses) {
  const [h0, h1] = [computeCharacteristics(hypotheses.h0), computeCharacteristics(hypotheses.h1)];
  return {
    h0,
    h1,
    targets: { false_alarm: h0.probability.h1 * ROUNDING_FACTOR, miss: h1.probability.h0 * ROUNDING_FACTOR },
  };
}

/** Solves `spec`, and asserts that the test meets its targets without randomization. */
function solveAndVerify(spec) {
  const result = solve(spec);
  expect(result.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(result.minimax?.testProbability ?? 1).toBe(1);
  expect(result.h0.errorProbability).toBeLessThanOrEqual(spec.targets.false_alarm * TOLERANCE_FACTOR);
  expect(result.h1.errorProbability).toBeLessThanOrEqual(spec.targets.miss * TOLERANCE_FACTOR);
  return result;
}

function buildSprtRows() {
  const drift = { model: 'wiener', drift: { h0: 0, h1: 0.5 }, look_every: 1 };
  const proportions = { model: 'binomial', proportions: { h0: 0.1, h1: 0.25 } };
  return [
    ['a mean, 0 or 0.5σ', drift, createWiener(0, 0.5), 0.05, 65],
    ['the same', drift, createWiener(0, 0.5), 0.01, 130],
    ['the same', drift, createWiener(0, 0.5), 0.001, 230],
    ['a proportion, 10% or 25%', proportions, createBinomial(0.1, 0.25), 0.05, 100],
    ['the same', proportions, createBinomial(0.1, 0.25), 0.01, 200],
  ].map(([name, spec, model, error, deadline]) => {
    const plan = buildTruncatedSprt(model, error, deadline);
    const standard = evaluatePlan(plan, model.hypotheses);
    const maxMeanTime = maximizeMeanTime(model, plan).meanTime;
    const result = solveAndVerify({ ...spec, deadline, targets: standard.targets, fastest_at: 'worst' });
    return [
      name,
      formatErrors(standard.targets),
      deadline,
      formatValue(maxMeanTime),
      formatComparison(maxMeanTime, result.worst.meanTime),
      formatValue(averageMeanTime(standard)),
      formatComparison(averageMeanTime(standard), averageMeanTime(result)),
    ];
  });
}

function buildGroupSequentialRows(hasFutility) {
  const objective = hasFutility ? {} : { stop_early: 'h1', fastest_at: 'h1' };
  const getMeanTime = hasFutility ? averageMeanTime : ({ h1 }) => h1.meanTime;
  const designs = DESIGNS.groupSequential.filter(({ lowerZ }) => (lowerZ !== null) === hasFutility);
  return designs.map((design) => {
    const [drift, deadline] = [{ h0: 0, h1: design.drift }, design.looks.at(-1)];
    const standard = evaluatePlan(buildGroupSequential(design), drift);
    const compareAtLooks = (looks) =>
      formatComparison(
        getMeanTime(standard),
        getMeanTime(solveAndVerify({ model: 'wiener', drift, targets: standard.targets, looks, ...objective })),
      );
    const twentyLooks = listOneTo(20).map((look) => (deadline * look) / 20);
    return [
      design.name,
      design.looks.length,
      formatValue(deadline),
      formatValue(getMeanTime(standard)),
      compareAtLooks(design.looks),
      compareAtLooks(twentyLooks),
    ];
  });
}

function buildSimonRows() {
  return DESIGNS.simon.map((design) => {
    const { name, proportions, looks, targets } = design;
    const standard = evaluatePlan(buildSimonDesign(design), proportions);
    const compareWithSpec = (rest) =>
      formatComparison(
        standard.h0.meanTime,
        solveAndVerify({ model: 'binomial', proportions, fastest_at: 'h0', ...rest }).h0.meanTime,
      );
    return [
      `${formatPercent(proportions.h0)}, ${formatPercent(proportions.h1)}`,
      formatErrors(targets),
      `${name}: ${looks.join(', ')}`,
      formatValue(standard.h0.meanTime),
      compareWithSpec({ looks, targets }),
      compareWithSpec({ deadline: looks[1], targets }),
      compareWithSpec({ deadline: looks[1], targets: standard.targets }),
    ];
  });
}

function buildMaxSprtRows() {
  return [
    [2, 10],
    [2, 20],
    [1.5, 50],
    [3, 5],
  ].map(([relativeRisk, deadline]) => {
    const [rates, criticalValue] = [{ h0: 1, h1: relativeRisk }, findMaxSprtCriticalValue(0.05, deadline)];
    const plan = buildMaxSprt(criticalValue, deadline);
    const { h1, targets } = evaluatePlan(plan, rates);
    const objective = { stop_early: 'h1', fastest_at: 'h1' };
    const result = solveAndVerify({
      model: 'poisson',
      rates,
      targets,
      deadline,
      ...objective,
      what_if: { truth: [2 * relativeRisk] },
    });
    const meanTimeAtDoubleRisk = plan.computeCharacteristics(2 * relativeRisk).meanTime;
    return [
      relativeRisk,
      deadline,
      criticalValue.toFixed(4),
      formatErrors(targets),
      formatValue(h1.meanTime),
      formatComparison(h1.meanTime, result.h1.meanTime),
      formatValue(meanTimeAtDoubleRisk),
      formatComparison(meanTimeAtDoubleRisk, result.whatIf[0].meanTime),
    ];
  });
}

function buildHandbookRows() {
  return DESIGNS.handbook.map((plan) => {
    const { ratio, risk, deadline } = plan;
    const rates = { h0: 1 / ratio, h1: 1 };
    const standard = evaluatePlan(buildHandbookPlan(plan), rates);
    const result = solveAndVerify({ model: 'poisson', rates, targets: standard.targets, deadline });
    return [
      ratio,
      formatPercent(risk),
      formatErrors(standard.targets),
      formatValue(deadline),
      formatValue(averageMeanTime(standard)),
      formatComparison(averageMeanTime(standard), averageMeanTime(result)),
    ];
  });
}

test('the comparisons are up to date', async () => {
  const tables = [
    buildSprtRows(),
    buildGroupSequentialRows(false),
    buildGroupSequentialRows(true),
    buildSimonRows(),
    buildMaxSprtRows(),
    buildHandbookRows(),
  ];
  // Keep each table's two header lines.
  const page = readFileSync(PAGE_PATH, 'utf8').replace(/^(\|.*\n\| *-.*\n)(?:\|.*\n)*/gm, (_, headings) =>
    tables.shift()!.reduce((text, cells) => `${text}| ${cells.join(' | ')} |\n`, headings),
  );
  expect(tables).toEqual([]);
  await expect(await format(page, { filepath: PAGE_PATH })).toMatchFileSnapshot(`../../${PAGE_PATH}`);
});
