import { findPartitionPoint } from '../../../numerics/binary-search';
import { clamp } from '../../../numerics/special';
import type { Costs } from '../../optimize/problem';
import { computeWaldLimits } from '../../optimize/wald-limits';
import { createGradedNodes, SDIRK_GAMMA, SDIRK_WEIGHT } from './graded-mesh';
import {
  type ControlBands,
  type ControlLevel,
  type PiecewisePolicy,
  type PolicyStage,
  TERMINAL_STAGE,
} from './piecewise-policy';

/** The risk is second order in the policy's error. With these, halving every step changes it by less than 2e-5. */
const GRADING = { relativeSpacing: 0.02, coreRadius: 0.08, maxSpacing: 0.06 };
const TIME_STEPS = { min: 60, perWidth: 4 };
/** The first pass only estimates the extent of the continuation region. */
const COARSE_PASS = { relativeSpacing: 0.15, coreRadius: 1e-3, steps: 10, margin: 1.25 };
const MAX_POLICY_ITERATIONS = 40;
/** A step is halved if its first stage lowers the risk by more than this fraction, as with a very strong signal. */
const MAX_RISK_DECREASE = 0.04;
/** Minimum time step as a fraction of the deadline: doubles cannot resolve shorter ones. */
const MIN_STEP_FRACTION = 1e-13;

/** The levels that are optimal at some shadow price of time, and the prices at which the next one takes over. */
export interface LevelHull {
  levels: ControlLevel[];
  switchPrices: number[];
}

/** Returns the lower convex hull of cost against information, from the level with the lowest η. */
export function computeLevelHull(gridLevels: readonly ControlLevel[]): LevelHull {
  const hull: LevelHull = { levels: [gridLevels[0]], switchPrices: [] };
  const { levels, switchPrices } = hull;
  for (const level of gridLevels.slice(1)) {
    const getSwitchPrice = ({ information, cost }: ControlLevel): number =>
      ((level.cost - cost) * information) / (level.information - information) - cost;
    while (getSwitchPrice(levels[levels.length - 1]) <= switchPrices[switchPrices.length - 1]) {
      levels.pop();
      switchPrices.pop();
    }
    switchPrices.push(getSwitchPrice(levels[levels.length - 1]));
    levels.push(level);
  }
  return hull;
}

/** The optimal policy in centered log odds, and V/g at time 0. */
export interface HjbSolution extends PiecewisePolicy {
  getValueRatio(start: number): number;
}

/** Solves the Hamilton-Jacobi-Bellman (HJB) equation for continuous-time control up to `deadline`. */
export function solveHjb(hull: LevelHull, costs: Costs, deadline: number): HjbSolution {
  const [{ cost, information }] = hull.levels;
  const waldBounds = computeWaldLimits({ information: information / 2 }, { ...costs, time: cost });
  const width = waldBounds.upper - waldBounds.lower;
  const scale = 0.5 / (1 / deadline + (information * (4 + width)) / width ** 2);
  const solveOnMesh = (nodes: Float64Array, steps: number): HjbSolution =>
    new HjbEquation(nodes, hull, costs).solve(createTimeGrid(deadline, scale, steps));
  const coreRadius = COARSE_PASS.coreRadius * Math.min(width, Math.sqrt(information * deadline));
  const coarseGrading = { relativeSpacing: COARSE_PASS.relativeSpacing, coreRadius, maxSpacing: 1 };
  const [coarse] = solveOnMesh(createGradedNodes(waldBounds, 0, coarseGrading), COARSE_PASS.steps).stages;
  const meshBounds = { lower: COARSE_PASS.margin * coarse.lower, upper: COARSE_PASS.margin * coarse.upper };
  const span = coarse.upper - coarse.lower;
  const nodes = createGradedNodes(meshBounds, 0, { ...GRADING, coreRadius: GRADING.coreRadius * span });
  return solveOnMesh(nodes, Math.round(TIME_STEPS.min + TIME_STEPS.perWidth * span));
}

/** Returns remaining times: uniform in their square root, as the limits grow at first, and sparser beyond `scale`. */
function createTimeGrid(deadline: number, scale: number, steps: number): number[] {
  const angle = Math.atan(Math.sqrt(deadline / scale));
  const inner = Array.from({ length: steps }, (_, step) => scale * Math.tan((angle * step) / steps) ** 2);
  return [...inner.filter((remaining) => remaining === 0 || remaining > MIN_STEP_FRACTION * deadline), deadline];
}

/**
 * With y the centered log odds, risks are scaled so that g = e^(−|y|/2). Wherever the minimum risk Z is below g,
 * Z″/2 − Z/8 + w·min (cost + p)/information = 0, where w converts costs to these units and p = Z_t/w is the shadow
 * price of time. So each level is the open-ended optimum with the cost of time raised by p. The finite differences are
 * exact for e^(±y/2), and each implicit stage is solved by policy iteration.
 */
class HjbEquation {
  private readonly stoppingCost: Float64Array;
  private readonly weights: Float64Array;
  /** Off-diagonal coefficient between each node and the next. */
  private readonly couplings: Float64Array;
  private readonly diagonal: Float64Array;
  private readonly cellWidths: Float64Array;
  private readonly levelIndices: Int32Array;
  private readonly factors: Float64Array;
  private readonly offsets: Float64Array;
  /** Indices of the innermost stopping nodes below and above 0. */
  private readonly stopNodes: [number, number];

  constructor(
    private readonly nodes: Float64Array,
    private readonly hull: LevelHull,
    { miss, falseAlarm }: Costs,
  ) {
    const getHalfGap = (index: number): number => (nodes[index + 1] - nodes[index]) / 2;
    const sumBothSides = (getTerm: (half: number) => number): Float64Array =>
      nodes.map((_, index) => getTerm(getHalfGap(index - 1)) + getTerm(getHalfGap(index)));
    this.stoppingCost = nodes.map((y) => Math.exp(-Math.abs(y) / 2));
    this.weights = nodes.map((y) => Math.exp(y / 2) / miss + Math.exp(-y / 2) / falseAlarm);
    this.couplings = nodes.map((_, index) => 0.5 / Math.sinh(getHalfGap(index)));
    this.diagonal = sumBothSides((half) => 0.5 / Math.tanh(half));
    this.cellWidths = sumBothSides((half) => 4 * Math.tanh(half / 2));
    this.levelIndices = new Int32Array(nodes.length);
    [this.factors, this.offsets] = [nodes.slice(), nodes.slice()];
    this.stopNodes = [nodes.indexOf(0) - 1, nodes.indexOf(0) + 1];
  }

  solve(timeGrid: readonly number[]): HjbSolution {
    const { nodes, stoppingCost, weights } = this;
    const [risk, previousRisk, from] = [stoppingCost.slice(), stoppingCost.slice(), stoppingCost.slice()];
    const stages: PolicyStage[] = [TERMINAL_STAGE];
    const deadline = timeGrid[timeGrid.length - 1];
    const [remainingTimes, pendingTimes] = [[0], timeGrid.slice(1).reverse()];
    const center = nodes.indexOf(0);
    while (pendingTimes.length > 0) {
      const [remaining, last] = [remainingTimes[remainingTimes.length - 1], stages[stages.length - 1]];
      const length = pendingTimes[pendingTimes.length - 1] - remaining;
      const stopNodes = [...this.stopNodes];
      previousRisk.set(risk);
      this.solveStage(risk, previousRisk, SDIRK_GAMMA * length);
      if (risk[center] < (1 - MAX_RISK_DECREASE) * previousRisk[center] && length > MIN_STEP_FRACTION * deadline) {
        risk.set(previousRisk);
        [this.stopNodes[0], this.stopNodes[1]] = stopNodes;
        pendingTimes.push(remaining + length / 2);
        continue;
      }
      for (let node = 0; node < from.length; node++)
        from[node] = previousRisk[node] + SDIRK_WEIGHT * (risk[node] - previousRisk[node]);
      this.solveStage(risk, from, SDIRK_GAMMA * length);
      remainingTimes.push(...pendingTimes.splice(-1));
      stages.push({
        lower: Math.min(this.interpolateLimit(risk, this.stopNodes[0], -1), last.lower),
        upper: Math.max(this.interpolateLimit(risk, this.stopNodes[1], 1), last.upper),
        ...this.buildBands((node) => (previousRisk[node] - risk[node]) / (length * weights[node])),
      });
    }
    const getValueRatio = (start: number): number => {
      const next = findPartitionPoint(nodes, (node) => node <= start);
      if (next === 0 || next === nodes.length) return 1;
      const [before, after] = [risk[next - 1] / stoppingCost[next - 1], risk[next] / stoppingCost[next]];
      return before + ((after - before) * (start - nodes[next - 1])) / (nodes[next] - nodes[next - 1]);
    };
    const times = remainingTimes.map((remaining) => deadline - remaining).reverse();
    return { times, stages: stages.reverse(), getValueRatio };
  }

  /** Solves one implicit stage by policy iteration, overwriting `risk`. */
  private solveStage(risk: Float64Array, from: Float64Array, length: number): void {
    for (let iteration = 0, stableCount = 0; iteration < MAX_POLICY_ITERATIONS && stableCount < 2; iteration++) {
      const hasMoved = this.solveTridiagonal(risk, from, length, iteration % 2 === 0 ? 1 : -1);
      const hasChanged = this.improvePolicy(risk, from, length);
      stableCount = hasMoved || hasChanged ? 0 : stableCount + 1 + Math.sign(iteration);
    }
  }

  /** One Brennan-Schwartz (1977) sweep from one boundary, which locates the other. Returns whether that moved. */
  private solveTridiagonal(risk: Float64Array, from: Float64Array, length: number, direction: 1 | -1): boolean {
    const { stoppingCost, weights, couplings, diagonal, cellWidths, levelIndices, factors, offsets, stopNodes } = this;
    const { levels } = this.hull;
    const farSide = direction > 0 ? 1 : 0;
    const [first, last] = [stopNodes[1 - farSide], farSide * (risk.length - 1)];
    let factor = 0;
    let offset = stoppingCost[first];
    for (let node = first + direction; node !== last; node += direction) {
      const { information, cost } = levels[levelIndices[node]];
      const massTerm = cellWidths[node] / (information * length);
      const previousCoupling = couplings[node - farSide];
      const pivot = 1 / (diagonal[node] + massTerm - previousCoupling * factor);
      factors[node] = factor = couplings[node - 1 + farSide] * pivot;
      offsets[node] = offset =
        (massTerm * (from[node] + cost * weights[node] * length) + previousCoupling * offset) * pivot;
    }
    let end = last;
    for (let node = last - direction; node !== first; node -= direction) {
      const continuationRisk = offsets[node] + factors[node] * risk[node + direction];
      const isStopping = continuationRisk >= stoppingCost[node] && end === node + direction && this.nodes[node] !== 0;
      risk[node] = isStopping ? stoppingCost[node] : continuationRisk;
      if (isStopping) end = node;
    }
    const hasMoved = end !== stopNodes[farSide];
    stopNodes[farSide] = end;
    return hasMoved;
  }

  /** Updates each node's level. Returns whether any change lowers the cost of information by more than 1e-5 of it. */
  private improvePolicy(risk: Float64Array, from: Float64Array, length: number): boolean {
    const { weights, levelIndices, stopNodes } = this;
    const { levels, switchPrices } = this.hull;
    let hasChanged = false;
    for (let node = stopNodes[0]; node <= stopNodes[1]; node++) {
      const price = (from[node] - risk[node]) / (length * weights[node]);
      const previousIndex = levelIndices[node];
      let levelIndex = previousIndex;
      while (levelIndex < switchPrices.length && price > switchPrices[levelIndex]) levelIndex++;
      while (levelIndex > 0 && price < switchPrices[levelIndex - 1]) levelIndex--;
      if (levelIndex === previousIndex) continue;
      levelIndices[node] = levelIndex;
      const getInformationCost = ({ cost, information }: ControlLevel): number => (cost + price) / information;
      hasChanged ||= getInformationCost(levels[previousIndex]) > (1 + 1e-5) * getInformationCost(levels[levelIndex]);
    }
    return hasChanged;
  }

  /** Places the limit inside the cell of the stopping node `end`, in proportion to how near it is to continuing. */
  private interpolateLimit(risk: Float64Array, end: number, direction: 1 | -1): number {
    const { nodes, stoppingCost, weights, couplings, cellWidths } = this;
    const [inner, outer] = [end - direction, end + direction];
    if (outer < 0 || outer === nodes.length) return nodes[end];
    const [{ cost, information }] = this.hull.levels;
    const saving = couplings[Math.min(inner, end)] * (stoppingCost[inner] - risk[inner]);
    const fraction = clamp(saving / ((cellWidths[end] * weights[end] * cost) / information), 0, 1);
    return (nodes[inner] + nodes[end] + fraction * (nodes[outer] - nodes[inner])) / 2;
  }

  /** Locates the cutpoints by linear interpolation of the shadow price between nodes. */
  private buildBands(getShadowPrice: (node: number) => number): ControlBands {
    const { nodes, stopNodes, hull } = this;
    const { switchPrices } = hull;
    const [cutpoints, levels]: [number[], ControlLevel[]] = [[], [hull.levels[0]]];
    for (let node = stopNodes[0] + 1, levelIndex = 0, previousPrice = 0; node <= stopNodes[1]; node++) {
      const price = getShadowPrice(node);
      const addCutpoint = (threshold: number, next: number): void => {
        const spacing = nodes[node] - nodes[node - 1];
        cutpoints.push(nodes[node - 1] + (spacing * (threshold - previousPrice)) / (price - previousPrice));
        levels.push(hull.levels[(levelIndex = next)]);
      };
      while (levelIndex < switchPrices.length && price > switchPrices[levelIndex])
        addCutpoint(switchPrices[levelIndex], levelIndex + 1);
      while (levelIndex > 0 && price < switchPrices[levelIndex - 1])
        addCutpoint(switchPrices[levelIndex - 1], levelIndex - 1);
      previousPrice = price;
    }
    return { cutpoints, levels };
  }
}
