import { JobRunner, type JobHost } from '../node/runner';
import type { Job, Jobs } from '../service/job';
import type { TaskState } from '../webview/messages';

type TaskOutput<Kind extends 'simulate' | 'sweep'> = Exclude<Jobs[Kind]['output'], string>;

/** A cancelable simulation or sweep that reports every state transition to `onStateChange`. */
export class BackgroundTask<Kind extends 'simulate' | 'sweep'> {
  private readonly runner = new JobRunner();
  private state: TaskState<TaskOutput<Kind>> = { status: 'idle' };
  private lastCompleted: TaskState<TaskOutput<Kind>> = this.state;
  private job: Job<Kind> | null = null;

  constructor(
    private readonly resolveData: JobHost['resolveData'],
    private readonly onStateChange: (state: TaskState<TaskOutput<Kind>>) => void,
  ) {
    onStateChange(this.state);
  }

  async start(job: Job<Kind>): Promise<void> {
    this.job = job;
    const onProgress = (progress: number | null): void => this.setState({ status: 'running', progress });
    onProgress(null);
    const host = { resolveData: this.resolveData, onProgress };
    const output = await this.runner.run(job, host).catch((error: Error) => error.message);
    if (this.job !== job || output === null) return;
    if (typeof output === 'string') return this.setState({ status: 'failed', reason: output });
    this.lastCompleted = { status: 'done', output: output as TaskOutput<Kind> };
    this.setState(this.lastCompleted);
  }

  cancel(): void {
    if (this.state.status === 'running') this.stopWithState({ status: 'cancelled' });
  }

  fail(reason: string): void {
    this.stopWithState({ status: 'failed', reason });
  }

  /** Stops the running job and restores the last output. Returns whether a job was running. */
  interrupt(): boolean {
    const isRunning = this.state.status === 'running';
    if (isRunning) this.stopWithState(this.lastCompleted);
    return isRunning;
  }

  /** Stops the running job and discards the last output. */
  clear(): void {
    this.lastCompleted = { status: 'idle' };
    if (this.state.status !== 'idle') this.stopWithState(this.lastCompleted);
  }

  dispose(): void {
    this.runner.dispose();
  }

  private stopWithState(state: TaskState<TaskOutput<Kind>>): void {
    this.job = null;
    this.runner.cancel();
    this.setState(state);
  }

  private setState(state: TaskState<TaskOutput<Kind>>): void {
    this.state = state;
    this.onStateChange(state);
  }
}
