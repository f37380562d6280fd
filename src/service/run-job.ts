import { getModelOptions, isScheduled } from '../core/index';
import type { DataOpener } from '../data/request';
import { getPolynomialDegree } from '../numerics/degree';
import { readSpec } from '../spec/read';
import type { Spec, SpecDocument } from '../spec/spec';
import { analyzeSpec, evaluateSpec, getFirstErrorMessage } from './analyze';
import type { SpecAnalysis, Job, JobKind, Jobs, ProgressCallback } from './job';
import { renderReport } from './report';
import { simulateSpec } from './simulate';
import { buildSweepResult } from './sweep/result';

/** Longest spec that is analyzed on the calling thread. Parsing a longer one could delay typing (heuristic). */
const MAX_INLINE_TEXT_LENGTH = 20_000;
/** Up to this degree, the critical points of a polynomial control cost are computed directly, without a search. */
const MAX_INLINE_COST_DEGREE = 8;

type JobOutput = Jobs[JobKind]['output'];

export interface PreparedJob {
  /** The data file that the job will open. */
  dataFile: string | null;
  run(openData: DataOpener, progress: ProgressCallback): JobOutput;
}

export function prepareJob(job: Job): PreparedJob {
  const document = readSpec(job.text, job.overrides);
  const readsData = job.kind === 'analyze' || job.kind === 'report';
  const dataFile = (readsData && document.spec?.data?.file) || null;
  return { dataFile, run: (openData, progress) => runJob(job, document, openData, progress) };
}

/** Runs `job` on the calling thread if it is certain to take only a few milliseconds. Otherwise returns null. */
export function tryRunInline(job: Job): SpecAnalysis | null {
  if (job.kind !== 'analyze' || job.text.length > MAX_INLINE_TEXT_LENGTH) return null;
  const document = readSpec(job.text, job.overrides);
  const isFast = !document.spec || (job.depth === 'brief' && isFastToSolve(document.spec));
  return isFast ? analyzeSpec(document, job.depth, { openData: null }) : null;
}

function isFastToSolve({ problem, data }: Spec): boolean {
  if (data || isScheduled(problem)) return false;
  const { loss, control } = getModelOptions(problem);
  return typeof loss === 'string' && (!control || getPolynomialDegree(control.cost) <= MAX_INLINE_COST_DEGREE);
}

function runJob(job: Job, document: SpecDocument, openData: DataOpener, progress: ProgressCallback): JobOutput {
  switch (job.kind) {
    case 'analyze':
      return analyzeSpec(document, job.depth, { openData, progress });
    case 'sweep':
      return document.spec ? buildSweepResult(document.spec, job.field, progress) : getFirstErrorMessage(document);
    case 'simulate': {
      const evaluation = evaluateSpec(document, 'brief', { openData: null });
      if (!evaluation.solved) return getFirstErrorMessage(evaluation);
      const simulation = simulateSpec(evaluation.solved, { ...job, isInSpecUnits: true, onProgress: progress });
      return typeof simulation === 'string' ? simulation : simulation.buildSection();
    }
    case 'report': {
      const evaluation = evaluateSpec(document, 'full', { openData, progress });
      if (!evaluation.solved) return getFirstErrorMessage(evaluation);
      return renderReport(evaluation.solved, job.text, job, progress);
    }
  }
}
