import { fastExp } from '../../numerics/fast-exp';
import { fastNormalCdf } from '../../numerics/fast-normal';
import { normalDensity } from '../../numerics/normal';
import { getGaussLegendreRule } from '../../numerics/quadrature';
import type { Direction, Grid, Increment, Mesh } from './grid';

/** Twelve Gauss nodes per four standard deviations integrate the product of two steps' densities to 1e-10. */
const ORDER = 12;
const PANEL_WIDTH_SDS = 4;
/** A panel truncated by a limit keeps that accuracy with this many nodes, plus a number proportional to its width. */
const MIN_ORDER = 5;
/** In log odds: the width over which e^z is still integrated accurately. */
const MAX_PANEL_WIDTH = 8;
/** The probability of a step beyond this many standard deviations is negligible. */
const TRUNCATION_SDS = 8.5;

/** Gauss–Legendre panels that end at multiples of a fixed width from the kink, so all but two align at every look. */
export const PANELS: Grid = {
  spacing: 0,
  fillMesh(mesh, { lower, upper }, sd, kink) {
    const width = Math.min(PANEL_WIDTH_SDS * sd, MAX_PANEL_WIDTH);
    const first = Math.floor((lower - kink) / width);
    const panelCount = lower < upper ? Math.ceil((upper - kink) / width) - first : 0;
    mesh.clear(panelCount * ORDER);
    for (let panel = 0; panel < panelCount; panel++) {
      const from = Math.max(kink + (first + panel) * width, lower);
      const half = (Math.min(kink + (first + panel + 1) * width, upper) - from) / 2;
      const order = Math.min(Math.ceil(MIN_ORDER + ((ORDER - MIN_ORDER) * 2.3 * half) / width), ORDER);
      const { nodes, weights } = getGaussLegendreRule(order);
      for (let index = 0; index < order; index++) mesh.add(from + half * (1 + nodes[index]), half * weights[index]);
      if (panel === 0) mesh.regularFrom = mesh.size;
      if (panel < panelCount - 1 || panel === 0) mesh.regularTo = mesh.size;
    }
    [mesh.period, mesh.firstPanel] = [width, first + 1];
  },
};

/** A normal increment of the log odds. */
export class NormalIncrement implements Increment {
  readonly min: number;
  readonly max: number;
  private readonly peak: number;
  private readonly curvature: number;
  /** Densities between the nodes of two regular panels, keyed by their distance in panels and the direction. */
  private readonly blocks = new Map<number, Float64Array>();
  private blockWidth = 0;

  constructor(
    readonly mean: number,
    readonly sd: number,
  ) {
    // Paths that end in an error move as under the opposite drift, so the range covers both.
    this.max = TRUNCATION_SDS * sd + Math.abs(mean);
    this.min = -this.max;
    this.peak = normalDensity(0) / sd;
    this.curvature = -0.5 / sd ** 2;
  }

  getProbabilityBelow(value: number): number {
    return fastNormalCdf((value - this.mean) / this.sd);
  }

  getProbabilityAtLeast(value: number): number {
    return fastNormalCdf((this.mean - value) / this.sd);
  }

  getDensity(value: number): number {
    return this.peak * Math.exp(this.curvature * (value - this.mean) ** 2);
  }

  convolveAt(source: Mesh, z: number, direction: Direction): number {
    return this.sumRange(source, source.countBelow(z - this.max), source.size, z, direction);
  }

  convolve(source: Mesh, target: Mesh, direction: Direction): void {
    const isAligned = source.period === target.period;
    for (let index = 0; index < target.size; index++) {
      const z = target.nodes[index];
      target.masses[index] =
        isAligned && index >= target.regularFrom && index < target.regularTo
          ? this.sumRange(source, 0, source.regularFrom, z, direction) +
            this.sumRange(source, source.regularTo, source.size, z, direction)
          : this.convolveAt(source, z, direction);
    }
    if (isAligned) this.addRegularPanels(source, target, direction);
  }

  private sumRange({ nodes, masses }: Mesh, from: number, to: number, z: number, direction: Direction): number {
    const { curvature } = this;
    const center = z - direction * this.mean;
    const end = z + this.max;
    let sum = 0;
    while (from < to && nodes[from] < z - this.max) from++;
    for (let index = from; index < to && nodes[index] <= end; index++) {
      const distance = center - nodes[index];
      sum += masses[index] * fastExp(curvature * distance * distance);
    }
    return this.peak * sum;
  }

  private addRegularPanels(source: Mesh, target: Mesh, direction: Direction): void {
    const [{ masses }, sums] = [source, target.masses];
    const sourcePanels = (source.regularTo - source.regularFrom) / ORDER;
    const band = Math.ceil(this.max / target.period);
    let panelOffset = target.firstPanel - source.firstPanel;
    for (let row = target.regularFrom; row < target.regularTo; row += ORDER, panelOffset++) {
      for (let panel = Math.max(panelOffset - band, 0); panel <= panelOffset + band && panel < sourcePanels; panel++) {
        const block = this.getBlock(panelOffset - panel, direction, target.period);
        const column = source.regularFrom + panel * ORDER;
        for (let index = 0; index < ORDER; index++) {
          let sum = 0;
          for (let other = 0; other < ORDER; other++) sum += block[index * ORDER + other] * masses[column + other];
          sums[row + index] += sum;
        }
      }
    }
  }

  private getBlock(panelDistance: number, direction: Direction, width: number): Float64Array {
    if (width !== this.blockWidth) this.blocks.clear();
    this.blockWidth = width;
    const key = 4 * panelDistance + direction;
    let block = this.blocks.get(key);
    if (block) return block;
    const { nodes } = getGaussLegendreRule(ORDER);
    block = new Float64Array(ORDER * ORDER).map((_, entry) =>
      this.getDensity(
        direction * width * (panelDistance + (nodes[Math.floor(entry / ORDER)] - nodes[entry % ORDER]) / 2),
      ),
    );
    this.blocks.set(key, block);
    return block;
  }
}
