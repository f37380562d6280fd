import type { Bounds } from '../../model/bounds';
import { type Increment, Mesh } from '../../model/grid';
import { NormalIncrement, PANELS } from '../../model/panels';
import type { OperatingCharacteristics } from '../../plan/characteristics';

/**
 * Evaluates a normal random walk between constant limits as a function of its start, with H1 above and the mean time in
 * looks. Nyström's method gives a banded system, which is solved by the elimination of Grassmann, Taksar and Heyman.
 * That never subtracts, so small probabilities keep their relative accuracy however long the walk.
 */
export function solveNystrom(limits: Bounds, { mean, sd }: Increment): (start: number) => OperatingCharacteristics {
  const [mesh, step] = [new Mesh(), new NormalIncrement(mean, sd)];
  PANELS.fillMesh(mesh, limits, sd, 0);
  const { size, weights } = mesh;
  const nodes = mesh.nodes.subarray(0, size);
  const getLowerExit = (z: number): number => step.getProbabilityBelow(limits.lower - z);
  const getUpperExit = (z: number): number => step.getProbabilityAtLeast(limits.upper - z);
  const [low, high, looks] = [nodes.map(getLowerExit), nodes.map(getUpperExit), nodes.map(() => 1)];

  const { ends, bandwidth } = computeBand(nodes, step.max);
  /** The transition probability from node i to node j is at index `getRowOffset(i) + j`. */
  const getRowOffset = (node: number): number => 2 * bandwidth * node + bandwidth;
  const transitions = new Float64Array((2 * bandwidth + 1) * size);
  for (let node = 0; node < size; node++) {
    for (let other = node + 1; other < ends[node]; other++) {
      transitions[getRowOffset(node) + other] = weights[other] * step.getDensity(nodes[other] - nodes[node]);
      transitions[getRowOffset(other) + node] = weights[node] * step.getDensity(nodes[node] - nodes[other]);
    }
  }

  const outflow = new Float64Array(size);
  for (let node = 0; node < size; node++) {
    const [row, end] = [getRowOffset(node), ends[node]];
    outflow[node] = low[node] + high[node];
    for (let other = node + 1; other < end; other++) outflow[node] += transitions[row + other];
    for (let later = node + 1; later < end; later++) {
      const laterRow = getRowOffset(later);
      const factor = transitions[laterRow + node] / outflow[node];
      for (let other = node + 1; other < end; other++)
        transitions[laterRow + other] += factor * transitions[row + other];
      low[later] += factor * low[node];
      high[later] += factor * high[node];
      looks[later] += factor * looks[node];
    }
  }
  const [lows, highs, lengths] = [low, high, looks].map((values) => {
    for (let node = size - 1; node >= 0; node--) {
      const row = getRowOffset(node);
      for (let other = node + 1; other < ends[node]; other++) values[node] += transitions[row + other] * values[other];
      values[node] /= outflow[node];
    }
    return values.map((value, node) => value * weights[node]);
  });

  const integrateStep = (masses: Float64Array<ArrayBuffer>, start: number): number => {
    mesh.masses = masses;
    return step.convolveAt(mesh, start, -1);
  };
  return (start) => {
    const h0 = getLowerExit(start) + integrateStep(lows, start);
    const h1 = getUpperExit(start) + integrateStep(highs, start);
    return { probability: { h0: h0 / (h0 + h1), h1: h1 / (h0 + h1) }, meanTime: 1 + integrateStep(lengths, start) };
  };
}

/** Returns, for each node, the index of the first node beyond `maxDistance`, and the greatest such index distance. */
function computeBand(nodes: Float64Array, maxDistance: number): { ends: Int32Array; bandwidth: number } {
  const ends = new Int32Array(nodes.length);
  let [end, bandwidth] = [0, 0];
  for (let node = 0; node < nodes.length; node++) {
    while (end < nodes.length && nodes[end] <= nodes[node] + maxDistance) end++;
    ends[node] = end;
    bandwidth = Math.max(bandwidth, end - node);
  }
  return { ends, bandwidth };
}
