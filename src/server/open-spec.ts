import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { DataAccess } from '../node/data-access';
import { startClockTimer } from '../node/clock-timer';
import { JobRunner } from '../node/runner';
import { readSpecSource, type SpecSource } from '../service/editing';
import type { SpecAnalysis } from '../service/job';
import type { Diagnostic } from '../spec/diagnostic';
import type { DataLocator } from './data-locator';

/** How long a request waits for the analysis before it responds without it. Also the delay before progress is shown. */
const ANALYSIS_TIMEOUT_MS = 1000;
/** How long diagnostics from before an edit remain during the analysis. A shorter time makes warnings flicker. */
const STALE_TIMEOUT_MS = 100;

export interface OpenSpecListener {
  /** `needsRefresh` is true if the editor may be showing stale code lenses and inlay hints. */
  onAnalyzed(document: TextDocument, analysis: SpecAnalysis, needsRefresh: boolean): void;
  /** Receives the parser's diagnostics while the analysis is still running. */
  onParsed(document: TextDocument, diagnostics: Diagnostic[]): void;
  beginProgress(): ProgressReporter;
}

interface ProgressReporter {
  report(fraction: number): void;
  done(): void;
}

/** A spec that is open in the editor, and the analysis of its current text. */
export class OpenSpec {
  private readonly runner = new JobRunner();
  private cachedSource: SpecSource | null = null;
  /** Null from an edit until the new text is analyzed. */
  private analysis: SpecAnalysis | null = null;
  private pendingAnalysis: Promise<void> | null = null;
  /** Incremented for each analysis, so that the result of a superseded one is discarded. */
  private generation = 0;
  private hasNewData = false;
  private needsRefresh = false;
  private hasDiagnostics = false;
  private staleTimer: NodeJS.Timeout | undefined;
  private readonly stopClockTimer = startClockTimer(
    () => this.document.getText(),
    () => this.handleDataChange(),
  );

  constructor(
    public document: TextDocument,
    readonly locator: DataLocator,
    private readonly listener: OpenSpecListener,
  ) {}

  get source(): SpecSource {
    return (this.cachedSource ??= readSpecSource(this.document.getText()));
  }

  handleEdit(document: TextDocument): void {
    [this.document, this.cachedSource, this.analysis] = [document, null, null];
    if (this.hasDiagnostics) this.staleTimer ??= setTimeout(() => this.replaceStaleDiagnostics(), STALE_TIMEOUT_MS);
    this.startAnalysis();
  }

  /** Does not cancel a running analysis: a file that keeps growing would never get a verdict. */
  handleDataChange(): void {
    this.needsRefresh = true;
    if (this.pendingAnalysis) this.hasNewData = true;
    else this.startAnalysis();
  }

  /** Returns the analysis of the current text, or null after `ANALYSIS_TIMEOUT_MS`. */
  async getAnalysis(): Promise<SpecAnalysis | null> {
    const timeout = Promise.withResolvers();
    const timer = setTimeout(timeout.resolve, ANALYSIS_TIMEOUT_MS);
    if (!this.analysis) await Promise.race([this.waitForAnalysis(), timeout.promise]);
    clearTimeout(timer);
    if (!this.analysis) this.needsRefresh = true;
    return this.analysis;
  }

  dispose(): void {
    this.generation++;
    this.pendingAnalysis = null;
    clearTimeout(this.staleTimer);
    this.stopClockTimer();
    this.runner.dispose();
    this.locator.watch(null);
  }

  private async waitForAnalysis(): Promise<void> {
    while (this.pendingAnalysis && !this.analysis) await this.pendingAnalysis;
  }

  private replaceStaleDiagnostics(): void {
    this.recordPublished(this.source.diagnostics);
    this.listener.onParsed(this.document, this.source.diagnostics);
  }

  private recordPublished(diagnostics: readonly Diagnostic[]): void {
    clearTimeout(this.staleTimer);
    this.staleTimer = undefined;
    this.hasDiagnostics = diagnostics.length > 0;
  }

  private startAnalysis(): void {
    this.hasNewData = false;
    this.pendingAnalysis = this.runAnalysis(++this.generation);
  }

  private async runAnalysis(generation: number): Promise<void> {
    let dataFile: string | null = null;
    const resolveData = (file: string): DataAccess | Promise<DataAccess> => {
      if (generation === this.generation) this.locator.watch((dataFile = file));
      return this.locator.locate(file);
    };
    const job = { kind: 'analyze', depth: 'brief', text: this.document.getText() } as const;
    let progress: ProgressReporter | undefined;
    const progressTimer = setTimeout(() => (progress = this.listener.beginProgress()), ANALYSIS_TIMEOUT_MS);
    const onProgress = (fraction: number): void => progress?.report(fraction);
    const analysis = await this.runner.run(job, { resolveData, onProgress }).catch(toFailedAnalysis);
    clearTimeout(progressTimer);
    progress?.done();
    if (generation !== this.generation) return;
    this.pendingAnalysis = null;
    this.analysis = analysis;
    this.locator.watch(dataFile);
    if (analysis) {
      this.recordPublished(analysis.diagnostics);
      this.listener.onAnalyzed(this.document, analysis, this.needsRefresh);
    }
    this.needsRefresh = this.hasNewData;
    if (this.hasNewData) this.startAnalysis();
  }
}

function toFailedAnalysis(error: unknown): SpecAnalysis {
  const message = `Seqtest failed on this spec: ${error instanceof Error ? error.message : String(error)}`;
  const diagnostic: Diagnostic = { code: 'internal', severity: 'error', message, start: 0, end: 0, fixes: [] };
  return { summary: null, diagnostics: [diagnostic] };
}
