import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { UnsolvableProblemError, type Design, type StoppingPlan, type Solution } from '../core/index';
import { DataError } from '../data/error';
import type { DataRun } from '../data/data-run';
import { readObservations } from '../data/read';
import type { DataOpener, DataRequest, DataSource } from '../data/request';
import { readSourceChunks } from '../data/table/csv';
import { DataTable } from '../data/table/table';
import type { Diagnostic } from '../spec/diagnostic';
import type { Spec, SpecDocument } from '../spec/spec';
import { toDataDiagnostic } from './diagnostics/data-errors';
import type { ProgressCallback } from './job';
import { buildDataExpectation, concludeRun, createMonitorFactories } from './monitor';
import { collectRunDiagnostics, createNoTestWarning, checkKeysRequiredForRun } from './diagnostics/run';

/** How often a file that is still being written is reread before its unterminated last row is dropped. */
const MAX_REREADS = 2;

export interface DataRunOutcome {
  /** Null if the spec has no data, or if a diagnostic prevents the run. */
  run: DataRun | null;
  diagnostics: Diagnostic[];
  /** True if the only diagnostic is an error that more rows may resolve. */
  pending?: boolean;
}

/** Runs the test of `solution` on the spec's data file. */
export function runOnData(
  document: SpecDocument,
  solution: Solution,
  openData: DataOpener,
  progress?: ProgressCallback,
): DataRunOutcome {
  const { spec } = document;
  if (!spec?.data) return { run: null, diagnostics: [] };
  const request = spec.data;
  const missingKeys = [...checkKeysRequiredForRun(document, spec)];
  if (missingKeys.length > 0) return { run: null, diagnostics: missingKeys };
  const { design } = solution;
  if (!design?.plan) return { run: null, diagnostics: [createNoTestWarning(document, solution)] };
  for (let attempt = 0; ; attempt++) {
    const sourceOrError = openData(request.file);
    if (typeof sourceOrError === 'string')
      return { run: null, diagnostics: [toDataDiagnostic(document, null, new DataError('data-file', sourceOrError))] };
    const source = attempt < MAX_REREADS ? sourceOrError : { ...sourceOrError, isGrowing: true };
    /** True if no reread is needed: the last row is known to be complete, or is already being dropped. */
    const isReadFinal = (): boolean =>
      source.isGrowing === true || request.final || (source.isLastRowComplete?.() ?? true);
    try {
      const run = runDesign(spec, design, source, progress);
      if (!run.lastRowUnfinished || isReadFinal())
        return { run, diagnostics: collectRunDiagnostics(document, spec, run) };
    } catch (error) {
      if (!(error instanceof DataError || error instanceof UnsolvableProblemError)) throw error;
      const pending = error instanceof DataError && error.isTransient;
      if (isReadFinal()) return { run: null, diagnostics: [toDataDiagnostic(document, source.name, error)], pending };
    }
  }
}

/** Returns a copy of `document` with `data.final` set to true. */
export function markDataFinal(document: SpecDocument): SpecDocument {
  const { spec } = document;
  return spec?.data ? { ...document, spec: { ...spec, data: { ...spec.data, final: true } } } : document;
}

function runDesign(spec: Spec, design: Design, source: DataSource, progress?: ProgressCallback): DataRun {
  const request = spec.data as DataRequest;
  const table = new DataTable(source, request, buildDataExpectation(design.plan as StoppingPlan, request), progress);
  const observations = readObservations(table, createMonitorFactories(spec, design));
  const { observer, rowCounts, isInFileOrder, reversedBy, needsSecondRow, unitCount, toClockTime } = observations;
  const { result, ...conclusion } = concludeRun(observer, spec, request.final && !source.isGrowing);
  const isDecided = result.verdict !== 'continue';
  if (source.isGrowing && isDecided && (!isInFileOrder || needsSecondRow)) {
    const reason = isInFileOrder
      ? 'it takes a second row to show how long a row is'
      : 'a row still to come may belong before those here';
    throw new DataError('data-unfinished', `The data are still being written, and ${reason}.`, { isTransient: true });
  }
  const { kind, clock, end } = request;
  const hasEventTimes = kind === 'times' || kind === 'gaps';
  // One ignored row is not enough: it may have determined the duration of the deciding row.
  const isDecidedEarlier = isInFileOrder && rowCounts.ignored > 1;
  const { unterminatedRow, layout, firstEmptyLine } = table;
  return {
    ...conclusion,
    result: {
      ...result,
      row: rowCounts.lastRow,
      rowsUsed: rowCounts.used,
      rowsIgnored: rowCounts.ignored,
      rowsEmpty: rowCounts.empty,
      rowsBeforeStart: kind === 'times' || rowCounts.beforeStart > 0 ? rowCounts.beforeStart : null,
      rowsAfterEnd: hasEventTimes || (clock && end !== null) ? rowCounts.afterEnd : null,
      endAssumed: hasEventTimes ? end === null && typeof request.units !== 'string' : null,
    },
    reversedBy,
    emptyLineRow: layout.names.length === 1 && ['gaps', 'totals', 'counter'].includes(kind) ? firstEmptyLine : null,
    lastRowUnfinished: isDecided && unterminatedRow !== null && !source.isGrowing && !isDecidedEarlier,
    needsSecondRow,
    file: {
      name: source.name,
      computeSha256: () => computeSha256(source),
      units: unitCount,
      ...toClockTime(result.time),
      incompleteRow: source.isGrowing ? unterminatedRow : null,
    },
  };
}

function computeSha256(source: DataSource): string {
  const hash = sha256.create();
  for (const chunk of readSourceChunks(source)) hash.update(chunk);
  return bytesToHex(hash.digest());
}
