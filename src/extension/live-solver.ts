import type { JobHost, JobRunner } from '../node/runner';
import type { SpecAnalysis, AnalysisDepth, ParamOverrides } from '../service/job';
import type { HostMessage, PanelDiagnostic, QuickFixId } from '../webview/messages';
import { LatestTaskScheduler } from './latest-task-scheduler';

export interface SpecState {
  text: string;
  overrides: ParamOverrides;
}

export type ChangeCause = 'edit' | 'drag' | 'data';
export type SolveRunner = Pick<JobRunner, 'run' | 'dispose'>;

/** Maximum wait for the running solve before it is canceled. Continuously appended data must never starve a solve. */
const WAIT_TIMEOUT_MS: Record<ChangeCause, number> = { edit: 100, drag: 500, data: Infinity };
const COOLDOWN_MS: Record<AnalysisDepth, number> = { brief: 0, full: 50 };
/** During a drag, the full solve is delayed by one frame so that the brief solve has the CPU. */
const FULL_SOLVE_DELAY_MS = 16;

interface SolverHost extends Pick<JobHost, 'resolveData'> {
  postMessage(message: HostMessage): void;
  /** Called when the full solve of the latest revision finishes. */
  onSolved(analysis: SpecAnalysis): void;
}

/** Solves a spec after each change and posts the results. A result never replaces that of a later revision. */
export class LiveSolver {
  private readonly schedulers = {
    brief: new LatestTaskScheduler(COOLDOWN_MS.brief),
    full: new LatestTaskScheduler(COOLDOWN_MS.full),
  };
  private latestRevision = 0;
  private shownRevision = 0;
  private specRevision = 0;
  private scheduleFullSolve?: () => void;
  private fullSolveTimer?: NodeJS.Timeout;

  constructor(
    private readonly host: SolverHost,
    private readonly runners: Record<AnalysisDepth, SolveRunner>,
  ) {}

  solve(state: SpecState, cause: ChangeCause): void {
    const revision = ++this.latestRevision;
    if (cause !== 'data') this.specRevision = revision;
    const scheduleSolve = (depth: AnalysisDepth): void =>
      this.schedulers[depth].schedule(() => this.runSolve(state, depth, revision), WAIT_TIMEOUT_MS[cause]);
    this.scheduleFullSolve = () => scheduleSolve('full');
    if (cause === 'drag') {
      scheduleSolve('brief');
      this.fullSolveTimer ??= setTimeout(() => this.flushFullSolve(), FULL_SOLVE_DELAY_MS);
    } else this.flushFullSolve();
  }

  /** Discards the pending solves and shows `reason` as an error. */
  reportError(reason: string): void {
    this.specRevision = ++this.latestRevision;
    this.scheduleFullSolve = undefined;
    for (const scheduler of Object.values(this.schedulers)) scheduler.clearPending();
    this.showFailure(reason, 'full', this.latestRevision);
  }

  dispose(): void {
    clearTimeout(this.fullSolveTimer);
    for (const scheduler of Object.values(this.schedulers)) scheduler.clearPending();
    for (const runner of Object.values(this.runners)) runner.dispose();
  }

  private flushFullSolve(): void {
    clearTimeout(this.fullSolveTimer);
    this.fullSolveTimer = undefined;
    this.scheduleFullSolve?.();
  }

  private async runSolve(state: SpecState, depth: AnalysisDepth, revision: number): Promise<void> {
    const { postMessage, resolveData } = this.host;
    const onProgress = (progress: number | null): void => {
      if (depth === 'full' && revision >= this.shownRevision)
        postMessage({ type: 'solving', progress, isAnswerCurrent: this.shownRevision >= this.specRevision });
    };
    onProgress(null);
    try {
      const analysis = await this.runners[depth].run({ kind: 'analyze', depth, ...state }, { resolveData, onProgress });
      if (!analysis) return;
      const { summary } = analysis;
      const quickFixes = listQuickFixes(analysis, state);
      const message: HostMessage = summary
        ? { type: 'summary', summary, depth, quickFixes }
        : { type: 'diagnostics', diagnostics: listErrors(analysis, state.text), quickFixes };
      this.showResult(message, analysis, depth, revision);
    } catch (error) {
      this.showFailure(`The solver failed: ${(error as Error).message}`, depth, revision);
    }
  }

  private showFailure(message: string, depth: AnalysisDepth, revision: number): void {
    const failure: HostMessage = { type: 'diagnostics', diagnostics: [{ line: null, message }], quickFixes: [] };
    this.showResult(failure, { summary: null, diagnostics: [] }, depth, revision);
  }

  private showResult(message: HostMessage, analysis: SpecAnalysis, depth: AnalysisDepth, revision: number): void {
    if (revision > this.shownRevision || (revision === this.shownRevision && depth === 'full')) {
      this.shownRevision = revision;
      this.host.postMessage(message);
      if (depth === 'full' && revision === this.latestRevision) this.host.onSolved(analysis);
    } else if (analysis.summary && depth === 'full') {
      this.host.postMessage({ type: 'sections', sections: analysis.summary.sections });
    }
  }
}

/** Returns none while `overrides` is non-empty: the fixes would be computed for values that are not in the file. */
function listQuickFixes({ diagnostics }: SpecAnalysis, { overrides }: SpecState): QuickFixId[] {
  if (Object.keys(overrides).length > 0) return [];
  return diagnostics.flatMap(({ message, fixes }) => fixes.map(({ title }) => ({ message, title })));
}

function listErrors({ diagnostics }: SpecAnalysis, text: string): PanelDiagnostic[] {
  let [line, offset] = [1, 0];
  return diagnostics
    .filter(({ severity }) => severity === 'error')
    .sort((left, right) => left.start - right.start)
    .map(({ start, message }) => {
      for (; offset < start; offset++) if (text[offset] === '\n') line++;
      return { line, message };
    });
}
