import { type MessagePort, parentPort } from 'node:worker_threads';
import type { Job } from '../service/job';
import { type PreparedJob, prepareJob } from '../service/run-job';
import { type DataAccess, openData } from './data-access';

export type WorkerRequest = { job: Job } | { access: DataAccess };
export type WorkerReply = { dataFile: string } | { progress: number } | { output: unknown };

const PROGRESS_INTERVAL_MS = 50;
const port = parentPort as MessagePort;
const postReply = (message: WorkerReply): void => port.postMessage(message);

function runPreparedJob(job: PreparedJob, access: DataAccess): void {
  let reportedAt = performance.now();
  const reportProgress = (fraction: number): void => {
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    reportedAt = performance.now();
    postReply({ progress: fraction });
  };
  postReply({ output: job.run((file) => openData(access, file), reportProgress) });
}

port.on('message', (message: WorkerRequest) => {
  if (!('job' in message)) return;
  const job = prepareJob(message.job);
  if (job.dataFile === null) return runPreparedJob(job, { kind: 'refused', reason: 'The spec names no data file.' });
  port.once('message', ({ access }: { access: DataAccess }) => runPreparedJob(job, access));
  postReply({ dataFile: job.dataFile });
});
