import { expect, test } from 'vitest';
import { normalCdf } from '../../../src/numerics/normal';
import { applyEdits } from '../../../src/spec/diagnostic';
import { parseNumber } from '../rule/parse-printed-rule';
import { findChart, solveSpecText, summarizeSpecText } from '../support';

const buildSpec = (control, rest) => `model: wiener\ncontrol: { cost: u^3, ${control} }\n${rest}\n`;
const COSTS = 'costs: { miss: 100, false_alarm: 60 }\nprior: 0.5';
const EQUAL_COSTS = 'costs: { miss: 100, false_alarm: 100 }\nprior: 0.5';
const TARGETS = 'targets: { false_alarm: 5%, miss: 10% }';

/** Parses the printed plan table. With drifts 0 and 1 and unit noise, the LLR has variance u² per unit of time. */
function parseRows({ rows }) {
  return rows.map(([time, lower, upper, bands]) => {
    const parts = bands.replace('u = ', '').replace('else ', '').split('; ');
    const conditions = parts.map((part) => {
      const [u, relation, cutoff = ''] = part.replace('±', '').split(' ');
      const isSatisfied = (llr) => !relation || (relation === 'within' ? Math.abs(llr) : llr) < parseNumber(cutoff);
      return { u: parseNumber(u), isSatisfied };
    });
    const getIntensity = (llr) => conditions.find(({ isSatisfied }) => isSatisfied(llr)).u;
    return { time: Number(time), lower: parseNumber(lower), upper: parseNumber(upper), getIntensity };
  });
}

/** Returns P(decide H1) for an LLR drift of `sign`·u²/2, by explicit finite differences with spacing 0.01. */
function evaluateContinuousTime(rows, sign) {
  const [nodeCount, spacing] = [1200, 0.01];
  const nodes = Float64Array.from({ length: nodeCount }, (_, node) => (node + 0.5 - nodeCount / 2) * spacing);
  let probabilities = nodes.map((node) => Number(node > rows.at(-1).lower));
  let next = probabilities.slice();
  for (let row = rows.length - 2; row >= 0; row--) {
    const [from, to] = [rows[row], rows[row + 1]];
    const variances = nodes.map((node) => from.getIntensity(node) ** 2);
    const stepCount = Math.ceil((1.2 * (to.time - from.time) * Math.max(...variances)) / spacing ** 2);
    const meshRatio = (to.time - from.time) / stepCount / (2 * spacing ** 2);
    for (let step = 1; step <= stepCount; step++) {
      const [lower, upper] = ['lower', 'upper'].map((side) => to[side] + ((from[side] - to[side]) * step) / stepCount);
      const [first, last] = [Math.ceil((lower - nodes[0]) / spacing), Math.floor((upper - nodes[0]) / spacing)];
      for (let node = first; node <= last; node++) {
        const [down, up] = [
          probabilities[node - 1] - probabilities[node],
          probabilities[node + 1] - probabilities[node],
        ];
        next[node] =
          probabilities[node] + meshRatio * variances[node] * (up + down + (sign * spacing * (up - down)) / 2);
      }
      if (last > first + 1) {
        next[first] = (next[first + 1] * (nodes[first] - lower)) / (nodes[first + 1] - lower);
        next[last] = 1 - ((1 - next[last - 1]) * (upper - nodes[last])) / (upper - nodes[last - 1]);
      }
      [probabilities, next] = [next, probabilities];
    }
  }
  return (probabilities[nodeCount / 2 - 1] + probabilities[nodeCount / 2]) / 2;
}

/** Returns P(decide H1) for a plan with looks, by the midpoint rule between the printed cutoffs. */
function evaluateAtLooks(rows, sign) {
  let [cells, probability] = [[{ llr: 0, mass: 1 }], 0];
  for (let look = 1; look < rows.length; look++) {
    const [from, { time, lower, upper }] = [rows[look - 1], rows[look]];
    const cellCdfs = cells.map(({ llr, mass }) => {
      const variance = from.getIntensity(llr) ** 2 * (time - from.time);
      return (limit) => mass * normalCdf((limit - llr - (sign * variance) / 2) / Math.sqrt(variance));
    });
    const getMassBelow = (limit) => cellCdfs.reduce((sum, cdf) => sum + cdf(limit), 0);
    probability += getMassBelow(Infinity) - getMassBelow(upper);
    const inner = Array.from({ length: 1200 }, (_, edge) => (edge - 600) / 100).filter(
      (edge) => lower < edge && edge < upper,
    );
    const edges = [lower, ...inner, upper];
    const totals = edges.map(getMassBelow);
    cells = edges
      .slice(1)
      .map((edge, cell) => ({ llr: (edge + edges[cell]) / 2, mass: totals[cell + 1] - totals[cell] }));
  }
  return probability;
}

test.for([
  ['levels: [1, 2, 4]', `${COSTS}\ndeadline: 0.5`],
  ['range: 0 < u <= 4', `${EQUAL_COSTS}\ndeadline: 0.5`],
  ['range: 0 < u <= 3', `${TARGETS}\ndeadline: 1.5`],
  ['levels: [1, 2, 3, 4]', `${TARGETS}\nlooks: [0.3, 0.5, 1.2]`],
  ['range: 0 < u <= 10', `${COSTS}\ndeadline: 0.5\nlook_every: 0.1`],
])('the printed plan has the stated errors: %s, %s', ([control, rest]) => {
  const text = buildSpec(control, rest);
  const { design, problem } = solveSpecText(text).solution;
  const rows = parseRows(summarizeSpecText(text).plan);
  const evaluateRule = problem.schedule.kind === 'continuous' ? evaluateContinuousTime : evaluateAtLooks;
  const relativeErrors = [
    evaluateRule(rows, -1) / design.performance.h0.errorProbability - 1,
    (1 - evaluateRule(rows, 1)) / design.performance.h1.errorProbability - 1,
  ];
  expect(Math.max(...relativeErrors)).toBeLessThan(1.5e-3);
  expect(Math.min(...relativeErrors)).toBeGreaterThan(-5e-3);
  expect(rows.length).toBeLessThan(30);
});

test('the rule says how to update the LLR, and the heat map has the allowed levels', () => {
  const summary = summarizeSpecText(
    buildSpec('levels: [1, 2, 4]', `drift: { h0: 5, h1: 1 }\nnoise: 4\n${COSTS}\ndeadline: 0.5`),
  );
  expect(summary.rule.join(' ')).toMatch(
    /add [-−]0\.25·u·\(dX − 3·u·dt\) to it\. Decide H0 .* the evidence is at or below/,
  );
  const cells = new Set(findChart(summary, 'intensity-map').heatMap.cells.flat());
  expect(cells).toEqual(new Set([1, 2, 4, 'Decide H0', 'Decide H1']));
});

test.for([
  'range: 0 < u <= 10',
  'levels: [1, 2, 3, 4]',
  'range: 0 < u <= 1, levels: [4]',
  'range: [0 < u < 1, 2 < u < 9]',
])('the quick fix gives the constant intensity and risk that were shown: %s', (control) => {
  const text = buildSpec(control, `${COSTS}\ndeadline: 0.5\nlook_every: 0.25`);
  const { diagnostics, results } = solveSpecText(text);
  const { severity, fixes } = diagnostics.find(({ code }) => code === 'varying-intensity');
  const fixed = solveSpecText(applyEdits(text, fixes[0].edits));
  expect([severity, fixed.diagnostics]).toEqual(['information', []]);
  expect([fixed.results.control.u, fixed.results.risk]).toEqual([
    results.control.constant.u,
    expect.closeTo(results.control.constant.risk, 9),
  ]);
});
