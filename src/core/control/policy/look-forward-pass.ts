import { computeBarycentricWeights, interpolateBarycentric } from '../../../numerics/interpolation';
import { normalCdf, normalDensity } from '../../../numerics/normal';
import { clamp } from '../../../numerics/special';
import { type ExitProbabilities, LookDistribution } from '../../evaluate/looks/look-distribution';
import { HYPOTHESES } from '../../model/model';
import type { WienerModel } from '../../model/wiener';
import type { Looks } from '../../plan/schedule';
import { addBandNodes } from './band-mesh';
import type { ControlLevel, PiecewisePolicy, PolicyEvaluator, PolicyStage } from './piecewise-policy';

/** The normal density of a step is truncated at this many standard deviations. */
const TRUNCATION_SDS = 8.5;
/** Table points per standard deviation. The log density is then interpolated to about 1e-7. */
const SAMPLES_PER_SD = 3;
/** Tolerance on the decay ratio, relative to the fraction that stops per look. The remaining mass hides this error. */
const STATIONARY_TOLERANCE = 1e-5;
const STENCIL_WEIGHTS = computeBarycentricWeights(6);

/** A quadrature node at a look: a log likelihood ratio, its probability mass, and the level used from there. */
interface DensityNode {
  llr: number;
  mass: number;
  level: ControlLevel;
}

/** Evaluates `policy` at discrete looks by forward recursion. */
export function createLookEvaluator(model: WienerModel, looks: Looks, policy: PiecewisePolicy): PolicyEvaluator {
  const propagate = (theta: number): { distribution: LookDistribution; density: ControlledDensity } => {
    const density = new ControlledDensity(policy.stages[0].levels[0], model.getLogOddsDrift(theta));
    return { distribution: new LookDistribution(looks, (look) => density.computeExits(look, looks, policy)), density };
  };
  return {
    computeCharacteristics(theta) {
      const { distribution, density } = propagate(theta);
      return { ...distribution.computeCharacteristics(), meanCost: density.meanCost };
    },
    getDistribution: (theta) => propagate(theta).distribution,
  };
}

/** The continuation density of the log likelihood ratio, where each node steps at the intensity of its own level. */
export class ControlledDensity {
  /** Mean running cost accumulated so far. */
  meanCost = 0;
  private nodes: DensityNode[];
  private lastExits: ExitProbabilities = { h0: 0, h1: 0, continuing: 1 };
  /** With no deadline the density becomes quasi-stationary, and each further look only scales it by `ratio`. */
  private stationary: { ratio: number; meanCost: number } | null = null;

  /** `drift` is per unit of variance. */
  constructor(
    firstLevel: ControlLevel,
    private readonly drift: number,
  ) {
    this.nodes = [{ llr: 0, mass: 1, level: firstLevel }];
  }

  computeExits(look: number, looks: Looks, { stages }: PiecewisePolicy): ExitProbabilities {
    const { lastExits, stationary, meanCost: previousCost } = this;
    if (stationary) {
      const { ratio } = stationary;
      this.meanCost += stationary.meanCost *= ratio;
      const { h0, h1, continuing } = lastExits;
      return (this.lastExits = { h0: h0 * ratio, h1: h1 * ratio, continuing: continuing * ratio });
    }
    const stage = stages[Math.min(look + 1, stages.length - 1)];
    const exits = this.advance(stage, looks.getStep(look).length, () => looks.getStep(look + 1).length);
    const ratio = exits.continuing / lastExits.continuing;
    const tolerance = STATIONARY_TOLERANCE * (1 - ratio);
    const isStationary = HYPOTHESES.every((side) => Math.abs(exits[side] / lastExits[side] - ratio) < tolerance);
    if (isStationary && looks.count === Infinity) this.stationary = { ratio, meanCost: this.meanCost - previousCost };
    return (this.lastExits = exits);
  }

  /** Returns the probability of continuing, and then being at or above `limit` after a step of `length`. */
  getUpperExitProbability(limit: number, length: number): number {
    return this.nodes.reduce((sum, { llr, mass, level }) => {
      const variance = level.information * length;
      return sum + mass * normalCdf((llr + this.drift * variance - limit) / Math.sqrt(variance));
    }, 0);
  }

  /** Steps to `stage`. `getNextLength` is called only if its continuation region is nonempty. */
  advance(stage: PolicyStage, length: number, getNextLength: () => number): ExitProbabilities {
    const { nodes, drift } = this;
    const minSd = Math.sqrt(length * nodes.reduce((min, { level }) => Math.min(min, level.information), Infinity));
    const mixture = stage.lower < stage.upper ? new NormalMixture(stage, minSd) : null;
    const exits = { h0: 0, h1: 0, continuing: 0 };
    for (const { llr, mass, level } of nodes) {
      const sd = Math.sqrt(level.information * length);
      const mean = llr + drift * sd ** 2;
      // The rare paths that end in an error move as if under the opposite drift.
      const radius = TRUNCATION_SDS * sd + 2 * Math.abs(mean - llr);
      this.meanCost += mass * level.cost * length;
      if (mean - radius < stage.lower) exits.h0 += mass * normalCdf((stage.lower - mean) / sd);
      if (mean + radius > stage.upper) exits.h1 += mass * normalCdf((mean - stage.upper) / sd);
      mixture?.add(mass, mean, sd, radius);
    }
    this.nodes = mixture ? createNodes(stage, mixture.createInterpolant(), minSd, getNextLength()) : [];
    for (const { mass } of this.nodes) exits.continuing += mass;
    return exits;
  }
}

function createNodes(
  stage: PolicyStage,
  getDensity: (llr: number) => number,
  incomingSd: number,
  nextLength: number,
): DensityNode[] {
  const { lower, upper, cutpoints, levels } = stage;
  const nodes: DensityNode[] = [];
  levels.forEach((level, band) => {
    const add = (llr: number, weight: number): void => {
      const mass = weight * getDensity(llr);
      if (mass > 0) nodes.push({ llr, mass, level });
    };
    const sd = Math.min(incomingSd, Math.sqrt(level.information * nextLength));
    addBandNodes({ add }, Math.max(cutpoints[band - 1] ?? lower, lower), Math.min(cutpoints[band] ?? upper, upper), sd);
  });
  return nodes;
}

/** A normal mixture tabulated between two limits. On an even grid each component follows a product recurrence. */
class NormalMixture {
  private readonly spacing: number;
  private readonly origin: number;
  private readonly values: Float64Array;

  constructor({ lower, upper }: PolicyStage, minSd: number) {
    this.spacing = Math.min(minSd, 1) / SAMPLES_PER_SD;
    this.origin = lower - 2.5 * this.spacing;
    this.values = new Float64Array(Math.ceil((upper - lower) / this.spacing) + STENCIL_WEIGHTS.length + 1);
  }

  add(mass: number, mean: number, sd: number, radius: number): void {
    const { spacing, origin, values } = this;
    const toIndex = (llr: number): number => clamp(Math.round((llr - origin) / spacing), 0, values.length - 1);
    const [first, peak, last] = [toIndex(mean - radius), toIndex(mean), toIndex(mean + radius)];
    const [z, stride] = [(origin + peak * spacing - mean) / sd, spacing / sd];
    const peakValue = (mass * normalDensity(z)) / sd;
    if (!(peakValue > 0)) return;
    const ratioFactor = Math.exp(-stride * stride);
    values[peak] += peakValue;
    let ratio = Math.exp(-stride * (z + stride / 2));
    for (let index = peak + 1, term = peakValue; index <= last; index++, ratio *= ratioFactor)
      values[index] += term *= ratio;
    ratio = Math.exp(stride * (z - stride / 2));
    for (let index = peak - 1, term = peakValue; index >= first; index--, ratio *= ratioFactor)
      values[index] += term *= ratio;
  }

  /** Interpolates the log density, which preserves relative accuracy in the tails. */
  createInterpolant(): (llr: number) => number {
    const logs = this.values.map(Math.log);
    return (llr) => {
      const logDensity = interpolateBarycentric(logs, (llr - this.origin) / this.spacing, STENCIL_WEIGHTS);
      // A density of 0 in the stencil gives an infinite or undefined logarithm.
      return Number.isFinite(logDensity) ? Math.exp(logDensity) : 0;
    };
  }
}
