import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { resolvePathWithin } from '../../src/extension/path-containment';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'seqtest-')));
const resolvePath = (path: string) => join(root, path);
for (const directory of ['work', 'work-old']) mkdirSync(resolvePath(directory));
for (const file of ['work/in.csv', 'work/..dots.csv', 'work-old/out.csv']) writeFileSync(resolvePath(file), '');
symlinkSync(resolvePath('work/in.csv'), resolvePath('work/to-inside.csv'));
symlinkSync(resolvePath('work-old/out.csv'), resolvePath('work/to-outside.csv'));
symlinkSync(resolvePath('work-old'), resolvePath('work/old'));
symlinkSync(resolvePath('work'), resolvePath('shortcut'));
afterAll(() => rmSync(root, { recursive: true }));

it.each([
  ['work/in.csv', 'work/in.csv'],
  ['work/..dots.csv', 'work/..dots.csv'],
  ['work/to-inside.csv', 'work/in.csv'],
])('allows %s', async (path, expected) => {
  expect(await resolvePathWithin(resolvePath(path), [resolvePath('work')])).toBe(resolvePath(expected));
});

it.each(['work-old/out.csv', 'work-old/missing.csv', 'work/to-outside.csv', 'work/old/out.csv'])(
  'rejects %s',
  async (path) => {
    expect(await resolvePathWithin(resolvePath(path), [resolvePath('work')])).toBeNull();
  },
);

it('accepts a workspace that was opened through a link', async () => {
  expect(await resolvePathWithin(resolvePath('shortcut/in.csv'), [resolvePath('shortcut')])).toBe(
    resolvePath('work/in.csv'),
  );
});

it('rejects every path when no workspace folder is open', async () => {
  expect(await resolvePathWithin(resolvePath('work/in.csv'), [])).toBeNull();
});
