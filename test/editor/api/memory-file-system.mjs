import { EventEmitter, FileChangeType, FileSystemError, FileType } from 'vscode';

/** An in-memory `FileSystemProvider` whose only directory is the root. */
export class MemoryFileSystem {
  files = new Map();
  changeEmitter = new EventEmitter();
  onDidChangeFile = this.changeEmitter.event;

  watch() {
    return { dispose() {} };
  }

  stat(uri) {
    if (uri.path === '/') return { type: FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    return { type: FileType.File, ctime: 0, mtime: 0, size: this.readFile(uri).length };
  }

  readDirectory() {
    return [...this.files.keys()].map((path) => [path.slice(1), FileType.File]);
  }

  createDirectory(uri) {
    throw FileSystemError.NoPermissions(uri);
  }

  readFile(uri) {
    if (!this.files.has(uri.path)) throw FileSystemError.FileNotFound(uri);
    return this.files.get(uri.path);
  }

  writeFile(uri, content) {
    this.files.set(uri.path, content);
    this.changeEmitter.fire([{ type: FileChangeType.Changed, uri }]);
  }

  /** Deletes `to` first, like VS Code's own provider. Fails if the path of `to` contains "locked". */
  rename(from, to) {
    this.delete(to);
    if (to.path.includes('locked')) throw FileSystemError.NoPermissions(to);
    this.writeFile(to, this.readFile(from));
    this.delete(from);
  }

  delete(uri) {
    this.files.delete(uri.path);
  }
}
