/**
 * Runs one task at a time and keeps only the latest pending task. A task starts immediately if the scheduler is idle,
 * else `cooldownMs` after the running task ends or when the earliest pending timeout expires.
 */
export class LatestTaskScheduler {
  private running: object | null = null;
  private pending: (() => Promise<void>) | null = null;
  private deadlineMs = Infinity;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly cooldownMs: number) {}

  /** `task` must not reject. After `timeoutMs` it starts concurrently with the running task, which it should cancel. */
  schedule(task: () => Promise<void>, timeoutMs: number): void {
    this.pending = task;
    if (!this.running) return this.startNext();
    if (performance.now() + timeoutMs >= this.deadlineMs) return;
    this.deadlineMs = performance.now() + timeoutMs;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.startNext(), timeoutMs);
  }

  clearPending(): void {
    this.pending = null;
    this.deadlineMs = Infinity;
    clearTimeout(this.timer);
  }

  private startNext(): void {
    const task = this.pending;
    this.clearPending();
    this.running = task;
    void task?.().then(() => setTimeout(() => this.running === task && this.startNext(), this.cooldownMs));
  }
}
