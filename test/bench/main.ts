import { cpus } from 'node:os';
import { benchmarkBudgets } from './budgets';
import { benchmarkCli, benchmarkLibrary, benchmarkServer } from './interfaces';
import { formatDuration, timeExp } from './measure';
import { benchmarkOrdinarySpecs } from './ordinary';
import { benchmarkPanel } from './panel';
import { benchmarkPeers } from './peers';

function printMachineInfo() {
  const expTime = formatDuration(timeExp());
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}. One exp takes ${expTime}.`);
}

const PARTS = {
  machine: printMachineInfo,
  ordinary: benchmarkOrdinarySpecs,
  peers: benchmarkPeers,
  budgets: benchmarkBudgets,
  library: benchmarkLibrary,
  cli: benchmarkCli,
  server: benchmarkServer,
  panel: benchmarkPanel,
};
PARTS[process.argv[2]]();
