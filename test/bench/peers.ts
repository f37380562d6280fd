import { simulateDesign, solveProblem } from '../../src/core/index';
import { measureLatency, measureServerLatency, readScenario } from './latency';
import {
  CLI_PATH,
  formatDuration,
  timeExp,
  captureOutput,
  timePerStep,
  printHeader,
  printRow,
  seqtest,
  sink,
  formatGoalStatus,
  timeProcess,
  timeWarm,
} from './measure';
import { DESIGNS, buildOffScheduleSpec, parseProblem, writeTempFile, buildUnevenLengths } from './workloads';

const PEERS_DIRECTORY = 'test/bench/peers';
/** Duration of one `Math.exp` on the machine where the peers' times were recorded. */
const RECORDED_EXP_MS = 12e-6;

/** Returns the milliseconds that the R `script` prints, or null if R or its package is missing. */
function timeRScript(script: string, ...numbers: number[]) {
  const output = captureOutput('Rscript', `${PEERS_DIRECTORY}/${script}`, ...numbers.map(String));
  return output === null ? null : Number(output);
}

/** Prints each speed goal. A peer is run if installed; otherwise its recorded time is scaled by the `Math.exp` time. */
export async function benchmarkPeers() {
  const expMs = timeExp();
  printHeader('Against the peers', 'work', 'Seqtest', 'peer', 'times as fast', 'goal', '');
  const compare: PeerComparator = (label, seqtestMs, peer, measuredMs, recordedMs, minSpeedup) => {
    const peerMs = measuredMs ?? (recordedMs * expMs) / RECORDED_EXP_MS;
    const speedup = peerMs / seqtestMs;
    printRow(
      label,
      formatDuration(seqtestMs),
      `${peer}${measuredMs ? '' : ' (recorded)'}: ${formatDuration(peerMs)}`,
      speedup.toFixed(1),
      String(minSpeedup),
      formatGoalStatus(speedup >= minSpeedup),
    );
  };
  benchmarkPoisson(compare);
  benchmarkWiener(compare);
  benchmarkPlans(compare);
  benchmarkStartup(compare);
  await benchmarkDiagnostics(compare);
}

type PeerComparator = (
  label: string,
  seqtestMs: number,
  peer: string,
  measuredMs: number | null | undefined,
  recordedMs: number,
  minSpeedup: number,
) => void;

function benchmarkPoisson(compare: PeerComparator) {
  const scipy = JSON.parse(captureOutput('python3', `${PEERS_DIRECTORY}/baseline_scipy.py`) ?? 'null');
  const problems = [
    { name: 'paper', h0: 1, h1: 5, cost: 2, recordedMs: 0.06, solveGoal: 10, sweepGoal: 4 },
    { name: 'ratio-1.2-narrow', h0: 10, h1: 12, cost: 20, recordedMs: 0.224, solveGoal: 25, sweepGoal: 12 },
  ];
  for (const { name, h0, h1, cost, recordedMs, solveGoal, sweepGoal } of problems) {
    const measuredMs = scipy && scipy[name].microseconds / 1000;
    // The rate differs in every solve, so no cached result is reused.
    const buildSpec = (rate: string) =>
      `model: poisson\nrates: { h0: ${h0}, h1: ${rate} }\ncosts: { miss: ${cost}, false_alarm: ${cost} }\n`;
    const perturbed = Array.from({ length: 100 }, (_, index) =>
      parseProblem(buildSpec(String(h1 * (1 + index * 1e-5)))),
    );
    const solveMs = timePerStep((steps) => {
      for (let step = 0; step < steps; step++) sink.value = solveProblem(perturbed[step % perturbed.length]);
    }, 2000);
    compare(`Poisson minimax, rates ${h0} and ${h1}, in process`, solveMs, 'SciPy', measuredMs, recordedMs, solveGoal);
    const points = 200_000;
    const sweepPath = writeTempFile(
      `${buildSpec('r')}params: { r: ${h1} }\nsweep:\n  r: { from: ${h1}, to: ${h1 * 1.01}, points: ${points} }\n`,
    );
    compare(
      'the same through `seqtest sweep`, a point',
      timeProcess(process.execPath, [CLI_PATH, 'sweep', sweepPath], 3) / points,
      'SciPy',
      measuredMs,
      recordedMs,
      sweepGoal,
    );
  }
}

function benchmarkWiener(compare: PeerComparator) {
  const design = solveProblem(parseProblem('model: wiener\ntargets: { false_alarm: 0.05, miss: 0.05 }')).design!;
  const distribution = design.plan!.getDistribution(1);
  const times = Float64Array.from({ length: 10_000 }, (_, index) => 0.05 + (29.95 * index) / 9999);
  const densityMs = timePerStep((steps) => {
    let sum = 0;
    for (let step = 0; step < steps; step++) sum += distribution.density(times[step], 'h1');
    return sum;
  }, times.length);
  const cdfMs = timePerStep((steps) => {
    let sum = 0;
    for (let step = 0; step < steps; step++) sum += distribution.cdf(times[step], 'h1');
    return sum;
  }, times.length);
  compare('Wiener density, one boundary', densityMs, 'fddm', null, 5.5 * RECORDED_EXP_MS, 2);
  compare('Wiener CDF, one boundary', cdfMs, 'fddm', null, 22 * RECORDED_EXP_MS, 2);
  compare(
    'an exact simulated Wiener run',
    timePerStep((runs) => simulateDesign(design, 1, { runs, seed: 1 }), 20_000),
    'WienR',
    null,
    77 * RECORDED_EXP_MS,
    2,
  );
}

function benchmarkPlans(compare: PeerComparator) {
  const lookProblem = parseProblem(
    'model: wiener\ntargets: { false_alarm: 0.05, miss: 0.1 }\ndeadline: 12\nlook_every: 0.6',
  );
  compare(
    'a 20-look design from targets',
    timeWarm(() => solveProblem(lookProblem)),
    'gsDesign',
    timeRScript('gsdesign.R'),
    68,
    20,
  );

  const offSchedule = buildOffScheduleSpec(20);
  if (!seqtest.solve(offSchedule).run.estimate?.interval) throw new Error('The rows off schedule gave no estimates.');
  compare(
    'a design, its limits for 20 looks off schedule, and the estimates',
    timeWarm(() => seqtest.solve(offSchedule)),
    'rpact',
    timeRScript('rpact-monitoring.R', ...buildUnevenLengths(20)),
    1050,
    20,
  );

  for (const [h0, h1, trials, recordedMs] of [
    [0.2, 0.4, 54, 2.3],
    [0.2, 0.35, 100, 13],
    [0.2, 0.3, 250, 300],
  ]) {
    const problem = parseProblem(
      `model: binomial\nproportions: { h0: ${h0}, h1: ${h1} }\ntargets: { false_alarm: 0.05, miss: 0.1 }\n` +
        `deadline: ${trials}\nfastest_at: h0`,
    );
    compare(
      `a pass/fail plan of at most ${trials} trials`,
      timeWarm(() => solveProblem(problem)),
      'ph2simon',
      timeRScript('ph2simon.R', h0, h1, 0.05, 0.1, trials),
      recordedMs,
      10,
    );
  }
}

function benchmarkStartup(compare: PeerComparator) {
  const emptyNodeMs = timeProcess(process.execPath, ['-e', ''], 21);
  const coldStartMs = timeProcess(
    process.execPath,
    [CLI_PATH, 'solve', 'examples/papers/poisson-section-6.seqtest'],
    21,
  );
  const rpactMs =
    captureOutput('Rscript', `${PEERS_DIRECTORY}/rpact.R`) === null
      ? null
      : timeProcess('Rscript', [`${PEERS_DIRECTORY}/rpact.R`], 7);
  compare(
    'a cold `seqtest solve`',
    coldStartMs,
    rpactMs ? 'Rscript with rpact' : 'Rscript with rpact, as 8 empty Nodes',
    rpactMs ?? 8 * emptyNodeMs,
    0,
    2,
  );
  printRow(
    'the same',
    formatDuration(coldStartMs),
    `an empty Node: ${formatDuration(emptyNodeMs)}`,
    `${(coldStartMs / emptyNodeMs).toFixed(1)} as long`,
    '4 as long',
    formatGoalStatus(coldStartMs <= 4 * emptyNodeMs),
  );
}

async function benchmarkDiagnostics(compare: PeerComparator) {
  const scenario = readScenario(`${PEERS_DIRECTORY}/yaml-server/scenario.json`);
  const yamlLatencies = await measureLatency(scenario, 5, 'yaml-language-server', '--stdio').catch(() => null);
  const latencies = await measureServerLatency(DESIGNS[0][1], 9);
  compare(
    'first diagnostics, solve included',
    latencies.spawnToDiagnosticsMs,
    'yaml-language-server',
    yamlLatencies?.spawnToDiagnosticsMs,
    539,
    2.5,
  );
  compare(
    'diagnostics after an edit, solve included',
    latencies.changeToDiagnosticsMs,
    'yaml-language-server',
    yamlLatencies?.changeToDiagnosticsMs,
    203,
    20,
  );
}
