import { containsSpan, insertText, replaceSpan, type Edit, type Span } from './diagnostic';
import { joinKeyPath, type KeyDefinition } from './keys';
import { isEmptyScalar, toFlowYaml, toYamlScalar } from './yaml/tree';
import type { MappingEntry, MappingNode, YamlNode } from './yaml/tree';

/** A mapping entry and the mapping that holds it. */
export interface SpecEntry extends MappingEntry {
  parent: MappingNode;
}

/** An entry whose key is in the schema. */
export interface SpecField extends SpecEntry {
  /** Dotted path, lower case except for user-defined names. */
  path: string;
  name: string;
  definition: KeyDefinition;
  children: SpecField[];
}

/** Locates a spec's keys, and creates edits that preserve comments and layout. */
export class SpecLayout {
  readonly fields = new Map<string, SpecField>();
  readonly topLevelFields: SpecField[] = [];

  constructor(
    readonly text: string,
    private readonly root: YamlNode | null,
  ) {}

  /** See `SpecDocument.getSpan`. */
  getSpan(...keys: string[]): Span {
    const field = [...keys, 'model'].map((key) => this.fields.get(key)).find(Boolean) ?? this.topLevelFields.at(0);
    if (!field) return this.getFirstWordSpan();
    const { key, valueSpan } = field;
    const isOneLine = valueSpan.end > key.end && !this.text.slice(key.end, valueSpan.end).includes('\n');
    return { start: key.start, end: isOneLine && !isEmptyScalar(field.value) ? valueSpan.end : key.end };
  }

  setValue(key: string, value: string): Edit {
    const field = this.fields.get(key);
    if (field && !field.isMerged) return this.replaceValue(field, this.formatValue(value, field.parent.isFlow));
    const names = key.split('.');
    let depth = names.length - 1;
    while (depth > 0 && !this.fields.has(names.slice(0, depth).reduce(joinKeyPath))) depth--;
    const ancestor = this.fields.get(names.slice(0, depth).join('.'));
    const section = ancestor ? ancestor.value : this.root;
    const [name, ...nestedNames] = names.slice(depth);
    const isFlow = nestedNames.length > 0 || (section?.kind === 'mapping' ? section.isFlow : ancestor !== undefined);
    const leaf = this.formatValue(value, isFlow);
    const nested = nestedNames.reduceRight((inner, segment) => `{ ${this.formatEntry(segment, inner)} }`, leaf);
    const entry = this.formatEntry(name, nested);
    if (section?.kind === 'mapping') return this.appendEntry(section, entry);
    if (ancestor) return this.replaceValue(ancestor, `{ ${entry} }`);
    const separator = /[^\n\uFEFF]$/.test(this.text) ? this.lineBreak : '';
    return insertText(this.text.length, separator + entry + this.lineBreak);
  }

  /** Returns an edit that deletes the key and its value. */
  removeField({ key, valueSpan, parent }: SpecEntry): Edit {
    if (!parent.isFlow) {
      const next = this.text.indexOf('\n', Math.max(valueSpan.end, key.end));
      return { start: this.findLineStart(key.start), end: next < 0 ? this.text.length : next + 1, text: '' };
    }
    const after = /^\s*,\s*/.exec(this.text.slice(valueSpan.end, parent.end))?.[0];
    if (after) return { start: key.start, end: valueSpan.end + after.length, text: '' };
    const before = this.text.slice(parent.start, key.start).trimEnd();
    return { start: before.endsWith(',') ? parent.start + before.length - 1 : key.start, end: valueSpan.end, text: '' };
  }

  /** Returns edits that move `field`, with any trailing comment, to the absent key `path`. */
  moveField(field: SpecEntry, path: string): Edit[] {
    const removal = this.removeField(field);
    const addition = this.setValue(path, field.value.kind === 'scalar' ? field.value.text : toFlowYaml(field.value));
    if (field.parent.isFlow || !addition.text.startsWith(this.lineBreak)) return [removal, addition];
    const text = addition.text + this.text.slice(field.valueSpan.end, removal.end).trimEnd();
    if (!containsSpan(removal, addition)) return [removal, { ...addition, text }];
    return [replaceSpan(removal, text.slice(this.lineBreak.length) + this.lineBreak)];
  }

  private getFirstWordSpan(): Span {
    const start = this.root?.start ?? this.findLineStart(0);
    return { start, end: start + this.text.slice(start, start + 80).search(/[\s:]|$/) };
  }

  private replaceValue({ key, value, valueSpan }: SpecField, text: string): Edit {
    const isBlock = valueSpan === value && (value.kind === 'mapping' || value.kind === 'list') && !value.isFlow;
    if (isBlock) return { start: key.end, end: valueSpan.end, text: `: ${text}` };
    if (!isEmptyScalar(value) || valueSpan.end > valueSpan.start) return replaceSpan(valueSpan, text);
    const colonEnd = key.end + this.text.slice(key.end, valueSpan.end).indexOf(':') + 1;
    return { start: key.end, end: colonEnd, text: `: ${text}` };
  }

  private appendEntry(section: MappingNode, entry: string): Edit {
    if (section.isFlow) {
      const inside = this.text.slice(section.start, section.end - 1).trimEnd();
      const last = section.entries.findLast(({ isMerged }) => !isMerged);
      if (last) return insertText(last.valueSpan.end, `, ${entry}`);
      return inside.length > 1 ? insertText(section.start + 1, ` ${entry},`) : replaceSpan(section, `{ ${entry} }`);
    }
    const indent = ' '.repeat(section.start - this.findLineStart(section.start));
    const end = section.end + this.text.slice(section.end).search(/\r?\n|$/);
    return insertText(end, this.lineBreak + indent + entry);
  }

  private formatEntry(name: string, value: string): string {
    return `${this.isJson ? JSON.stringify(name) : name}: ${value}`;
  }

  /** A value that starts with a bracket or brace is already YAML. */
  private formatValue(value: string, isInFlow: boolean): string {
    if (value.startsWith('{')) return this.isJson ? value.replace(/(\w+):/g, '"$1":') : value;
    if (value.startsWith('[')) return value;
    const isJsonString = this.isJson && !/^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(value);
    return isJsonString ? JSON.stringify(value) : toYamlScalar(value, isInFlow);
  }

  private findLineStart(offset: number): number {
    return this.text.slice(0, offset).lastIndexOf('\n') + 1 || Number(this.text.startsWith('\uFEFF'));
  }

  private get isJson(): boolean {
    return this.root?.kind === 'mapping' && this.root.isFlow && this.root.entries.at(0)?.key.style === 'quoted';
  }

  private get lineBreak(): string {
    return this.text.includes('\r\n') ? '\r\n' : '\n';
  }
}
