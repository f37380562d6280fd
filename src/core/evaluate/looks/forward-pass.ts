import type { Bounds } from '../../model/bounds';
import type { Increment } from '../../model/grid';
import { getH1Side, getIncrement, getMidpointTheta, type Model, type Step } from '../../model/model';
import type { PlanEvaluator } from '../../plan/characteristics';
import type { Looks } from '../../plan/schedule';
import { ContinuationDensity } from './continuation-density';
import { type ExitProbabilities, LookDistribution } from './look-distribution';

/** In standard deviations of z with no stopping: paths beyond this have a probability below 1e-27. */
const TRUNCATION_SDS = 11;
/** In counts: what the heavier tail of a Poisson count adds to that. */
const SKEW_ALLOWANCE = 30;
/** Bounds on the tilt between a parameter value and the pass that serves it, to keep likelihood ratios accurate. */
const MAX_TILT = { absolute: 1.2, perStepSd: 1, overSpan: 100 };
/** Passes at most this many indices from the midpoint parameter value are cached and shared. */
const MAX_SHARED_INDEX = 2;

/** A plan with looks, in grid coordinates. */
export interface GridPlan {
  model: Model;
  looks: Looks;
  /** z stops at or beyond a limit. At a final look the limits meet. */
  getLimits(look: number): Bounds;
  /** z at time 0. */
  start: number;
  /** An upper bound on the distance between two continuing values of z. Infinity disables the sharing of passes. */
  span: number;
}

/**
 * The state at each look, as parallel arrays, since allocating an object per look would cost more than the look. The
 * paths that can stop at look i are the `nodes` and `masses` from `ends[i]` to `ends[i + 1]`.
 */
class LookRecords {
  readonly nodes: number[] = [];
  readonly masses: number[] = [];
  readonly ends = [0];
  readonly lower: number[] = [];
  readonly upper: number[] = [];
  /** The probability of continuing past the look, and the least and the greatest z that continues. */
  readonly continuing: number[] = [];
  readonly minZ: number[] = [];
  readonly maxZ: number[] = [];
}

/**
 * The forward recursion (Armitage, McPherson and Rowe 1969) under one parameter value, advanced on demand. It also
 * serves values within `tilt` of its own, since a path's probability differs only by its final likelihood ratio.
 */
class ForwardPass {
  private readonly density: ContinuationDensity;
  private readonly records = new LookRecords();
  private readonly truncated = { lower: -Infinity, upper: Infinity };
  private step: Step;
  private increment: Increment;
  private mean = NaN;
  private variance = 0;

  constructor(
    private readonly plan: GridPlan,
    private readonly theta: number,
    private readonly tilt: number,
  ) {
    this.density = new ContinuationDensity(plan.model.grid, plan.start);
    this.mean = plan.start;
    this.step = plan.looks.getStep(0);
    this.increment = getIncrement(plan.model, theta, this.step);
  }

  /** Gives the exits at each look in turn, in one object that it fills again. */
  createExitIterator(theta: number): (look: number) => ExitProbabilities {
    const { records } = this;
    const { nodes, masses, ends } = records;
    const { model, looks, start } = this.plan;
    const [tilt, { spacing }, isH1Above] = [model.getTilt(theta, this.theta), model.grid, getH1Side(model) === 'above'];
    const unitRatio = Math.exp(tilt);
    const extremeZ = tilt > 0 ? records.maxZ : records.minZ;
    const exits = { h0: NaN, h1: NaN, continuing: NaN };
    const cursor = { step: null as Step | null, increment: this.increment, cumulant: NaN, offset: tilt * start };
    return (look) => {
      // A pass that serves one parameter value keeps only its latest look.
      const entry = this.tilt > 0 ? look : 0;
      if (entry !== look || entry === records.lower.length) this.advanceToLook(look, entry);
      if (looks.getStep(look) !== cursor.step) {
        const step = (cursor.step = looks.getStep(look));
        cursor.increment = getIncrement(model, theta, step);
        cursor.cumulant = model.getCumulant(theta, this.theta, step);
      }
      const { increment, offset } = cursor;
      const lower = records.lower[entry];
      const upper = records.upper[entry];
      let below = 0;
      let atLeast = 0;
      let likelihoodRatio = 1;
      for (let index = ends[entry], previousZ = NaN; index < ends[entry + 1]; previousZ = nodes[index++]) {
        const z = nodes[index];
        if (tilt !== 0)
          likelihoodRatio = z === previousZ + 1 ? likelihoodRatio * unitRatio : Math.exp(tilt * z - offset);
        const mass = masses[index] * likelihoodRatio;
        if (z + increment.min <= lower) below += mass * increment.getProbabilityBelow(lower + spacing - z);
        if (z + increment.max >= upper) atLeast += mass * increment.getProbabilityAtLeast(upper - z);
      }
      cursor.offset += cursor.cumulant;
      exits.h0 = isH1Above ? below : atLeast;
      exits.h1 = isH1Above ? atLeast : below;
      exits.continuing =
        records.continuing[entry] && records.continuing[entry] * Math.exp(tilt * extremeZ[entry] - cursor.offset);
      return exits;
    };
  }

  private advanceToLook(look: number, entry: number): void {
    const { density, records, increment, plan } = this;
    const { lower, upper } = plan.getLimits(look);
    const { mesh } = density;
    const safeFrom = mesh.countBelow(lower - increment.min + plan.model.grid.spacing);
    const safeTo = Math.max(mesh.countBelow(upper - increment.max), safeFrom);
    let end = records.ends[entry];
    const first = safeFrom > 0 ? 0 : safeTo;
    for (let index = first; index < mesh.size; index = index + 1 === safeFrom ? safeTo : index + 1) {
      records.nodes[end] = mesh.nodes[index];
      records.masses[end++] = mesh.masses[index];
    }
    records.ends[entry + 1] = end;
    records.lower[entry] = lower;
    records.upper[entry] = upper;
    records.continuing[entry] = 0;
    if (look + 1 === plan.looks.count) return;

    const step = plan.looks.getStep(look + 1);
    if (step !== this.step) this.increment = getIncrement(plan.model, this.theta, (this.step = step));
    this.truncateLimits(lower, upper, increment);
    density.advance(increment, this.truncated, this.increment);
    records.continuing[entry] = density.total;
    records.minZ[entry] = density.mesh.nodes[0];
    records.maxZ[entry] = density.mesh.nodes[Math.max(density.mesh.size - 1, 0)];
  }

  /** Narrows the limits to the z that have non-negligible probability under the values that the pass serves. */
  private truncateLimits(lower: number, upper: number, { mean, sd }: Increment): void {
    const { spacing } = this.plan.model.grid;
    this.mean += mean;
    this.variance += sd * sd;
    const halfWidth = this.tilt * this.variance + TRUNCATION_SDS * Math.sqrt(this.variance) + SKEW_ALLOWANCE * spacing;
    this.truncated.lower = Math.max(lower, spacing ? Math.floor(this.mean - halfWidth) : this.mean - halfWidth);
    this.truncated.upper = Math.min(upper, spacing ? Math.ceil(this.mean + halfWidth) : this.mean + halfWidth);
  }
}

/** Returns the stopping-time distribution of `plan` as a function of `theta`. Nearby values share a pass. */
export function createForwardRecursion(plan: GridPlan): (theta: number) => LookDistribution {
  const { model, looks, span } = plan;
  const midpoint = getMidpointTheta(model);
  const { absolute, perStepSd, overSpan } = MAX_TILT;
  const maxTilt = Math.min(absolute, perStepSd / getMaxStepSd(plan, midpoint), overSpan / span);
  const passes = new Map<number, ForwardPass>();
  return (theta) => {
    const passIndex = Math.round(model.getTilt(theta, midpoint) / (2 * maxTilt));
    const isShared = Math.abs(passIndex) <= MAX_SHARED_INDEX;
    const passTheta = isShared ? model.applyTilt(midpoint, 2 * maxTilt * passIndex) : theta;
    const pass = passes.get(passIndex) ?? new ForwardPass(plan, passTheta, isShared ? maxTilt : 0);
    if (isShared) passes.set(passIndex, pass);
    return new LookDistribution(looks, pass.createExitIterator(theta));
  };
}

function getMaxStepSd({ model, looks }: GridPlan, theta: number): number {
  let longestStep = looks.getStep(0);
  for (let look = 1; look < looks.count && looks.count < Infinity; look++) {
    if (looks.getStep(look).length > longestStep.length) longestStep = looks.getStep(look);
  }
  return getIncrement(model, theta, longestStep).sd;
}

/** Evaluates a table of `limits` in grid coordinates, one per look. */
export function evaluateLookLimits(model: Model, looks: Looks, limits: readonly Bounds[]): PlanEvaluator {
  const deadline = looks.getTime(looks.count - 1);
  const sd = Math.sqrt(model.getVarianceRate(getMidpointTheta(model)) * deadline);
  const spread = 2 * TRUNCATION_SDS * sd + SKEW_ALLOWANCE * model.grid.spacing;
  const maxWidth = limits.reduce((max, { lower, upper }) => Math.max(max, upper - lower), 0);
  const span =
    Math.min(maxWidth, model.toGrid(spread, 0)) + Math.min(Math.abs(limits[0].lower), Math.abs(limits[0].upper));
  const getDistribution = createForwardRecursion({ model, looks, getLimits: (look) => limits[look], start: 0, span });
  return { getDistribution, computeCharacteristics: (theta) => getDistribution(theta).computeCharacteristics() };
}
