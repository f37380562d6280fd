// Diagnostics for a valid spec whose problem cannot be solved.
import { createModel, ConvergenceError, UnsolvableProblemError, type Schedule } from '../../core/index';
import { insertText, type Diagnostic, type Fix } from '../../spec/diagnostic';
import type { SpecDocument } from '../../spec/spec';
import { createError } from './constructors';
import { findNearestPassingValue, buildSetValueFixes, trySolve } from './helpers';

/** Converts a solver's exception to a user-facing error. Rethrows an exception of any unexpected type. */
export function toUnsolvableError(error: unknown): UnsolvableProblemError {
  if (error instanceof UnsolvableProblemError) return error;
  if (error instanceof ConvergenceError) {
    const message = `These numbers are too extreme to solve in double precision (${error.message}).`;
    return new UnsolvableProblemError('beyond-precision', message, 'model');
  }
  if (!(error instanceof RangeError)) throw error;
  const message = `Seqtest failed on this spec, by a fault of its own: ${error.message}.`;
  return new UnsolvableProblemError('internal-error', message, 'model');
}

/** Converts a solver's exception to a diagnostic. Rethrows an exception of any unexpected type. */
export function toUnsolvableDiagnostic(document: SpecDocument, error: unknown): Diagnostic {
  const { code, message, key, suggestedValue } = toUnsolvableError(error);
  const span = document.getSpan(key, key.split('.')[0], 'rates', 'mtbf', 'proportions', 'ratio');
  if (suggestedValue === undefined)
    return createError(code, span, message, code === 'deadline-too-short' ? buildExtraLookFixes(document) : []);
  return createError(code, span, message, buildSetValueFixes(document, key, suggestedValue));
}

function buildExtraLookFixes({ spec, text, getSpan }: SpecDocument): Fix[] {
  const problem = spec?.problem;
  const { end } = getSpan('looks');
  if (problem?.schedule.kind !== 'listed' || text[end - 1] !== ']') return [];
  const { times, deadline } = problem.schedule;
  const toLookTime = (time: number): number => (createModel(problem).hasContinuousTime ? time : Math.ceil(time));
  const addLook = (time: number): Schedule => ({ kind: 'listed', times: [...times, time], deadline: time });
  const isSolvable = (time: number): boolean => trySolve({ ...problem, schedule: addLook(toLookTime(time)) }) !== null;
  const time = findNearestPassingValue(deadline, 1, isSolvable, 2);
  if (time === null) return [];
  const insertOffset = text.slice(0, end - 1).search(/[\s,]{0,80}$/);
  return [{ title: `Add a look at ${toLookTime(time)}`, edits: [insertText(insertOffset, `, ${toLookTime(time)}`)] }];
}
