import { startClockTimer } from '../node/clock-timer';
import { JobRunner, type JobHost } from '../node/runner';
import { readSpec, evaluateNumericInput } from '../service/documents';
import type { SpecAnalysis, ParamOverrides } from '../service/job';
import { buildOverrideEdits } from '../service/spec-metadata';
import type { Edit } from '../spec/diagnostic';
import type { HostMessage, QuickFixId, SimulationRequest } from '../webview/messages';
import { LiveSolver, type ChangeCause, type SpecState } from './live-solver';
import { retainOverrides } from './slider-overrides';
import { BackgroundTask } from './background-task';

export interface SessionHost extends Pick<JobHost, 'resolveData'> {
  postMessage(message: HostMessage): void;
  /** Applies the edits that `computeEdits` returns for the text in the spec's editor. */
  editSpec(computeEdits: (text: string) => Edit[]): Promise<void>;
}

/** Keeps one page's solves, simulation and sweep consistent with the spec's text and the slider overrides. */
export class PanelSession {
  /** The spec's text, an `Error` if it cannot be read, or null before the first read. */
  private text: string | Error | null = null;
  /** The last valid text that `overrides` was reconciled with. */
  private baseText: string | null = null;
  private isVisible = true;
  /** Cause of the pending solve, if any. The solve is deferred while the page is hidden. */
  private pendingCause: ChangeCause | null = null;
  /** Analysis of the current text and overrides, or null until it is computed. */
  private analysis: SpecAnalysis | null = null;
  /** Resumes an edit that awaits the analysis. Called with null if the text or overrides change first. */
  private resolveAnalysis?: (analysis: SpecAnalysis | null) => void;
  private isWriting = false;
  private readonly solver: LiveSolver;
  readonly simulation: BackgroundTask<'simulate'>;
  readonly sweep: BackgroundTask<'sweep'>;
  private sweepField: string | undefined;
  private isSweepPending = true;
  private readonly stopClockTimer = startClockTimer(
    () => this.state.text,
    () => this.reloadData(),
  );

  constructor(
    public overrides: ParamOverrides,
    private readonly host: SessionHost,
  ) {
    const { postMessage, resolveData } = host;
    const runners = { brief: new JobRunner(), full: new JobRunner() };
    this.solver = new LiveSolver({ ...host, onSolved: (analysis) => this.onSolved(analysis) }, runners);
    this.simulation = new BackgroundTask(resolveData, (state) => postMessage({ type: 'simulation', state }));
    this.sweep = new BackgroundTask(resolveData, (state) => postMessage({ type: 'sweep', state }));
  }

  setText(text: string | Error): void {
    if (text === this.text) return;
    this.text = text;
    if (typeof text === 'string') {
      const overrideCount = Object.keys(this.overrides).length;
      const retained = overrideCount === 0 ? {} : retainOverrides(this.overrides, this.baseText, text);
      if (retained) this.baseText = text;
      if (retained && Object.keys(retained).length < overrideCount) this.publishOverrides(retained);
    }
    this.invalidate('edit');
  }

  setOverrides(overrides: ParamOverrides): void {
    this.overrides = overrides;
    this.invalidate('drag');
  }

  /** Overrides the param `name` with the value of `input`, or posts the parse error. */
  setParamFromInput(name: string, input: string): void {
    const value = this.parseNumberInput(input);
    if (typeof value === 'string') return this.host.postMessage({ type: 'inputError', name, reason: value });
    this.publishOverrides({ ...this.overrides, [name]: value });
    this.invalidate('drag');
  }

  /** Writes `overrides` into the spec, provided that it solves with them. */
  applyOverrides(): Promise<void> {
    return this.runExclusiveEdit(async ({ summary }) => {
      if (!summary || Object.keys(this.overrides).length === 0) return;
      await this.host.editSpec((text) => buildOverrideEdits(text, this.overrides));
      this.publishOverrides({});
      this.invalidate('edit');
    });
  }

  applyQuickFix({ message, title }: QuickFixId): Promise<void> {
    const solvedText = this.text;
    return this.runExclusiveEdit(async ({ diagnostics }) => {
      const diagnostic = diagnostics.find((candidate) => candidate.message === message);
      const fix = diagnostic?.fixes.find((candidate) => candidate.title === title);
      if (fix) await this.host.editSpec((text) => (text === solvedText ? fix.edits : []));
    });
  }

  reloadData(): void {
    this.pendingCause ??= 'data';
    this.runPendingWork();
  }

  setVisible(isVisible: boolean): void {
    this.isVisible = isVisible;
    if (!isVisible && this.sweep.interrupt()) this.isSweepPending = true;
    this.runPendingWork();
  }

  startSimulation(request: SimulationRequest): void {
    const [runs, seed] = [this.parseNumberInput(request.runs), this.parseNumberInput(request.seed)];
    const theta = request.theta.trim() === '' ? undefined : this.parseNumberInput(request.theta);
    if (typeof runs === 'string') this.simulation.fail(`Runs: ${runs}`);
    else if (typeof seed === 'string') this.simulation.fail(`Seed: ${seed}`);
    else if (typeof theta === 'string') this.simulation.fail(`True value: ${theta}`);
    else void this.simulation.start({ kind: 'simulate', ...this.state, runs, seed, truth: theta });
  }

  startSweep(field: string | undefined): void {
    this.sweepField = field;
    void this.sweep.start({ kind: 'sweep', ...this.state, field });
  }

  dispose(): void {
    this.stopClockTimer();
    for (const part of [this.solver, this.simulation, this.sweep]) part.dispose();
  }

  private get state(): SpecState {
    return { text: typeof this.text === 'string' ? this.text : '', overrides: this.overrides };
  }

  private parseNumberInput(input: string): number | string {
    return evaluateNumericInput(input, readSpec(this.state.text, this.overrides).spec?.params);
  }

  private publishOverrides(overrides: ParamOverrides): void {
    this.overrides = overrides;
    this.host.postMessage({ type: 'overrides', overrides });
  }

  /** Calls `applyEdit` with the current analysis. Ignores concurrent calls, so that a double click edits once. */
  private async runExclusiveEdit(applyEdit: (analysis: SpecAnalysis) => Promise<void>): Promise<void> {
    if (this.isWriting) return;
    this.isWriting = true;
    const nextAnalysis = Promise.withResolvers<SpecAnalysis | null>();
    this.resolveAnalysis = nextAnalysis.resolve;
    try {
      const analysis = this.analysis ?? (await nextAnalysis.promise);
      if (analysis) await applyEdit(analysis);
    } finally {
      this.isWriting = false;
    }
  }

  private invalidate(cause: ChangeCause): void {
    this.analysis = null;
    this.resolveAnalysis?.(null);
    this.simulation.clear();
    this.sweep.interrupt();
    this.isSweepPending = true;
    this.pendingCause = cause;
    this.runPendingWork();
  }

  private onSolved(analysis: SpecAnalysis): void {
    if (this.pendingCause !== null) return;
    this.analysis = analysis;
    this.resolveAnalysis?.(analysis);
    this.runPendingWork();
  }

  private runPendingWork(): void {
    const { pendingCause, text } = this;
    if (!this.isVisible || text === null) return;
    this.pendingCause = null;
    if (pendingCause && text instanceof Error) this.solver.reportError(text.message);
    else if (pendingCause) this.solver.solve(this.state, pendingCause);
    else if (this.isSweepPending && this.analysis?.summary) {
      this.isSweepPending = false;
      if (this.analysis.summary.canSweep) this.startSweep(this.sweepField);
      else this.sweep.clear();
    }
  }
}
