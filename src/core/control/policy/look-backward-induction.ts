import { memoizeByKey } from '../../../numerics/memoize';
import { bracketAndFindRoot, findRootBrent } from '../../../numerics/roots';
import { clamp } from '../../../numerics/special';
import { Mesh } from '../../model/grid';
import type { PerHypothesis } from '../../model/model';
import { NormalIncrement } from '../../model/panels';
import type { Costs } from '../../optimize/problem';
import type { Looks } from '../../plan/schedule';
import { addBandNodes } from './band-mesh';
import type { ControlGrid } from './control-grid';
import { type ControlLevel, type PolicyStage, TERMINAL_STAGE } from './piecewise-policy';

/** Points on each side of the break-even log odds at which the best level is found. Cutpoints are located between. */
const SAMPLES_PER_SIDE = 10;
/** If two samples' levels are at most this many indices apart, their risk differences are interpolated linearly. */
const MAX_INTERPOLATED_LEVELS = 5;
/** Maximum depth of bisection when searching for a level between two others. */
const MAX_BISECTIONS = 6;
/** Minimum step SD over the next region's width. A smaller step needs too many nodes and gives little information. */
const MIN_RELATIVE_SD = 1 / 400;
/** The limits are stationary once they move by less than this, in log odds, times the region's width if below 1. */
const STATIONARY_TOLERANCE = 1e-5;

/** The risk of each level index, and the best index, at the centered log odds `y`. */
interface LevelSearch {
  y: number;
  getRisk(index: number): number;
  bestIndex: number;
}

/** The log likelihood ratio increments of a step of one `length`, cached by level. */
class StepIncrements {
  private readonly increments: PerHypothesis<NormalIncrement>[] = [];

  constructor(
    readonly grid: ControlGrid,
    readonly length: number,
  ) {}

  getSd({ information }: ControlLevel): number {
    return Math.sqrt(information * this.length);
  }

  getIncrements(index: number): PerHypothesis<NormalIncrement> {
    const sd = this.getSd(this.grid.levels[index]);
    const createIncrement = (sign: number): NormalIncrement => new NormalIncrement((sign * sd ** 2) / 2, sd);
    return (this.increments[index] ??= { h0: createIncrement(-1), h1: createIncrement(1) });
  }
}

/**
 * The optimal stage at one look, given the next. Risks are per unit of likelihood under H0, and in units of the false
 * alarm cost, so that stopping at the centered log odds y costs min(1, e^y). Every term is positive.
 */
class LookSolution {
  readonly stage: PolicyStage = TERMINAL_STAGE;
  /** The grid index of each band's level. */
  private readonly levelIndices: number[] = [];
  private readonly meshes: { sd: number; mesh: Mesh }[] = [];
  private readonly centerIndex: number;

  /** `next` is null if the next look is the last. */
  constructor(
    private readonly steps: StepIncrements,
    private readonly costs: Costs,
    private readonly next: LookSolution | null,
  ) {
    const midpoint = this.findBestLevel(0, next?.centerIndex ?? steps.grid.anchors[steps.grid.anchors.length >> 1]);
    this.centerIndex = midpoint.bestIndex;
    if (midpoint.getRisk(midpoint.bestIndex) < 1) this.stage = this.solveStage(midpoint);
  }

  /** Minimizes the continuation risk at `y` over the levels, starting from the index `guess`. */
  findBestLevel(y: number, guess = this.centerIndex): LevelSearch {
    const { grid } = this.steps;
    const { levels, anchors } = grid;
    const costWeight = this.getCostWeight(y);
    const { lower, upper } = this.next?.stage ?? TERMINAL_STAGE;
    const isUsable = (index: number): boolean =>
      index === levels.length - 1 || this.steps.getSd(levels[index]) > MIN_RELATIVE_SD * (upper - lower);
    const getRisk = memoizeByKey((index) =>
      isUsable(index) ? costWeight * levels[index].cost + this.getFutureRisk(y, index) : Infinity,
    );
    while (!isUsable(guess)) guess++;
    const stoppingCost = Math.exp(Math.min(y, 0));
    // Less information never lowers the later risk, which bounds all lower levels. If stopping is best, any will do.
    const canPruneBelow = (index: number, incumbentRisk: number): boolean =>
      !(getRisk(index) - costWeight * (levels[index].cost - levels[0].cost) < Math.min(incumbentRisk, stoppingCost));
    const descendFrom = (from: number): number =>
      grid.findLocalMinimum(
        (index) => (index < from && canPruneBelow(index + 1, Infinity) ? Infinity : getRisk(index)),
        from,
      );
    let bestIndex = descendFrom(guess);
    let previousIndex = bestIndex;
    const visitAnchor = (index: number): void => {
      // A local minimum may beat `bestIndex` though its anchor does not, so descend from each anchor that improves.
      if (getRisk(index) < getRisk(previousIndex)) {
        const localBest = descendFrom(index);
        if (getRisk(localBest) < getRisk(bestIndex)) bestIndex = localBest;
      }
      previousIndex = index;
    };
    const from = bestIndex;
    for (const index of anchors) {
      if (index > from && costWeight * levels[index].cost < Math.min(getRisk(bestIndex), stoppingCost))
        visitAnchor(index);
    }
    previousIndex = from;
    for (let anchor = anchors.length - 1; anchor >= 0 && !canPruneBelow(previousIndex, getRisk(bestIndex)); anchor--) {
      if (anchors[anchor] < from) visitAnchor(anchors[anchor]);
    }
    return { y, getRisk, bestIndex };
  }

  /** Returns the risk added by a running cost of 1 over the step. */
  private getCostWeight(y: number): number {
    return this.steps.length * (1 / this.costs.falseAlarm + Math.exp(y) / this.costs.miss);
  }

  private getFutureRisk(y: number, index: number): number {
    const { h0, h1 } = this.steps.getIncrements(index);
    const { lower, upper } = this.next?.stage ?? TERMINAL_STAGE;
    const stoppingRisk = h0.getProbabilityAtLeast(upper - y) + Math.exp(y) * h1.getProbabilityBelow(lower - y);
    return this.next && lower < upper ? stoppingRisk + h0.convolveAt(this.next.getMesh(h0.sd), y, -1) : stoppingRisk;
  }

  /** Returns the continuation risk on a quadrature mesh fine enough for an incoming step with SD `maxSd`. */
  private getMesh(maxSd: number): Mesh {
    const { meshes, steps, levelIndices } = this;
    for (const { sd, mesh } of meshes) if (sd <= maxSd) return mesh;
    const { lower, upper, cutpoints, levels } = this.stage;
    const minSd = Math.min(...levels.map((level) => steps.getSd(level)));
    let sd = 0.8 * minSd;
    while (sd > maxSd) sd /= 2;
    // Panels are split only where the level jumps: elsewhere the kink in the risk is negligible.
    const jumps = cutpoints.filter((_, index) => this.isJump(levelIndices[index], levelIndices[index + 1]));
    const ends = [lower, ...jumps, upper];
    const nodes: [number, number][] = [];
    const collector = { add: (node: number, weight: number) => void nodes.push([node, weight]) };
    for (let end = 1; end < ends.length; end++) addBandNodes(collector, ends[end - 1], ends[end], sd);
    const mesh = new Mesh();
    mesh.clear(nodes.length);
    let band = 0;
    for (const [node, weight] of nodes) {
      while (cutpoints[band] <= node) band++;
      mesh.masses[mesh.size] =
        weight * (this.getCostWeight(node) * levels[band].cost + this.getFutureRisk(node, levelIndices[band]));
      mesh.add(node, weight);
    }
    meshes.push({ sd, mesh });
    return mesh;
  }

  private isJump(a: number, b: number): boolean {
    return Math.abs(a - b) > 1 || this.steps.grid.hasGapAfter(Math.min(a, b));
  }

  private solveStage(midpoint: LevelSearch): PolicyStage {
    const { levels } = this.steps.grid;
    const sd = this.steps.getSd(levels[midpoint.bestIndex]);
    const [below, above] = ([-1, 1] as const).map((sign) => {
      const nextDistance = this.next && Math.abs(sign < 0 ? this.next.stage.lower : this.next.stage.upper);
      let guess = (sign < 0 ? this.next?.levelIndices[0] : this.next?.levelIndices.at(-1)) ?? midpoint.bestIndex;
      const getExcessRisk = (distance: number): number => {
        const { getRisk, bestIndex, y } = this.findBestLevel(sign * distance, guess);
        const excess = getRisk(bestIndex) / Math.exp(Math.min(y, 0)) - 1;
        if (excess < 0) guess = bestIndex;
        return excess;
      };
      const unit = Math.min(sd, 1);
      const stride = nextDistance ? unit / 8 : unit;
      const halfWidth = bracketAndFindRoot(getExcessRisk, nextDistance || unit, stride, 0, Infinity, 1e-7 * unit);
      const samples = [midpoint];
      for (let index = 1; index <= SAMPLES_PER_SIDE; index++) {
        // The last sample is just inside the limit, where continuing is still optimal.
        const y = sign * halfWidth * Math.min(index / SAMPLES_PER_SIDE, 1 - 1e-5);
        samples.push(this.findBestLevel(y, samples[index - 1].bestIndex));
      }
      return { limit: sign * halfWidth, samples };
    });
    const samples = [...below.samples.slice(1).reverse(), ...above.samples];
    const cutpoints: number[] = [];
    this.levelIndices.push(samples[0].bestIndex);
    for (let index = 1; index < samples.length; index++)
      this.addCutpoints(samples[index - 1], samples[index], cutpoints, 0);
    const usedLevels = this.levelIndices.map((index) => levels[index]);
    return { lower: below.limit, upper: above.limit, cutpoints, levels: usedLevels };
  }

  /** Appends the cutpoints and levels between two samples. */
  private addCutpoints(left: LevelSearch, right: LevelSearch, cutpoints: number[], depth: number): void {
    const levelDistance = Math.abs(right.bestIndex - left.bestIndex);
    const direction = Math.sign(right.bestIndex - left.bestIndex);
    const path = Array.from({ length: levelDistance }, (_, offset) => left.bestIndex + offset * direction);
    if (levelDistance <= MAX_INTERPOLATED_LEVELS && !path.some((index) => this.isJump(index, index + direction))) {
      for (const index of path) {
        const [before, after] = [left, right].map(
          ({ getRisk, y }) => (getRisk(index) - getRisk(index + direction)) / Math.exp(y / 2),
        );
        const cutpoint = left.y + ((right.y - left.y) * before) / (before - after) || left.y;
        cutpoints.push(clamp(cutpoint, Math.max(left.y, cutpoints.at(-1) ?? -Infinity), right.y));
        this.levelIndices.push(index + direction);
      }
    } else if (levelDistance > 1 && depth < MAX_BISECTIONS) {
      const midpoint = this.findBestLevel((left.y + right.y) / 2, left.bestIndex);
      this.addCutpoints(left, midpoint, cutpoints, depth + 1);
      this.addCutpoints(midpoint, right, cutpoints, depth + 1);
    } else {
      const { levels } = this.steps.grid;
      const extraCost = levels[left.bestIndex].cost - levels[right.bestIndex].cost;
      const getRiskDifference = (y: number): number =>
        extraCost * this.getCostWeight(y) +
        this.getFutureRisk(y, left.bestIndex) -
        this.getFutureRisk(y, right.bestIndex);
      const [before, after] = [getRiskDifference(left.y), getRiskDifference(right.y)];
      const tolerance = 1e-7 * (right.y - left.y);
      const hasRoot = before * after < 0;
      cutpoints.push(hasRoot ? findRootBrent(getRiskDifference, left.y, right.y, tolerance, before, after) : left.y);
      this.levelIndices.push(right.bestIndex);
    }
  }
}

/**
 * Runs backward induction over the looks. Returns the solution at time 0 and the stage at each look; with no deadline
 * there is one stage. `onLookSolved` is called once per look, to count work.
 */
export function solvePolicyAtLooks(
  grid: ControlGrid,
  looks: Looks,
  costs: Costs,
  onLookSolved: () => void,
): { first: LookSolution; stages: PolicyStage[] } {
  const stages = [TERMINAL_STAGE];
  let solution: LookSolution | null = null;
  let steps = new StepIncrements(grid, looks.getStep(0).length);
  for (let look = looks.count - 1; ; look--) {
    onLookSolved();
    const step = looks.getStep(look);
    if (steps.length !== step.length) steps = new StepIncrements(grid, step.length);
    solution = new LookSolution(steps, costs, solution);
    const [{ stage }, nextStage] = [solution, stages[stages.length - 1]];
    const change = Math.abs(stage.lower - nextStage.lower) + Math.abs(stage.upper - nextStage.upper);
    const isStationary =
      step === looks.getStep(0) && change <= STATIONARY_TOLERANCE * Math.min(stage.upper - stage.lower, 1);
    if (look === 0 || isStationary) {
      const earlier = new Array<PolicyStage>(look === Infinity ? 1 : look).fill(stage);
      return { first: solution, stages: look === Infinity ? earlier : [...earlier, ...stages.reverse()] };
    }
    stages.push(stage);
  }
}
