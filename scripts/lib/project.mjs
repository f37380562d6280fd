// Imports only Node built-ins, because it runs before the dependencies are installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
const IS_WINDOWS = process.platform === 'win32';

export function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
}

export function findOnPath(name) {
  const files = IS_WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name];
  return process.env.PATH.split(delimiter)
    .flatMap((directory) => files.map((file) => join(directory, file)))
    .find(existsSync);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs `program` in the project root, and returns whether it exited with status 0. */
export function tryRunProgram(program, args, options = {}) {
  // Windows starts a .cmd file only through its shell.
  const shell = IS_WINDOWS && program.endsWith('.cmd');
  const [file, ...rest] = [program, ...args].map((argument) => (shell ? `"${argument}"` : argument));
  const { status, error } = spawnSync(file, rest, { cwd: ROOT, stdio: 'inherit', shell, ...options });
  if (error) console.error(error.message);
  return status === 0;
}

export function runProgram(program, args, options) {
  if (!tryRunProgram(program, args, options)) fail(`Failed: ${[program, ...args].join(' ')}`);
}

/** Runs `npm ci`, unless every dev dependency is installed at its locked version. */
function installDependencies() {
  const { packages } = readJson('package-lock.json');
  const isCurrent = (name) => {
    const directory = `node_modules/${name}`;
    return (
      existsSync(join(ROOT, directory, 'package.json')) &&
      readJson(`${directory}/package.json`).version === packages[directory].version
    );
  };
  if (Object.keys(packages[''].devDependencies).every(isCurrent)) return;
  runProgram(findOnPath('npm') ?? 'npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}

export function buildProject() {
  installDependencies();
  runProgram(process.execPath, ['scripts/build.mjs']);
}
