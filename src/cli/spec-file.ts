import { existsSync, globSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeFileError, createDataOpener, readBytes } from '../node/data-access';
import { type SpecDocument, SPEC_LIMITS, readSpec, readSpecWithParams, toErrorDocument } from '../service/documents';
import { evaluateWithRunner, type SpecEvaluation } from '../service/evaluation';
import type { AnalysisDepth, ParamOverrides } from '../service/job';
import { runWithProgress } from './progress';

/** Command-line options that override parts of a spec. */
export interface SpecOptions {
  param?: ParamOverrides;
  data?: string;
}

/** Expands wildcards, which Windows shells leave to the program. */
export function expandPatterns(patterns: readonly string[]): string[] {
  return patterns.flatMap((pattern) => (/[*?]/.test(pattern) && !existsSync(pattern) ? expandGlob(pattern) : pattern));
}

/** Returns the matching files in order, or `pattern` itself if there are none, so that it is reported as missing. */
function expandGlob(pattern: string): string[] {
  // Only * and ? are wildcards: brackets are common in directory names. No escape works for `{`, so `?` matches it.
  const escaped = pattern.replace(/[[(]/g, '[$&]').replaceAll('{', '?');
  const matches = globSync(escaped).filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  return matches.length > 0 ? matches.sort() : [pattern];
}

/** An unreadable file gives a document with one error, so that every command reports it in its own format. */
export function readSpecFile(file: string, { param = {}, data }: SpecOptions): SpecDocument {
  let bytes;
  try {
    // Read just enough to exceed the size limit even after a byte-order mark is removed.
    bytes = readBytes(file, SPEC_LIMITS.maxBytes + 4);
  } catch (error) {
    return toErrorDocument(readSpec(''), 'unreadable-file', describeFileError(file, error));
  }
  return readSpecWithParams(new TextDecoder().decode(bytes), param, data);
}

export async function evaluateFile(file: string, options: SpecOptions, depth: AnalysisDepth): Promise<SpecEvaluation> {
  const document = readSpecFile(file, options);
  if (!document.spec?.data) return runWithProgress(() => evaluateWithRunner(document, depth, null));
  const { evaluateSpec } = await import('../service/analyze');
  const openData = createDataOpener(dirname(file));
  return runWithProgress((progress) => evaluateSpec(document, depth, { openData, progress }));
}
