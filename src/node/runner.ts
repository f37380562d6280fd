import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Job, JobKind, Jobs, ProgressCallback } from '../service/job';
import { tryRunInline } from '../service/run-job';
import type { DataAccess } from './data-access';
import type { WorkerReply, WorkerRequest } from './worker';

/** Time for a canceled job to finish before its worker is terminated: about a new worker's start-up and warm-up. */
const CANCEL_GRACE_MS = 150;
const IDLE_TIMEOUT_MS = 60_000;

export interface JobHost {
  /** Resolves the spec's data file. Called only if the spec names one. */
  resolveData(file: string): DataAccess | Promise<DataAccess>;
  onProgress?: ProgressCallback;
}

interface Task {
  job: Job;
  host: JobHost;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/** Runs one job at a time, the newest: a quick one on the calling thread, any other on a worker thread. */
export class JobRunner {
  private worker: Worker | null = null;
  private awaitedTask: Task | null = null;
  private runningTask: Task | null = null;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly workerPath: string = join(__dirname, 'worker.js')) {}

  /** Resolves to null if the job is canceled, by `cancel` or by a newer job. */
  async run<Kind extends JobKind>(job: Job<Kind>, host: JobHost): Promise<Jobs[Kind]['output'] | null> {
    this.cancel();
    const output =
      tryRunInline(job as Job) ??
      (await new Promise((resolve, reject) => {
        this.awaitedTask = { job: job as Job, host, resolve, reject };
        if (!this.runningTask) this.startNext();
      }));
    return output as Jobs[Kind]['output'] | null;
  }

  cancel(): void {
    if (this.awaitedTask && this.awaitedTask === this.runningTask) this.stopWorkerAfter(CANCEL_GRACE_MS);
    this.awaitedTask?.resolve(null);
    this.awaitedTask = null;
  }

  dispose(): void {
    this.cancel();
    this.stopWorker();
  }

  private startNext(): void {
    clearTimeout(this.timer);
    this.runningTask = this.awaitedTask;
    if (this.runningTask) this.postToWorker({ job: this.runningTask.job });
    else if (this.worker) this.stopWorkerAfter(IDLE_TIMEOUT_MS);
  }

  private postToWorker(message: WorkerRequest): void {
    if (!this.worker) {
      const worker = (this.worker = new Worker(this.workerPath));
      const onError = (error: unknown): void => {
        if (worker === this.worker) this.handleFailure(error);
      };
      worker.on('message', (reply: WorkerReply) => worker === this.worker && this.handleReply(reply).catch(onError));
      worker.on('error', onError);
    }
    this.worker.postMessage(message);
  }

  private async handleReply(reply: WorkerReply): Promise<void> {
    const task = this.runningTask as Task;
    if ('dataFile' in reply) {
      const access = await task.host.resolveData(reply.dataFile);
      if (task === this.runningTask) this.postToWorker({ access });
    } else if ('progress' in reply) {
      if (task === this.awaitedTask) task.host.onProgress?.(reply.progress);
    } else {
      task.resolve(reply.output);
      if (task === this.awaitedTask) this.awaitedTask = null;
      this.startNext();
    }
  }

  private handleFailure(error: unknown): void {
    this.runningTask?.reject(error);
    if (this.runningTask === this.awaitedTask) this.awaitedTask = null;
    this.stopWorker();
  }

  private stopWorkerAfter(delayMs: number): void {
    this.timer = setTimeout(() => this.stopWorker(), delayMs).unref();
  }

  private stopWorker(): void {
    void this.worker?.terminate();
    this.worker = null;
    this.startNext();
  }
}
