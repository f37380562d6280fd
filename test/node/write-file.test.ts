import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTempDirectory } from '../temp-directory';

test('on a drive where every inode is 0, only the input itself is rejected', async () => {
  vi.resetModules();
  vi.doMock('node:fs/promises', async (importOriginal) => {
    const fs = await importOriginal();
    return { ...fs, stat: async (...args) => Object.assign(await fs.stat(...args), { ino: 0n }) };
  });
  const { writeFileAtomically } = await import('../../src/node/write-file');
  vi.doUnmock('node:fs/promises');
  const directory = createTempDirectory({ 'a.seqtest': 'spec', 'a.html': 'old' });
  const [spec, report] = [join(directory, 'a.seqtest'), join(directory, 'a.html')];
  await writeFileAtomically(report, 'new', [spec]);
  expect(readFileSync(report, 'utf8')).toBe('new');
  await expect(writeFileAtomically(spec, 'new', [spec])).rejects.toThrow('is the spec');
});
