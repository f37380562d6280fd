import type { Bounds } from '../model/bounds';
import { type Increment, MAX_EXPONENT, Mesh } from '../model/grid';
import { getIncrement, type Model, type Step, type StopEarly } from '../model/model';
import type { Looks } from '../plan/schedule';

/** The Bayes risk to minimize: the cost of each error, and the cost of time under each of some parameter values. */
export interface Objective {
  falseAlarm: number;
  miss: number;
  time: readonly { theta: number; cost: number }[];
  stopEarly: StopEarly;
}

/**
 * The backward recursion, for a model with H1 above. It carries the saving: the cost of stopping at a look minus the
 * cost of continuing. The saving is 0 outside the limits, and keeps its relative accuracy near them. One step's part
 * has a closed form; the part of later steps is summed over the mesh. All costs are per unit of likelihood under a
 * reference hypothesis: H1 if only H0 may stop early, and otherwise H0.
 */
export class BackwardPass {
  /** The log likelihood ratio of H1 to H0 is `tilt · z − rate · time`. */
  readonly tilt: number;
  readonly rate: number;
  /** The tilt of the other hypothesis from the reference: positive if the reference is H0. */
  private readonly alternativeTilt: number;
  /** The cost of a unit of time is a sum of terms, each `cost · exp(tilt · z − rate · time)`. */
  private readonly timeCosts: { tilt: number; rate: number; cost: number }[];
  private nextMesh = new Mesh();
  private scratchMesh = new Mesh();
  /** The least z that decides H1 at the next look. */
  private nextCutoff = 0;
  private look = 0;
  private time = 0;
  private step: Step;
  private h0Increment: Increment;
  private h1Increment: Increment;

  constructor(
    private readonly model: Model,
    private readonly looks: Looks,
    private readonly objective: Objective,
  ) {
    const { h0, h1 } = model.hypotheses;
    [this.tilt, this.rate] = [model.getTilt(h1, h0), model.getCumulant(h1, h0, { length: 1 })];
    const [reference, alternative] = objective.stopEarly === 'h0' ? [h1, h0] : [h0, h1];
    this.alternativeTilt = model.getTilt(alternative, reference);
    this.timeCosts = objective.time.map(({ theta, cost }) => ({
      tilt: model.getTilt(theta, reference),
      rate: model.getCumulant(theta, reference, { length: 1 }),
      cost,
    }));
    this.step = looks.getStep(looks.count - 1);
    [this.h0Increment, this.h1Increment] = [getIncrement(model, h0, this.step), getIncrement(model, h1, this.step)];
  }

  /** True if equal steps pose the same problem at every look. */
  get isHomogeneous(): boolean {
    return this.rate === 0 && this.timeCosts.every(({ rate }) => rate === 0) && this.objective.stopEarly === 'both';
  }

  /** The standard deviation of the step after the current look. */
  get stepSd(): number {
    return Math.min(this.h0Increment.sd, this.h1Increment.sd);
  }

  /** Moves to the last look but one. `cutoff` is the least z that decides H1 at the last. */
  initialize(cutoff: number): void {
    this.nextCutoff = cutoff;
    this.moveToLook(this.looks.count - 2);
  }

  /** Returns what continuing from `z` saves at the current look, over deciding H1 or over deciding H0. */
  computeSaving(z: number, isOverH1: boolean): number {
    const { timeCosts, time } = this;
    const likelihoodRatio = this.getLikelihoodRatio(z);
    let timeCost = 0;
    for (let index = 0; index < timeCosts.length; index++) {
      const { tilt, rate, cost } = timeCosts[index];
      if (tilt === 0) timeCost += cost;
      else if (tilt === this.alternativeTilt) timeCost += cost * likelihoodRatio;
      else timeCost += cost * Math.exp(Math.min(tilt * z - rate * time, MAX_EXPONENT));
    }
    const laterSaving = this.getReferenceIncrement().convolveAt(this.nextMesh, z, -1);
    return this.computeOneStepSaving(z, isOverH1, likelihoodRatio) - timeCost * this.step.length + laterSaving;
  }

  /** Fixes the current look's `limits`, which contain `cutoff`, and moves to the previous look. Look −1 is time 0. */
  stepBack(limits: Bounds, cutoff: number, kink: number): void {
    const { nextMesh, scratchMesh, model } = this;
    const { stepSd: sd, look, h0Increment, h1Increment, nextCutoff, timeCosts } = this;
    const previousStep = this.looks.getStep(look);
    const minSd = previousStep === this.step ? sd : sd * Math.min(Math.sqrt(previousStep.length / this.step.length), 1);
    model.grid.fillMesh(scratchMesh, limits, minSd, kink);
    this.getReferenceIncrement().convolve(nextMesh, scratchMesh, -1);
    for (let index = 0; index < timeCosts.length; index++) {
      const { tilt, rate, cost } = timeCosts[index];
      scratchMesh.addExponential(-cost * this.step.length, tilt, rate * this.time);
    }
    // One step saves nothing where it cannot change the verdict.
    const { nodes, masses } = scratchMesh;
    const end = scratchMesh.countBelow(Math.max(nextCutoff - Math.min(h0Increment.min, h1Increment.min), cutoff));
    const minZ = Math.min(nextCutoff - Math.max(h0Increment.max, h1Increment.max), cutoff);
    for (let index = scratchMesh.countBelow(minZ); index < end; index++) {
      const z = nodes[index];
      masses[index] += this.computeOneStepSaving(z, z >= cutoff, this.getLikelihoodRatio(z));
    }
    scratchMesh.applyWeights();
    this.nextMesh = scratchMesh;
    this.scratchMesh = nextMesh;
    this.nextCutoff = cutoff;
    this.moveToLook(look - 1);
  }

  private getReferenceIncrement(): Increment {
    return this.alternativeTilt > 0 ? this.h0Increment : this.h1Increment;
  }

  private moveToLook(look: number): void {
    const { model, looks } = this;
    this.look = look;
    this.time = look < 0 ? 0 : looks.getTime(look);
    if (looks.getStep(look + 1) === this.step) return;
    this.step = looks.getStep(look + 1);
    this.h0Increment = getIncrement(model, model.hypotheses.h0, this.step);
    this.h1Increment = getIncrement(model, model.hypotheses.h1, this.step);
  }

  /** Returns the likelihood ratio of the other hypothesis to the reference. */
  private getLikelihoodRatio(z: number): number {
    const logRatio = this.tilt * z - this.rate * this.time;
    return Math.exp(Math.min(this.alternativeTilt > 0 ? logRatio : -logRatio, MAX_EXPONENT));
  }

  /** Returns the expected reduction in error cost from deciding at the next look, before the cost of the time. */
  private computeOneStepSaving(z: number, isOverH1: boolean, likelihoodRatio: number): number {
    const { h0Increment, h1Increment, objective } = this;
    const falseAlarm = this.alternativeTilt > 0 ? objective.falseAlarm : objective.falseAlarm * likelihoodRatio;
    const miss = this.alternativeTilt > 0 ? objective.miss * likelihoodRatio : objective.miss;
    const threshold = this.nextCutoff - z;
    return isOverH1
      ? falseAlarm * h0Increment.getProbabilityBelow(threshold) - miss * h1Increment.getProbabilityBelow(threshold)
      : miss * h1Increment.getProbabilityAtLeast(threshold) - falseAlarm * h0Increment.getProbabilityAtLeast(threshold);
  }
}
