/** Increasing nodes on [−1, 1], and their weights. */
export interface QuadratureRule {
  nodes: Float64Array;
  weights: Float64Array;
}

const ruleCache = new Map<number, QuadratureRule>();

/** Returns the cached Gauss–Legendre rule with `order` nodes, found by Newton's method on the Legendre recurrence. */
export function getGaussLegendreRule(order: number): QuadratureRule {
  const cached = ruleCache.get(order);
  if (cached) return cached;
  const rule = { nodes: new Float64Array(order), weights: new Float64Array(order) };
  for (let index = 0; index < order / 2; index++) {
    let node = Math.cos((Math.PI * (index + 0.75)) / (order + 0.5));
    let slope = 0;
    for (let iteration = 0; iteration < 6; iteration++) {
      let value = 1;
      let previous = 0;
      for (let degree = 1; degree <= order; degree++) {
        const next = ((2 * degree - 1) * node * value - (degree - 1) * previous) / degree;
        previous = value;
        value = next;
      }
      slope = (order * (node * value - previous)) / (node * node - 1);
      node -= value / slope;
    }
    rule.nodes[index] = -node;
    rule.nodes[order - 1 - index] = node;
    rule.weights[index] = rule.weights[order - 1 - index] = 2 / ((1 - node * node) * slope * slope);
  }
  ruleCache.set(order, rule);
  return rule;
}

/** Integrates a smooth `f` by Gauss–Legendre quadrature on `panelCount` equal panels. */
export function integrateGauss(f: (x: number) => number, from: number, to: number, panelCount = 1, order = 16): number {
  const { nodes, weights } = getGaussLegendreRule(order);
  const halfWidth = (to - from) / (2 * panelCount);
  let sum = 0;
  for (let panel = 0; panel < panelCount; panel++) {
    const center = from + (2 * panel + 1) * halfWidth;
    for (let index = 0; index < order; index++) sum += weights[index] * f(center + halfWidth * nodes[index]);
  }
  return sum * halfWidth;
}
