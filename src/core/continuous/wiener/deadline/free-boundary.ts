import { logistic } from '../../../../numerics/special';
import { GradedMesh, interpolateUniform, type UniformGrid } from './graded-mesh';
import { getMeshSpacing, getSideSign, type MovingLimits, type SideIndex, SIDES } from './moving-limits';
import { SQRT_TWO_PI, VolterraSums } from './volterra-sums';

/** The backward differentiation formula of order 6. */
const BDF_WEIGHTS = [49 / 20, -6, 15 / 2, -20 / 3, 15 / 4, -6 / 5, 1 / 6];
/** Extrapolation by a polynomial through the last six values. */
const PREDICTOR_WEIGHTS = [6, -15, 20, -15, 6, -1];
/** The integration starts this long before the deadline, relative to min(endTime, width²). */
const DEADLINE_MARGIN = { fine: 1e-13, coarse: 1e-9 };

/**
 * The Bayes-optimal limits in continuous time with a deadline. Time is the variance of the log odds.
 *
 * The derivative of g − V in the remaining time is the density of a Brownian motion that starts at centered log odds 0
 * and is absorbed at the limits. By smooth fit, each limit moves outward at its exit rate divided by twice the running
 * cost there: a Stefan problem. It is integrated backward from the deadline, with the limits divided by √(dt/dξ) so
 * that they vary slowly.
 */
export class FreeBoundary implements MovingLimits {
  readonly sides = SIDES;
  readonly transientTime: number;
  readonly scale: number;
  readonly spacing: number;
  private readonly grid: UniformGrid;
  private readonly mesh: GradedMesh;
  private readonly sums: VolterraSums;
  private readonly scaledLevels: number[][] = [[], []];
  private readonly scaledSpeeds: number[][] = [[], []];

  /** `getCost` returns the running cost at given centered log odds. `width` is that of the open-ended test. */
  constructor(
    private readonly getCost: (centered: number) => number,
    readonly width: number,
    readonly endTime: number,
    isCoarse: boolean,
  ) {
    const convergenceTime = (22 + width) / (1 / 8 + Math.PI ** 2 / (2 * width ** 2));
    this.transientTime = Math.min(endTime, convergenceTime);
    [this.scale, this.spacing] = [width ** 2 / 12, getMeshSpacing(width, isCoarse)];
    this.mesh = new GradedMesh(Math.min(this.scale, convergenceTime / 25));
    const first = this.mesh.toXi(DEADLINE_MARGIN[isCoarse ? 'coarse' : 'fine'] * Math.min(endTime, width ** 2));
    this.grid = { first, spacing: this.spacing };
    const stepCount = (this.mesh.toXi(this.transientTime) - first) / this.grid.spacing + 4;
    this.sums = new VolterraSums(SIDES, Math.floor(stepCount) + 1);
    for (let step = 0; step <= stepCount; step++) {
      const xi = first + step * this.grid.spacing;
      this.sums.beginStep(this.mesh.toTime(xi), Infinity);
      for (const side of SIDES) {
        if (step < BDF_WEIGHTS.length) this.initializeStep(side, xi, step);
        else this.solveStep(side, xi, step);
      }
    }
  }

  getLevel(side: SideIndex, remaining: number): number {
    const xi = this.mesh.toXi(Math.min(remaining, this.transientTime));
    const scaledLevel = interpolateUniform(this.grid, this.scaledLevels[side], Math.max(xi, this.grid.first));
    return scaledLevel * Math.sqrt(this.mesh.getJacobian(xi));
  }

  getSpeed(side: SideIndex, remaining: number): number {
    if (remaining > this.transientTime) return 0;
    const xi = this.mesh.toXi(remaining);
    return interpolateUniform(this.grid, this.scaledSpeeds[side], xi) / Math.sqrt(this.mesh.getJacobian(xi));
  }

  /** Uses the asymptotic solution near the deadline: a limit lies where the unabsorbed density is twice the cost. */
  private initializeStep(side: SideIndex, xi: number, step: number): void {
    const remaining = this.mesh.toTime(xi);
    const zScore = Math.sqrt(-2 * Math.log(2 * this.getCost(0) * SQRT_TWO_PI * Math.sqrt(remaining)));
    const level = zScore * Math.sqrt(remaining);
    const speed = (level / (2 * remaining)) * (1 - 1 / zScore ** 2);
    // The first step also accounts for all earlier exits.
    const earlierExits = step === 0 ? 2 * this.getCost(0) * (level - (speed * remaining * this.grid.spacing) / 2) : 0;
    this.recordStep(side, xi, level, speed, earlierExits);
  }

  /** Solves the Stefan condition, which relates a limit's exit rate to its speed, by Newton's method. */
  private solveStep(side: SideIndex, xi: number, step: number): void {
    const scaled = this.scaledLevels[side];
    const [remaining, sqrtJacobian] = [this.mesh.toTime(xi), Math.sqrt(this.mesh.getJacobian(xi))];
    let [level, history] = [0, 0];
    PREDICTOR_WEIGHTS.forEach((weight, lag) => {
      level += weight * scaled[step - 1 - lag] * sqrtJacobian;
      history += BDF_WEIGHTS[lag + 1] * scaled[step - 1 - lag];
    });
    const speedPerLevel = (BDF_WEIGHTS[0] / this.grid.spacing + logistic(-xi) / 2) / sqrtJacobian ** 2;
    const toSpeed = (trialLevel: number): number =>
      trialLevel * speedPerLevel + history / (this.grid.spacing * sqrtJacobian);
    for (let iteration = 0; iteration < 20; iteration++) {
      const { density, flux, fluxSlope } = this.sums.sumKernel(side, level, 0);
      const freeDensity = Math.exp(-(level ** 2) / (2 * remaining)) / (SQRT_TWO_PI * Math.sqrt(remaining));
      const [speed, netFlux] = [toSpeed(level), (freeDensity * level) / remaining - flux];
      const factor = this.getExitsPerSpeed(side, level, remaining) + freeDensity - density;
      const getExitsAt = (offset: number): number => this.getExitsPerSpeed(side, level + offset, remaining);
      const factorSlope = (getExitsAt(1e-4) - getExitsAt(-1e-4)) / 2e-4 - netFlux;
      const netFluxSlope = (freeDensity / remaining) * (1 - level ** 2 / remaining) - fluxSlope;
      const change = (netFlux - speed * factor) / (speedPerLevel * factor + speed * factorSlope - netFluxSlope);
      level += change;
      if (!(Math.abs(change) > (1e-6 * remaining) / Math.max(level, Math.sqrt(remaining)))) break;
    }
    this.recordStep(side, xi, level, toSpeed(level), 0);
  }

  private getExitsPerSpeed(side: SideIndex, level: number, remaining: number): number {
    return 2 * this.getCost(getSideSign(side) * level) * Math.exp(remaining / 8);
  }

  private recordStep(side: SideIndex, xi: number, level: number, speed: number, earlierExits: number): void {
    const jacobian = this.mesh.getJacobian(xi);
    const exits = this.getExitsPerSpeed(side, level, this.mesh.toTime(xi)) * speed * jacobian * this.grid.spacing;
    this.sums.addExit(side, level, exits + earlierExits, 0);
    this.scaledLevels[side].push(level / Math.sqrt(jacobian));
    this.scaledSpeeds[side].push(speed * Math.sqrt(jacobian));
  }
}
