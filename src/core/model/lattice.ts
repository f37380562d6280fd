import { getGaussLegendreRule, type QuadratureRule } from '../../numerics/quadrature';
import type { Grid, Mesh } from './grid';

const PANEL_WIDTH_SDS = 6;
/** With this many nodes, plus `NODES_PER_SD`, plans agree with the full sums to 2e-10 (measured). */
const MIN_ORDER = 9;
const NODES_PER_SD = 3.5;
/** Below this standard deviation a panel would need nearly all of its integers as nodes. */
const MIN_SPARSE_SD = 9;
const MAX_CACHED_RULES = 20_000;

/**
 * The integer grid. If a step spreads over many integers, the summands are smooth, and a few weighted nodes replace the
 * full sum. So the work does not grow with the number of events per look.
 */
export const LATTICE: Grid = {
  spacing: 1,
  fillMesh(mesh, { lower, upper }, sd, kink) {
    const size = Math.max(upper - lower - 1, 0);
    if (sd < MIN_SPARSE_SD) {
      mesh.clear(size);
      const { nodes } = mesh;
      mesh.size = size | 0;
      for (let index = 0; index < mesh.size; index++) nodes[index] = lower + 1 + index;
      mesh.isDense = true;
      return;
    }
    mesh.clear(2 * getOrder(PANEL_WIDTH_SDS) * (Math.ceil(size / (PANEL_WIDTH_SDS * sd)) + 2));
    const split = Math.min(Math.max(kink, lower + 1), upper);
    addPanels(mesh, lower + 1, split, sd);
    addPanels(mesh, split, upper, sd);
  },
};

function getOrder(widthSds: number): number {
  return Math.ceil(MIN_ORDER + NODES_PER_SD * widthSds);
}

/** Adds nodes for the integers in [from, to). */
function addPanels(mesh: Mesh, from: number, to: number, sd: number): void {
  for (let panelCount = Math.ceil((to - from) / (PANEL_WIDTH_SDS * sd)); panelCount > 0; panelCount--) {
    const length = Math.ceil((to - from) / panelCount);
    const { nodes, weights } = getSummationRule(length, getOrder(length / sd));
    for (let index = 0; index < nodes.length; index++) mesh.add(from + nodes[index], weights[index]);
    from += length;
  }
}

const ruleCache = new Map<number, QuadratureRule>();

/**
 * Returns a rule that sums a smooth function over the integers in [0, length). The nodes are the integers nearest to
 * the Gauss nodes, and each weight is the sum of that node's Lagrange polynomial: exact up to degree `order` − 1.
 */
function getSummationRule(length: number, order: number): QuadratureRule {
  const key = 64 * length + order;
  const cached = ruleCache.get(key);
  if (cached) return cached;
  const rule = length < 1.5 * order ? createExactRule(length) : createInterpolatoryRule(length, order);
  if (ruleCache.size > MAX_CACHED_RULES) ruleCache.clear();
  ruleCache.set(key, rule);
  return rule;
}

function createExactRule(length: number): QuadratureRule {
  return { nodes: new Float64Array(length).map((_, index) => index), weights: new Float64Array(length).fill(1) };
}

function createInterpolatoryRule(length: number, order: number): QuadratureRule {
  // Half a unit is reserved for each node before scaling, which keeps the nodes distinct near the ends.
  const spread = (length - order / 2) / 2;
  const gaussNodes = getGaussLegendreRule(order).nodes;
  const nodes = gaussNodes.map((node, index) => Math.round(spread * (1 + node) + index / 2 - 0.25));
  for (let index = 1; index < order / 2; index++) {
    nodes[index] = Math.max(nodes[index], nodes[index - 1] + 1);
    nodes[order - 1 - index] = Math.min(nodes[order - 1 - index], nodes[order - index] - 1);
  }
  const barycentric = nodes.map((node) =>
    nodes.reduce((product, other) => (other === node ? product : (product * length) / (node - other)), 1),
  );
  const [weights, terms] = [new Float64Array(order).fill(1), new Float64Array(order)];
  for (let count = 0, next = 0; count < length; count++) {
    if (count === nodes[next]) {
      next++;
      continue;
    }
    let total = 0;
    for (let index = 0; index < order; index++) total += terms[index] = barycentric[index] / (count - nodes[index]);
    for (let index = 0; index < order; index++) weights[index] += terms[index] / total;
  }
  return { nodes, weights };
}
