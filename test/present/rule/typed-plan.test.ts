// Presents plans that are typed as a schedule and a boundary, with no spec, costs, prior or optimizer.
import { describe, expect, test } from 'vitest';
import { buildLimitTable, createStoppingPlan } from '../../../src/core/index';
import { buildBoundaryCharts } from '../../../src/present/rule/boundary-chart';
import { buildPlanTable } from '../../../src/present/rule/plan-table';
import { describePlan } from '../../../src/present/rule/sentences';
import { Terminology } from '../../../src/present/terminology';
import { createBinomial, createSchedule, createWiener } from '../../core/models';
import { createBinomialIncrement, evaluateCountsAtLooks } from './evaluate-printed-rule';
import { parsePrintedRule } from './parse-printed-rule';

describe('a double sampling plan', () => {
  const looks = [80, 160];
  const boundary = { kind: 'looks', deadline: 160, times: looks, lower: [0, 3], upper: [3, 4] } as const;
  const plan = createStoppingPlan(createBinomial(0.01, 0.05), createSchedule({ looks }), boundary);
  const terms = new Terminology(plan.model, { labels: { h0: 'accept', h1: 'reject' } });
  const boundaries = buildLimitTable(plan, 160);

  test('has its looks and its maximum sample size in the sentences', () => {
    expect(describePlan(plan, terms)).toEqual([
      'Look at the data after 80 and 160 trials.',
      "Accept at a look where the number of events is at or below the plan's lower limit. With no event, that is after 80 trials.",
      "Reject at a look where the number of events is at or above the plan's upper limit.",
      'You will have decided after 160 trials at the latest.',
    ]);
  });

  test('has the typed limits in its table', () => {
    expect(buildPlanTable(plan, terms, { boundaries })).toMatchObject({
      columns: [
        'Number of trials',
        expect.stringMatching(/^Accept.*at most$/),
        expect.stringMatching(/^Reject.*at least$/),
      ],
      rows: [
        ['80', '0', '3'],
        ['160', '3', '4'],
      ],
    });
  });

  test('has the typed limits in its chart', () => {
    const [{ series }] = buildBoundaryCharts(plan, terms);
    expect(series.filter(({ shade }) => shade)).toMatchObject([
      { label: 'Accept', shade: 'below', x: looks, y: [0, 3] },
      { label: 'Reject', shade: 'above', x: looks, y: [3, 4] },
    ]);
  });

  test.for([0.01, 0.05])('as printed, has its own rejection probability at a proportion of %d', (proportion) => {
    const defaultTerms = new Terminology(plan.model);
    const table = buildPlanTable(plan, defaultTerms, { boundaries });
    const printed = parsePrintedRule({ rule: describePlan(plan, defaultTerms), plan: table });
    const probability = evaluateCountsAtLooks(printed, createBinomialIncrement(proportion), true);
    expect(probability).toBeCloseTo(plan.computeCharacteristics(proportion).probability.h1, 9);
  });
});

test('typed lines are rounded without a known mean time', () => {
  const lines = { kind: 'lines', slope: 0.5, lower: -2.2512918, upper: 2.8903718 } as const;
  const plan = createStoppingPlan(createWiener(0, 1), createSchedule(), lines);
  expect(describePlan(plan, new Terminology(plan.model, { timeUnit: 'days' }))).toEqual([
    'Decide H0 (drift 0 per day) as soon as the signal X falls to 0.5·t − 2.2513.',
    'Decide H1 (drift 1 per day) as soon as the signal X rises to 0.5·t + 2.8904.',
    'Until then, keep watching; t is the time since the start, in days.',
  ]);
});
