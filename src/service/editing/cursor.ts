// Completion runs on incomplete text, which a YAML parser cannot parse reliably. This scanner tracks only indentation
// and brackets, which suffice to locate the cursor.
import { findChildKey, joinKeyPath, ROOT_KEY, type KeyDefinition } from '../../spec/keys';

export interface CursorContext {
  /** What is being typed: a key of the section at `path`, or the value of the key at `path`. */
  expects: 'key' | 'value';
  path: string;
  definition: KeyDefinition;
  /** The offset at which that key, value or list item starts. */
  start: number;
  inFlow: boolean;
  inList: boolean;
}

export interface ScanResult {
  /** Null in a comment, and under a key that the schema does not have. */
  cursor: CursorContext | null;
  /** The first line of each key's value, by path. The key under the cursor is omitted. */
  values: Map<string, string>;
}

interface Scope {
  path: string;
  definition: KeyDefinition | undefined;
}

/** Exceeds the length of any valid name or path. Truncating to it keeps the scan linear. */
const MAX_NAME_LENGTH = 1000;
const ROOT_SCOPE: Scope = { path: '', definition: ROOT_KEY };
const TOKEN_PATTERN =
  /(?<!\S)#.*|"(?:[^"\\]|\\.)*"?|(?<![^\s[{,])'[^']*'?|[[\]{}(),]|:(?!\S)|(?<=["']):|(?<!\S)(?:-|---|&\S+)(?!\S)|[^\s[\]{}(),:"]+|:/g;

export function scanSpec(text: string, offset: number): ScanResult {
  const scanner = new Scanner(text, offset);
  for (const { index, 0: line } of text.matchAll(/^.*/gm)) scanner.scanLine(line, index);
  return scanner;
}

class Scanner implements ScanResult {
  cursor: CursorContext | null = null;
  readonly values = new Map<string, string>();
  private readonly blocks: (Scope & { indent: number })[] = [];
  private flows: (Scope & { isList: boolean })[] = [];
  private scope = ROOT_SCOPE;
  private expects: CursorContext['expects'] = 'key';
  /** The offset of the current key or value. Null until its first token. */
  private start: number | null = null;
  private parenDepth = 0;
  private isListItem = false;

  constructor(
    private readonly text: string,
    private readonly offset: number,
  ) {}

  scanLine(line: string, lineStart: number): void {
    let isBeforeCursor = this.offset >= lineStart && this.offset <= lineStart + line.length;
    if (!isBeforeCursor && /^\s*(#|$)/.test(line)) return;
    const indent = Math.min(line.search(/\S|$/), isBeforeCursor ? this.offset - lineStart : Infinity);
    this.enterLine(line.trimStart(), indent);
    for (const { index, 0: token } of line.matchAll(TOKEN_PATTERN)) {
      const start = lineStart + index;
      if (isBeforeCursor && start >= this.offset) isBeforeCursor = this.recordCursor();
      if (token.startsWith('#')) return;
      this.scanToken(token, start, indent);
    }
    if (isBeforeCursor) this.recordCursor();
  }

  private enterLine(content: string, indent: number): void {
    const isUnclosed = indent <= (this.blocks.at(-1)?.indent ?? -1) && !/^[\]}]/.test(content);
    if (isUnclosed) this.flows = [];
    if (this.flows.length > 0) return;
    const effectiveIndent = /^-(\s|$)/.test(content) ? indent + 1 : indent;
    while ((this.blocks.at(-1)?.indent ?? -1) >= effectiveIndent) this.blocks.pop();
    const parent = this.blocks.at(-1) ?? ROOT_SCOPE;
    this.isListItem = false;
    this.beginNode(parent.definition?.children.length === 0 ? 'value' : 'key', parent);
  }

  private scanToken(token: string, start: number, indent: number): void {
    const flow = this.flows.at(-1);
    if (token === ':' && this.expects === 'key' && this.start !== null) {
      const scope = this.resolveChildScope(this.start, start);
      if (!flow) this.blocks.push({ ...scope, indent });
      this.beginNode('value', scope);
    } else if ((token === '{' || token === '[') && this.start === null) {
      this.flows.push({ ...this.scope, isList: token === '[' });
      this.beginNode(token === '[' ? 'value' : 'key', this.scope);
    } else if (flow && (token === '}' || token === ']')) {
      this.flows.pop();
      this.beginNode('value', { path: '', definition: undefined });
    } else if (flow && token === ',' && this.parenDepth <= 0) {
      this.beginNode(flow.isList ? 'value' : 'key', flow);
    } else if (this.start === null && /^(-|---|&.*)$/.test(token)) {
      if (token === '-') [this.expects, this.isListItem] = ['value', true];
    } else {
      this.start ??= start;
      this.parenDepth += token === '(' ? 1 : token === ')' ? -1 : 0;
      if (this.expects === 'value') this.values.set(this.scope.path, this.readText(this.start, start + token.length));
    }
  }

  private resolveChildScope(start: number, end: number): Scope {
    const name = this.readText(start, end);
    const definition = this.scope.definition && findChildKey(this.scope.definition, name);
    const parentPath = this.scope.path.slice(0, MAX_NAME_LENGTH);
    const path = joinKeyPath(parentPath, definition?.name === '*' ? name : name.toLowerCase());
    if (this.offset < start || this.offset > end) this.values.set(path, '');
    return { path, definition };
  }

  private readText(start: number, end: number): string {
    const text = this.text.slice(start, Math.min(end, start + MAX_NAME_LENGTH));
    return text.trim().replace(/^["']|["']$/g, '');
  }

  private beginNode(expects: CursorContext['expects'], scope: Scope): void {
    [this.expects, this.scope, this.start, this.parenDepth] = [expects, scope, null, 0];
  }

  private recordCursor(): false {
    const { path, definition } = this.scope;
    const [inFlow, inList] = [this.flows.length > 0, this.flows.at(-1)?.isList ?? this.isListItem];
    if (definition)
      this.cursor = { expects: this.expects, path, definition, start: this.start ?? this.offset, inFlow, inList };
    return false;
  }
}
