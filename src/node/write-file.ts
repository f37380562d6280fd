import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';

/** Writes a temporary file and renames it to `path`. Rejects if `path` is, or is a link to, one of `inputs`. */
export async function writeFileAtomically(
  path: string,
  content: string | Uint8Array,
  inputs: readonly string[],
): Promise<void> {
  const existing = await stat(path, { bigint: true }).catch(() => null);
  // Renaming onto a symbolic link would replace the link, not its target.
  const target = existing ? await realpath(path) : resolve(path);
  for (const input of inputs) {
    const inputStats = await stat(input, { bigint: true }).catch(() => null);
    // Some network and FAT drives give every file the inode 0.
    const isHardLink = existing?.ino && existing.dev === inputStats?.dev && existing.ino === inputStats.ino;
    if (isHardLink || target === (inputStats ? await realpath(input) : resolve(input))) {
      throw new Error(`${path} is the spec or its data. Choose another name.`);
    }
  }
  if (existing && !existing.isFile()) throw new Error(`${path} is not a regular file. Choose another name.`);
  const temporaryPath = `${target}.${process.pid}.${Date.now()}.tmp`;
  try {
    await writeFile(temporaryPath, content, { flag: 'wx', mode: existing ? Number(existing.mode) & 0o777 : 0o666 });
    await rename(temporaryPath, target);
  } catch (error) {
    await rm(temporaryPath, { force: true });
    throw new Error(`${path} cannot be written: ${(error as Error).message.split(',')[0]}.`, { cause: error });
  }
}
