import { buildBriefResults, buildFullResults } from '../../core/index';
import { type ResultField, listResultFields } from '../../present/fields';
import { createGrid } from '../../present/grid';
import { isInformative } from '../../present/quantities';
import { type SampledSweepAxis, buildSweepSection } from '../../present/sections/sweep';
import { getDegenerateState } from '../../present/sections/sweep-states';
import { createTerminology } from '../../present/terminology';
import type { Spec, SweepAxis } from '../../spec/spec';
import type { ProgressCallback, SweepResult } from '../job';
import { createPointSolver } from './point-solver';

/** Maximum number of plotted points per axis, for one swept param and for two. */
const MAX_AXIS_POINTS = [2000, 150];

/** Builds the charts of a spec's sweep for the result field at `path`. */
export function buildSweepResult(spec: Spec, path: string | undefined, progress?: ProgressCallback): SweepResult {
  const fields = listResultFields(createTerminology(spec));
  // The risk is meaningful only to a user who specified costs.
  const defaultPath = spec.problem.targets ? 'h0.meanTime' : 'risk';
  const field =
    fields.find((each) => each.path === path) ?? (fields.find((each) => each.path === defaultPath) as ResultField);
  const axes = spec.sweep.map((axis) => sampleAxis(axis, MAX_AXIS_POINTS[spec.sweep.length - 1]));
  const grid = axes.reduce<number[][]>(
    (points, axis) => points.flatMap((point) => axis.values.map((value) => [...point, value])),
    [[]],
  );
  const solvePoint = createPointSolver(spec);
  const availableFields = new Set([field]);
  const points = grid.map((values, index) => {
    progress?.(index / grid.length);
    const solution = solvePoint(values);
    if (typeof solution === 'string')
      return { values, results: null, state: getDegenerateState(solution), error: solution };
    const results = field.requiresFullResults ? buildFullResults(solution, null) : buildBriefResults(solution);
    for (const each of fields) {
      if (availableFields.has(each) || !isInformative(each, solution)) continue;
      if (each.requiresFullResults || each.read(results) !== null) availableFields.add(each);
    }
    return { values, results, state: getDegenerateState(solution), error: null };
  });
  return {
    section: buildSweepSection({ spec, axes, points, field, solvePoint }),
    field: field.path,
    fields: fields.filter((each) => availableFields.has(each)).map((each) => ({ path: each.path, label: each.label })),
  };
}

function sampleAxis(axis: SweepAxis, maxPoints: number): SampledSweepAxis {
  const indices = createGrid(0, axis.pointCount - 1, Math.min(axis.pointCount, maxPoints));
  const values = [...new Set(indices.map((index) => axis.getValue(Math.round(index))))].sort((a, b) => a - b);
  return { name: axis.name, scale: axis.scale, isDownsampled: axis.pointCount > maxPoints, values };
}
