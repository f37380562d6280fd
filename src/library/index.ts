import type { StoppingTimeDistribution } from '../core/index';
import { createDataOpener } from '../node/data-access';
import type { SolvedSpec } from '../present/solved-spec';
import { evaluateSpec, getFirstErrorMessage } from '../service/analyze';
import { readSpecWithParams, requireSection, type SpecDocument } from '../service/documents';
import { renderReport } from '../service/report';
import { type Result, buildResult } from '../service/result';
import { type SimulationResult, simulateSpec } from '../service/simulate';
import { generateSweepCsv } from '../service/sweep/csv';
import { getStoppingTimeDistribution } from '../service/stopping-time';
import { createValidatedDistribution } from './validated-distribution';

export type { LocatedDiagnostic as Diagnostic, Result } from '../service/result';
export type { Hypothesis, ModelName } from '../core/index';
export type { SimulationResult, StoppingTimeDistribution as TimeLaw };

/** A spec's YAML text, or the equivalent object. */
export type SpecInput = string | Readonly<Record<string, unknown>>;

export interface Options {
  /** Overrides for the values of the spec's params. */
  params?: Readonly<Record<string, number>>;
  /** The directory that `data.file` is relative to. Default: the working directory. */
  directory?: string;
}

type SimulateOptions = Options & { runs: number; seed: number; truth?: number };

/** Returns the optimal test, as `seqtest solve --json` does. Errors in the spec are returned in `diagnostics`. */
export function solve(spec: SpecInput, options: Options = {}): Result {
  const openData = createDataOpener(options.directory ?? '.');
  return buildResult(evaluateSpec(parseSpecInput(spec, options), 'full', { openData }));
}

/**
 * Returns the stopping-time distribution at `theta`, the true rate, drift, proportion or ratio. Throws if the spec
 * gives no test.
 */
export function stoppingTime(spec: SpecInput, theta: number, options: Options = {}): StoppingTimeDistribution {
  const solved = solveOrThrow(parseSpecInput(spec, options), 'brief');
  return createValidatedDistribution(unwrapOrThrow(getStoppingTimeDistribution(solved, theta)));
}

/** Simulates seeded runs under each hypothesis, or under `options.truth`. Throws if the spec gives no test. */
export function simulate(spec: SpecInput, options: SimulateOptions): SimulationResult[] {
  return unwrapOrThrow(simulateSpec(solveOrThrow(parseSpecInput(spec, options), 'brief'), options)).results;
}

/** Returns the CSV of `seqtest sweep`, in chunks of complete rows. Throws if the spec has an error. */
export function sweep(spec: SpecInput, options: Options = {}): Iterable<string> {
  const document = requireSection(parseSpecInput(spec, options), 'sweep');
  return generateSweepCsv(unwrapOrThrow(document.spec ?? getFirstErrorMessage(document)));
}

/** Returns the document of `seqtest report`. Throws if the spec has an error. */
export function report(spec: SpecInput, options: Options & { format?: 'html' | 'markdown' } = {}): string {
  const document = parseSpecInput(spec, options);
  const solved = solveOrThrow(document, 'full', options.directory ?? '.');
  const { content, files } = renderReport(solved, document.text, { format: options.format ?? 'html', name: 'report' });
  // The result is a single string, so inline the charts as data URLs.
  const toDataUrl = (svg: string): string => `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;
  return files.reduce((text, file) => text.replace(`](<${file.name}>)`, `](${toDataUrl(file.content)})`), content);
}

function parseSpecInput(spec: SpecInput, { params = {} }: Options): SpecDocument {
  const document = readSpecWithParams(typeof spec === 'string' ? spec : JSON.stringify(spec, null, 2), params);
  if (document.diagnostics[0]?.code === 'unknown-param') throw new Error(getFirstErrorMessage(document));
  return document;
}

/** Ignores the spec's data unless `dataDirectory` is given. */
function solveOrThrow(document: SpecDocument, depth: 'brief' | 'full', dataDirectory?: string): SolvedSpec {
  const openData = dataDirectory === undefined ? null : createDataOpener(dataDirectory);
  const evaluation = evaluateSpec(document, depth, { openData });
  return unwrapOrThrow(evaluation.solved ?? getFirstErrorMessage(evaluation));
}

function unwrapOrThrow<T>(valueOrMessage: T | string): T {
  if (typeof valueOrMessage === 'string') throw new Error(valueOrMessage);
  return valueOrMessage;
}
