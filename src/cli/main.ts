import { createRequire } from 'node:module';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { evaluateNumericInput } from '../service/documents';
import type { ParamOverrides } from '../service/job';
import { VERSION } from '../service/version';
import { EXIT_CODES, handleOutputErrors } from './output';

type Action<Args extends unknown[]> = (...args: Args) => number | Promise<number>;

/** Returns an action that loads its command only when called, to keep the other commands out of the start-up time. */
function createLazyAction<Args extends unknown[]>(load: () => Promise<Action<Args>>): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load())(...args);
  };
}

function parseNumberArgument(text: string): number {
  const value = evaluateNumericInput(text);
  if (typeof value === 'string') throw new InvalidArgumentError(value);
  return value;
}

function parseIntegerArgument(text: string, min = -Infinity): number {
  const value = parseNumberArgument(text);
  if (Number.isSafeInteger(value) && value >= min) return value;
  throw new InvalidArgumentError(`Expected a whole number${min > -Infinity ? `, at least ${min}` : ''}.`);
}

function addParam(text: string, params: ParamOverrides = {}): ParamOverrides {
  const [, name, valueText] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Expected NAME=VALUE.');
  return { ...params, [name.trim()]: parseNumberArgument(valueText) };
}

function parseReportPath(path: string): string {
  if (!/\.(html?|md)$/i.test(path)) throw new InvalidArgumentError('Expected a name that ends in .html or .md.');
  return path;
}

const program = new Command('seqtest')
  .description('Optimal sequential tests of a rate, a proportion or a mean, from a .seqtest spec.')
  .version(VERSION)
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

function addSpecCommand(name: string, description: string): Command {
  const command = program.command(name).description(description);
  return command.option('--param <name=value>', "in place of a param's value; may be repeated", addParam);
}

addSpecCommand('solve', 'print the optimal test')
  .argument('<file...>', 'specs; wildcards are expanded')
  .option('--json', 'one line of JSON a file')
  .action(createLazyAction(async () => (await import('./commands/solve')).executeSolve));

addSpecCommand('check', 'print diagnostics as file:line:column: severity code message')
  .argument('<file...>', 'specs; wildcards are expanded')
  .action(createLazyAction(async () => (await import('./commands/check')).executeCheck));

addSpecCommand('run', 'give the verdict on the data; exits with 0 for H0, 3 for H1 and 4 for continue')
  .argument('<file>', 'a spec with a data section')
  .option('--data <csv>', 'read this file in place of data.file; - reads standard input as it comes')
  .option('--final', 'no more rows will come: the last row is the last look')
  .option('--json', 'the result as JSON')
  .action(createLazyAction(async () => (await import('./commands/run')).executeRun));

addSpecCommand('sweep', "print the spec's sweep as CSV")
  .argument('<file>', 'a spec with a sweep section')
  .action(createLazyAction(async () => (await import('./commands/sweep')).executeSweep));

const mtbfOption = new Option('--mtbf <x>', 'a true MTBF, where the spec gives mtbf');
addSpecCommand('simulate', 'run the test on simulated data')
  .argument('<file>', 'a spec')
  .option('--runs <n>', 'runs under each truth', (text) => parseIntegerArgument(text, 1), 10_000)
  .option('--seed <s>', 'the same seed gives the same runs', (text) => parseIntegerArgument(text), 1)
  .option('--truth <x>', 'a true rate, drift, proportion or ratio, in place of the two hypotheses', parseNumberArgument)
  .addOption(mtbfOption.argParser(parseNumberArgument).conflicts('truth'))
  .option('--json', 'the result as JSON')
  .action(createLazyAction(async () => (await import('./commands/simulate')).executeSimulate));

addSpecCommand('report', 'write the test plan as a document')
  .argument('<file>', 'a spec')
  .requiredOption('--out <path>', 'an .html or .md file', parseReportPath)
  .option('--force', 'replace a file that is not an earlier report, or is read-only')
  .action(createLazyAction(async () => (await import('./commands/report')).executeReport));

program
  .command('lsp')
  .description('start the language server')
  .requiredOption('--stdio', 'talk over standard input and output')
  .option('--clientProcessId <pid>', 'exit when this process does')
  // The server is a separate bundle, shared with the extension. It starts listening when it is loaded.
  .action(() => void createRequire(__filename)('./server.js'));

handleOutputErrors();
program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? EXIT_CODES.ok : EXIT_CODES.usageError;
});
