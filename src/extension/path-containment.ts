import { realpath } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';

/** Compares the paths lexically, without file system access. */
export function isPathWithin(path: string, directories: readonly string[]): boolean {
  return directories.some((directory) => {
    const relativePath = relative(directory, path);
    return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath);
  });
}

/**
 * Returns the real path of `path` if both it and its symbolic link target are inside `directories`, else null. Rejects
 * if `path` is lexically inside them but cannot be resolved.
 */
export async function resolvePathWithin(path: string, directories: readonly string[]): Promise<string | null> {
  if (!isPathWithin(path, directories)) return null;
  const realPath = await realpath(path);
  const realDirectories = await Promise.all(directories.map((directory) => realpath(directory).catch(() => directory)));
  return isPathWithin(realPath, realDirectories) ? realPath : null;
}
