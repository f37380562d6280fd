import { getHypotheses, simulateDesign, type SimulationEstimates, type SimulationOptions } from '../core/index';
import { buildSimulationTable, buildSimulationSection } from '../present/sections/simulation';
import type { SolvedSpec } from '../present/solved-spec';
import type { Section, Table } from '../present/summary';
import { createTerminology } from '../present/terminology';
import { toUnsolvableError } from './diagnostics/unsolvable';
import { validateTheta } from './stopping-time';

export type SimulationResult = SimulationEstimates & { truth: number };

export interface SpecSimulation {
  results: SimulationResult[];
  buildTable(): Table;
  /** Returns the table plus the charts, which simulate additional runs. */
  buildSection(): Section;
}

interface SpecSimulationOptions extends SimulationOptions {
  /** The parameter value. If the spec gives MTBFs, it is an MTBF with `isInSpecUnits` and a rate without. */
  truth?: number;
  isInSpecUnits?: boolean;
}

/** Simulates the test at `truth`, or by default under each hypothesis. Returns an error message on failure. */
export function simulateSpec({ spec, solution }: SolvedSpec, options: SpecSimulationOptions): SpecSimulation | string {
  const { design, regime } = solution;
  const { runs, seed, truth, isInSpecUnits } = options;
  if (!design)
    return `There is no test to simulate, since ${regime === 'free' ? 'information is free' : 'observing earns money'}.`;
  const { h0, h1 } = getHypotheses(spec.problem);
  const terminology = createTerminology(spec, design.plan);
  const thetas = truth === undefined ? [h0, h1] : [isInSpecUnits ? terminology.toSpecScale(truth) : truth];
  const errorMessage = validateTheta(spec, thetas[0]);
  if (errorMessage) return errorMessage;
  try {
    const simulations = thetas.map((theta, index) => {
      const onProgress = (fraction: number): void => options.onProgress?.((index + fraction) / thetas.length);
      return simulateDesign(design, theta, { runs, seed, onProgress });
    });
    return {
      results: simulations.map(toSimulationResult),
      buildTable: () => buildSimulationTable(design, simulations, terminology),
      buildSection: () => buildSimulationSection(design, simulations, terminology),
    };
  } catch (error) {
    return toUnsolvableError(error).message;
  }
}

/** Returns only the documented fields of `simulation`. */
function toSimulationResult(simulation: SimulationResult): SimulationResult {
  const { truth, runs, h1Probability, h1ProbabilityStandardError, meanTime, meanTimeStandardError } = simulation;
  return { truth, runs, h1Probability, h1ProbabilityStandardError, meanTime, meanTimeStandardError };
}
