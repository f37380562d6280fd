// `npm run bench`, or some parts of it: `npm run bench -- goals library cli server panel`.
// docs/speed.md says what each part times.
import { execFileSync } from 'node:child_process';
import { build } from 'esbuild';

const BUNDLE = 'node_modules/.cache/seqtest-bench.cjs';
const GOALS = ['ordinary', 'peers', 'budgets'];
const PARTS = [...GOALS, 'library', 'cli', 'server', 'panel'];
// Node loads extra certificates at startup, which would inflate the empty-process baseline.
delete process.env.NODE_EXTRA_CA_CERTS;
const runNode = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });

const requested = process.argv.slice(2).flatMap((part) => (part === 'goals' ? GOALS : part));
if (!requested.every((part) => PARTS.includes(part))) throw new Error(`The parts are goals, ${PARTS.join(', ')}.`);
const parts = requested.length > 0 ? requested : PARTS;

runNode('scripts/build.mjs');
await build({
  entryPoints: ['test/bench/main.ts'],
  outfile: BUNDLE,
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
});
// Each part runs in its own process, so that it does not benefit from another part's JIT warm-up.
for (const part of ['machine', ...parts]) runNode(BUNDLE, part);
