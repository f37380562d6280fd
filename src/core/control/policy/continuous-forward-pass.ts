import { findPartitionPoint } from '../../../numerics/binary-search';
import { memoize } from '../../../numerics/memoize';
import { clamp } from '../../../numerics/special';
import { isNegligible } from '../../evaluate/looks/look-distribution';
import type { Bounds } from '../../model/bounds';
import type { WienerModel } from '../../model/wiener';
import { createGradedNodes, SDIRK_GAMMA, SDIRK_WEIGHT } from './graded-mesh';
import {
  type CharacteristicsWithCost,
  type ControlBands,
  getLevel,
  type PiecewisePolicy,
  type PolicyEvaluator,
} from './piecewise-policy';
import { type CdfKnot, TabulatedDistribution } from './tabulated-distribution';

/** With these, halving every step changes error probabilities and mean times by less than 1e-4, relatively. */
const GRADING = { relativeSpacing: 0.016, coreRadius: 0.1, maxSpacing: 0.06 };
/** Maximum time step as a fraction of the elapsed time, for each kind of result. */
const STEP_GROWTH = { characteristics: 0.12, distribution: 0.02 };
/** Maximum time step as a fraction of the deadline. */
const MAX_STEP_FRACTION = 1 / 40;
/** Steps are nearly uniform up to this fraction of the typical time from the start to the nearer limit. */
const INITIAL_TIME_FRACTION = 0.03;
/** Cap on the drift per unit of variance. Paths are straight lines beyond it, and twice the drift must be finite. */
const MAX_DRIFT = 1e12;

/** Offsets of the totals that follow the node probabilities in the state vector, and share their implicit steps. */
const [TO_LOWER, TO_UPPER, TIME, COST, TOTAL_COUNT] = [0, 1, 2, 3, 4];

/** Evaluates `policy` in continuous time by solving the forward equation. */
export function createContinuousEvaluator(model: WienerModel, policy: PiecewisePolicy): PolicyEvaluator {
  const { stages } = policy;
  const getNodes = memoize(() => {
    const lower = Math.min(...stages.map((stage) => stage.lower));
    const upper = Math.max(...stages.map((stage) => stage.upper));
    const grading = { ...GRADING, coreRadius: GRADING.coreRadius * (upper - lower) };
    return createGradedNodes({ lower, upper }, stages[stages.length - 1].lower, grading);
  });
  const propagate = (theta: number, growth: number): { characteristics: CharacteristicsWithCost; knots: CdfKnot[] } =>
    new MarkovChain(getNodes(), clamp(model.getLogOddsDrift(theta), -MAX_DRIFT, MAX_DRIFT)).propagate(policy, growth);
  const computeCharacteristics = (theta: number): CharacteristicsWithCost =>
    propagate(theta, STEP_GROWTH.characteristics).characteristics;
  const getDistribution = (theta: number): TabulatedDistribution =>
    new TabulatedDistribution(
      propagate(theta, STEP_GROWTH.distribution).knots,
      computeCharacteristics(theta).probability,
    );
  return { computeCharacteristics, getDistribution };
}

/**
 * The log likelihood ratio as a Markov chain on `nodes`, whose rates keep the likelihood ratio a martingale
 * (Scharfetter and Gummel 1969). The node next to a limit jumps to the limit itself (Shortley and Weller 1938).
 */
class MarkovChain {
  /** Jump rates per unit of information. */
  private readonly downRates: Float64Array;
  private readonly upRates: Float64Array;
  /** Information rate of each node's cell, averaged over the time that a path spends in each of its bands. */
  private readonly information: Float64Array;
  private readonly costs: Float64Array;
  private readonly factors: Float64Array;

  constructor(
    private readonly nodes: Float64Array,
    private readonly drift: number,
  ) {
    this.downRates = nodes.map((y, node) => this.getJumpRate(nodes[node - 1] - y, nodes[node + 1] - y));
    this.upRates = nodes.map((y, node) => this.getJumpRate(nodes[node + 1] - y, nodes[node - 1] - y));
    [this.information, this.costs, this.factors] = [nodes.slice(), nodes.slice(), nodes.slice()];
  }

  propagate(
    { times, stages }: PiecewisePolicy,
    growth: number,
  ): { characteristics: CharacteristicsWithCost; knots: CdfKnot[] } {
    const { length } = this.nodes;
    const state = this.createInitialState(stages[0]);
    const stageState = state.slice();
    const deadline = times[times.length - 1];
    const distance = Math.min(-stages[0].lower, stages[0].upper);
    const { information } = getLevel(stages[0], 0);
    const initialTime = (INITIAL_TIME_FRACTION * distance ** 2) / (information * (1 + Math.abs(this.drift) * distance));
    const getStopped = (): Omit<CdfKnot, 'time'> => ({ h0: state[length + TO_LOWER], h1: state[length + TO_UPPER] });
    const knots: CdfKnot[] = [{ time: 0, h0: 0, h1: 0 }];
    let continuing = 1;
    for (let index = 0, time = 0; index < stages.length - 1 && !isNegligible(continuing, getStopped()); index++) {
      const [from, to, end] = [stages[index], stages[index + 1], times[index + 1]];
      const getLimits = (atTime: number): Bounds => {
        const fraction = (end - atTime) / (end - times[index]);
        const interpolate = (side: keyof Bounds): number => to[side] + fraction * (from[side] - to[side]);
        return { lower: interpolate('lower'), upper: interpolate('upper') };
      };
      this.averageLevels(from);
      while (time < end && !isNegligible(continuing, getStopped())) {
        const next = Math.min(time + Math.min(growth * (time + initialTime), MAX_STEP_FRACTION * deadline), end);
        const stageLength = SDIRK_GAMMA * (next - time);
        stageState.set(state);
        this.solveStage(stageState, stageLength, getLimits(time + stageLength));
        for (let entry = 0; entry < state.length; entry++)
          state[entry] += SDIRK_WEIGHT * (stageState[entry] - state[entry]);
        continuing = this.solveStage(state, stageLength, getLimits(next));
        knots.push({ time: (time = next), ...getStopped() });
      }
    }
    const [h0, h1] = [Math.max(getStopped().h0, 0), Math.max(getStopped().h1, 0)];
    const probability = { h0: h0 / (h0 + h1), h1: h1 / (h0 + h1) };
    return { characteristics: { probability, meanTime: state[length + TIME], meanCost: state[length + COST] }, knots };
  }

  /** Returns the rate of a jump by `gap`, where the jump in the other direction is by `oppositeGap`. */
  private getJumpRate(gap: number, oppositeGap: number): number {
    const tilt = -2 * this.drift * gap;
    return (tilt === 0 ? 1 : tilt / Math.expm1(tilt)) / (gap * (gap - oppositeGap));
  }

  /** Splits the initial mass between the neighbors of 0 by their hitting probabilities. A neighbor may be a limit. */
  private createInitialState({ lower, upper }: Bounds): Float64Array {
    const { nodes } = this;
    const state = new Float64Array(nodes.length + TOTAL_COUNT);
    const next = findPartitionPoint(nodes, (node) => node <= 0);
    const [below, above] = [Math.max(nodes[next - 1], lower), Math.min(nodes[next], upper)];
    const [down, up] = below === 0 ? [1, 0] : [this.getJumpRate(below, above), this.getJumpRate(above, below)];
    state[next - 1] = down / (down + up);
    state[next] = up / (down + up);
    return state;
  }

  private averageLevels({ cutpoints, levels }: ControlBands): void {
    const { nodes, information, costs } = this;
    for (let node = 1, band = 0; node < nodes.length - 1; node++) {
      const [start, end] = [(nodes[node - 1] + nodes[node]) / 2, (nodes[node] + nodes[node + 1]) / 2];
      let time = 0;
      let cost = 0;
      for (let from = start; from < end;) {
        while (band < cutpoints.length && cutpoints[band] <= from) band++;
        const to = band < cutpoints.length ? Math.min(cutpoints[band], end) : end;
        const duration = (to - from) / levels[band].information;
        time += duration;
        cost += duration * levels[band].cost;
        from = to;
      }
      information[node] = (end - start) / time;
      costs[node] = cost / time;
    }
  }

  /** Solves one implicit stage in place, and returns the continuation probability. */
  private solveStage(state: Float64Array, length: number, { lower, upper }: Bounds): number {
    const { nodes, downRates, upRates, information, costs, factors } = this;
    const totals = state.subarray(nodes.length);
    const first = findPartitionPoint(nodes, (node) => node <= lower);
    const last = findPartitionPoint(nodes, (node) => node < upper) - 1;
    const absorbNode = (node: number): void => {
      // If the limits meet on a node, half of its cell lies on each side.
      const lowerFraction = nodes[node] <= lower ? (nodes[node] >= upper ? 0.5 : 1) : 0;
      totals[TO_LOWER] += lowerFraction * state[node];
      totals[TO_UPPER] += (1 - lowerFraction) * state[node];
      state[node] = 0;
    };
    for (let node = 0; node < first; node++) if (state[node] !== 0) absorbNode(node);
    for (let node = last + 1; node < nodes.length; node++) if (state[node] !== 0) absorbNode(node);
    if (first > last) return 0;

    const savedRates = [downRates[first], upRates[first], downRates[last], upRates[last]];
    for (const node of [first, last]) {
      const [below, above] = [Math.max(nodes[node - 1], lower), Math.min(nodes[node + 1], upper)];
      downRates[node] = this.getJumpRate(below - nodes[node], above - nodes[node]);
      upRates[node] = this.getJumpRate(above - nodes[node], below - nodes[node]);
    }
    for (let node = first, inflow = 0, factor = 0, previous = 0; node <= last; node++) {
      const variance = length * information[node];
      const pivot = 1 / (1 + variance * (downRates[node] + upRates[node]) - inflow * factor);
      factors[node] = factor = node < last ? length * information[node + 1] * downRates[node + 1] * pivot : 0;
      state[node] = previous = (state[node] + inflow * previous) * pivot;
      inflow = variance * upRates[node];
    }
    let continuing = 0;
    let cost = 0;
    for (let node = last, above = 0; node >= first; node--) {
      above = state[node] += factors[node] * above;
      continuing += above;
      cost += above * costs[node];
    }
    totals[TO_LOWER] += length * information[first] * downRates[first] * state[first];
    totals[TO_UPPER] += length * information[last] * upRates[last] * state[last];
    totals[TIME] += length * continuing;
    totals[COST] += length * cost;
    [downRates[first], upRates[first], downRates[last], upRates[last]] = savedRates;
    return Math.abs(continuing);
  }
}
