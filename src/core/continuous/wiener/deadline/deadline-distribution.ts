import { findRootBrent } from '../../../../numerics/roots';
import { clamp } from '../../../../numerics/special';
import { HYPOTHESES, type Hypothesis } from '../../../model/model';
import type { Atom, OperatingCharacteristics, StoppingTimeDistribution } from '../../../plan/characteristics';
import type { FirstPassage } from './first-passage';
import { createSideExitsFactory, type SideExits } from './side-exits';

/** Returns the distribution for any drift of the log odds. `variance` is their variance per unit of the user's time. */
export function createDistributionFactory(
  passage: FirstPassage,
  variance: number,
  endTime: number,
): (drift: number) => DeadlineDistribution {
  const sides = passage.limits.sides.map((side) => [HYPOTHESES[side], createSideExitsFactory(passage, side)] as const);
  return (drift) => {
    const exits = new Map(sides.map(([name, getExits]) => [name, getExits(drift)]));
    return new DeadlineDistribution(passage, exits, variance, endTime);
  };
}

/** The stopping-time distribution in continuous time with a deadline, under one drift, in the user's time unit. */
class DeadlineDistribution implements StoppingTimeDistribution {
  readonly approximate = true;
  /** The mass at the deadline, if one side cannot stop early. */
  private readonly atom: Atom | null = null;
  /** The total mass: 1 up to discretization error. Results are normalized by it. */
  private readonly total: number = 0;

  constructor(
    private readonly passage: FirstPassage,
    private readonly exits: ReadonlyMap<Hypothesis, SideExits>,
    private readonly variance: number,
    /** The maximum stopping time. */
    private readonly endTime: number,
  ) {
    for (const { total } of exits.values()) this.total += total;
    const side = HYPOTHESES.find((name) => !exits.has(name));
    if (!side) return;
    const survival = [...exits.values()][0].computeSurvival();
    this.total += survival;
    this.atom = { time: endTime, probability: survival / this.total, side };
  }

  computeCharacteristics(): OperatingCharacteristics {
    const getProbability = (side: Hypothesis): number =>
      this.sumSides(({ total }) => total, side) + this.weighAtom(() => 1, side);
    const earlyPart = this.sumSides((exits) => exits.integrate(({ time }) => time)) / this.variance;
    const meanTime = Math.min(earlyPart + this.weighAtom((time) => time), this.endTime);
    return { probability: { h0: getProbability('h0'), h1: getProbability('h1') }, meanTime };
  }

  cdf(time: number, side?: Hypothesis): number {
    const xi = this.toXi(time);
    const earlyPart = this.sumSides((exits) => exits.getCumulative(xi), side);
    return Math.min(earlyPart + this.weighAtom((atomTime) => Number(atomTime <= time), side), 1);
  }

  density(time: number, side?: Hypothesis): number {
    const xi = this.toXi(time);
    const densityPerXi = this.sumSides((exits) => exits.getDensity(xi), side);
    return densityPerXi > 0 ? (densityPerXi * this.variance) / this.passage.mesh.getJacobian(xi) : 0;
  }

  atoms(until: number): Atom[] {
    return this.atom && this.atom.time <= until && this.atom.probability > 0 ? [this.atom] : [];
  }

  quantile(level: number, side?: Hypothesis): number {
    if (level <= 0) return 0;
    const { mesh, maxXi } = this.passage;
    const residual = (xi: number): number => this.sumSides((exits) => exits.getCumulative(xi), side) - level;
    if (level >= 1 || !(residual(maxXi) > 0)) return this.endTime;
    return mesh.toTime(findRootBrent(residual, -700, maxXi, 1e-13)) / this.variance;
  }

  laplace(rate: number, side?: Hypothesis): number {
    const discount = (time: number): number => Math.exp((-rate * time) / this.variance);
    const earlyPart = this.sumSides((exits) => exits.integrate(({ time }) => discount(time)), side);
    return Math.min(earlyPart + this.weighAtom((time) => Math.exp(-rate * time), side), 1);
  }

  private toXi(time: number): number {
    const { mesh, limits } = this.passage;
    return mesh.toXi(clamp(time * this.variance, 0, limits.endTime));
  }

  private sumSides(getValue: (exits: SideExits) => number, side?: Hypothesis): number {
    let sum = 0;
    for (const [name, exits] of this.exits) if (name === (side ?? name)) sum += getValue(exits);
    return sum / this.total;
  }

  private weighAtom(f: (time: number) => number, side?: Hypothesis): number {
    const { atom } = this;
    return atom && atom.side === (side ?? atom.side) ? atom.probability * f(atom.time) : 0;
  }
}
