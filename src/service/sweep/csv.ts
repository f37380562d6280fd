import { buildBriefResults } from '../../core/index';
import { listResultFields, createPathReader } from '../../present/fields';
import { escapeCsvCell } from '../../present/render/delimited';
import { createTerminology } from '../../present/terminology';
import type { Spec } from '../../spec/spec';
import { createPointSolver } from './point-solver';

const MAX_CHUNK_ROWS = 128;
const FLUSH_INTERVAL_MS = 200;

/** Yields a spec's sweep as chunks of CSV: one row per point, with the last swept param varying fastest. */
export function* generateSweepCsv(spec: Spec): Generator<string> {
  const [outer, inner] = spec.sweep;
  const innerPointCount = inner?.pointCount ?? 1;
  const solvePoint = createPointSolver(spec);
  const briefFields = listResultFields(createTerminology(spec)).filter((field) => !field.requiresFullResults);
  const paths = ['regime', ...briefFields.map(({ path }) => path), 'lines.h1Side', 'control.attained'];
  const readers = paths.map(createPathReader);

  // A param's name may collide with a result field, such as `risk` or `prior`.
  const resultColumns = [...paths, 'error'];
  const paramColumns = spec.sweep.map(({ name }) => (resultColumns.includes(name) ? `params.${name}` : name));
  yield `${[...paramColumns, ...resultColumns].map(escapeCsvCell).join(',')}\n`;
  let rows: unknown[][] = [];
  let lastFlushMs = Date.now();
  for (let index = 0; index < outer.pointCount * innerPointCount; index++) {
    const values = inner
      ? [outer.getValue(Math.floor(index / innerPointCount)), inner.getValue(index % innerPointCount)]
      : [outer.getValue(index)];
    const solution = solvePoint(values);
    if (typeof solution !== 'string') {
      const results = buildBriefResults(solution);
      const row: unknown[] = values;
      for (const read of readers) row.push(read(results));
      row.push(null);
      rows.push(row);
      if (rows.length < MAX_CHUNK_ROWS && Date.now() - lastFlushMs < FLUSH_INTERVAL_MS) continue;
    }
    const errorRow =
      typeof solution === 'string' ? `${values},error${','.repeat(paths.length)}${escapeCsvCell(solution)}\n` : '';
    yield formatCsvRows(rows) + errorRow;
    rows = [];
    lastFlushMs = Date.now();
  }
  yield formatCsvRows(rows);
}

/**
 * Formats rows that hold only numbers, nulls and keywords. Formatting doubles dominates a sweep's time, and
 * JSON.stringify is twice as fast as `join`. It also turns infinities into null, as in results.
 */
function formatCsvRows(rows: unknown[][]): string {
  if (rows.length === 0) return '';
  const json = JSON.stringify(rows).slice(2, -2);
  return `${json.replace(/null|"/g, '').replaceAll('],[', '\n')}\n`;
}
