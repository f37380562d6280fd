import { isAlias, isMap, isScalar, type Alias, type Pair, type ParsedNode, type Scalar } from 'yaml';
import { createFix, type Span } from '../diagnostic';
import type { DiagnosticCollector } from '../diagnostic-collector';
import { SPEC_LIMITS } from '../limits';
import { quoteText } from '../format';
import { rejoinEntries, rejoinItems } from './commas';
import { SpecLimitError, createDepthError } from './compose';
import { reportBadSeparator, type MaskedSource } from './repair';
import { createInvalidNode, createPlainScalar, getListItems, isEmptyScalar } from './tree';
import type { MappingEntry, ScalarNode, YamlNode } from './tree';

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

/** Converts the `yaml` package's nodes to `YamlNode`s, resolving aliases and merge keys. */
export class TreeBuilder {
  readonly aliasTargets = new Set<YamlNode>();
  /** `size` and `height` are the node's length and nesting depth with aliases expanded. */
  private readonly anchors = new Map<string, { node: YamlNode; size: number; height: number }>();
  private readonly source: string;
  private readonly diagnostics: DiagnosticCollector;
  private aliasExpansionSize = 0;
  /** Maximum depth reached within the node being built. */
  private maxDepth = 0;

  constructor(private readonly masked: MaskedSource) {
    this.source = masked.source;
    this.diagnostics = masked.diagnostics;
  }

  buildNode(parsed: ParsedNode, isInFlow: boolean, depth: number): YamlNode {
    if (isAlias(parsed)) return this.resolveAlias(parsed, depth);
    const [previousExpansion, previousMaxDepth] = [this.aliasExpansionSize, this.maxDepth];
    this.maxDepth = depth;
    const node = parsed.tag ? this.reportTag(parsed, isInFlow) : this.buildContent(parsed, isInFlow, depth);
    const size = node.end - node.start + this.aliasExpansionSize - previousExpansion;
    if (parsed.anchor) this.anchors.set(parsed.anchor, { node, size, height: this.maxDepth - depth });
    this.maxDepth = Math.max(this.maxDepth, previousMaxDepth);
    return node;
  }

  private buildContent(parsed: Exclude<ParsedNode, Alias>, isInFlow: boolean, depth: number): YamlNode {
    if (isScalar(parsed)) return this.buildScalar(parsed, isInFlow);
    const [start, end] = parsed.range;
    this.recordDepth(depth + 1, { start, end: start + 1 });
    const isFlow = parsed.flow === true;
    if (isMap(parsed)) {
      const direct = parsed.items.flatMap((pair) => this.buildEntry(pair, isFlow, depth + 1));
      const entries = this.applyMergeKeys(isFlow ? rejoinEntries(direct, this.masked) : direct);
      return { kind: 'mapping', start, end: isFlow ? end : (direct.at(-1)?.valueSpan.end ?? end), isFlow, entries };
    }
    const items = parsed.items.map((item) => this.buildNode(item, isFlow, depth + 1));
    if (isFlow) return { kind: 'list', start, end, isFlow, items: rejoinItems(items, this.masked) };
    const last = parsed.items.at(-1);
    const blockEnd = last && !isAlias(last) ? items[items.length - 1].end : (last?.range[1] ?? end);
    return { kind: 'list', start, end: blockEnd, isFlow, items };
  }

  private recordDepth(depth: number, span: Span): void {
    if (depth > SPEC_LIMITS.maxDepth) throw createDepthError(span);
    this.maxDepth = Math.max(this.maxDepth, depth);
  }

  private buildScalar({ range: [start, end], type, source }: Scalar.Parsed, isInFlow: boolean): ScalarNode {
    const rawText = this.source.slice(start, end).trimEnd();
    const span = { start, end: start + rawText.length };
    if (type === 'PLAIN' && !rawText.includes('\n')) return createPlainScalar(this.source, span, isInFlow);
    const style = type === 'PLAIN' ? 'plain' : type?.startsWith('QUOTE') ? 'quoted' : 'block';
    return { kind: 'scalar', ...span, text: style === 'block' ? source.trimEnd() : source, style, isInFlow };
  }

  private reportTag({ range }: ParsedNode, isInFlow: boolean): YamlNode {
    const start = this.source.lastIndexOf('!', range[0] - 1);
    const taggedSpan = { start, end: start + this.source.slice(start, range[1]).trimEnd().length };
    const tagEnd = start + this.source.slice(start, taggedSpan.end).search(/\s|$/);
    const tag = { start: this.source[start - 1] === '!' ? start - 1 : start, end: tagEnd };
    if (this.source[start + 1] === '=') {
      this.diagnostics.reportFallback(taggedSpan, tag, 'A value that starts with "!" needs quotes.');
      return createPlainScalar(this.source, taggedSpan, isInFlow);
    }
    const message = `${quoteText(this.source.slice(tag.start, tag.end))} is a YAML tag, and a spec has none. Text that starts with "!" needs quotes.`;
    const removal = { start: tag.start, end: Math.max(tag.end, range[0]), text: '' };
    this.diagnostics.report('tag', tag, message, createFix('Remove the tag', removal));
    return createInvalidNode(taggedSpan);
  }

  private resolveAlias(alias: Alias.Parsed, depth: number): YamlNode {
    const span = getNodeSpan(alias);
    const anchor = this.anchors.get(alias.source);
    if (!anchor) {
      const message = `To YAML, ${quoteText(`*${alias.source}`)} repeats the value marked ${quoteText(`&${alias.source}`)}, but none comes before it.`;
      this.diagnostics.report('syntax', span, message);
      return createInvalidNode(span);
    }
    this.recordDepth(depth + anchor.height, span);
    this.aliasExpansionSize += anchor.size;
    if (this.source.length + this.aliasExpansionSize > SPEC_LIMITS.maxBytes) {
      throw new SpecLimitError('With its aliases written out, this spec would be larger than 1 MB.', span);
    }
    this.aliasTargets.add(anchor.node);
    return anchor.node;
  }

  private buildEntry(pair: ParsedPair, isInFlow: boolean, depth: number): MappingEntry[] {
    const key = this.buildNode(pair.key, isInFlow, depth);
    if (key.kind !== 'scalar' || key.text === '') {
      const message = 'A key, which is a single word, is needed here.';
      if (key.kind !== 'invalid') this.diagnostics.report('syntax', key, message);
      this.masked.isComplete = false;
      return [];
    }
    if (!pair.value) return [this.splitValuelessKey(key)];
    const repaired = this.masked.maskedValues.get(key.start);
    const value = repaired ?? this.buildNode(pair.value, isInFlow, depth);
    const valueSpan = isAlias(pair.value) && !repaired ? getNodeSpan(pair.value) : value;
    return [{ key, value, valueSpan, isMerged: false }];
  }

  /** YAML parses `{h0:1}` and `{h0 1}` as one key with no value. Reports these and splits them. */
  private splitValuelessKey(key: ScalarNode): MappingEntry {
    const parts = key.style === 'plain' ? /^([A-Za-z_]\w*)(\s*:|\s*=\s*|\s+(?=-?[\w.]))[^\s=]/.exec(key.text) : null;
    const separator = parts && { start: key.start + parts[1].length, end: key.start + parts[0].length - 1 };
    if (separator) reportBadSeparator(this.masked, separator);
    const value = createPlainScalar(this.source, { start: separator?.end ?? key.end, end: key.end }, true);
    const name = separator ? createPlainScalar(this.source, { start: key.start, end: separator.start }, true) : key;
    return { key: name, value, valueSpan: value, isMerged: false };
  }

  /** Order is precedence: direct entries first, then merged entries in source order. */
  private applyMergeKeys(entries: MappingEntry[]): MappingEntry[] {
    const isMergeKey = ({ key }: MappingEntry): boolean => key.text === '<<' && key.style === 'plain';
    const sources = entries.filter(isMergeKey).flatMap(({ value }) => getListItems(value));
    const merged = sources.flatMap((source) => {
      if (source.kind === 'mapping') return source.entries.map((entry) => ({ ...entry, isMerged: true }));
      const span = isEmptyScalar(source) ? { start: source.start - 1, end: source.end } : source;
      const message = '"<<" takes a section, or an alias of one.';
      if (source.kind !== 'invalid') this.diagnostics.report('wrong-kind', span, message);
      this.masked.isComplete = false;
      return [];
    });
    return [...entries.filter((entry) => !isMergeKey(entry)), ...merged];
  }
}

function getNodeSpan({ range: [start, end] }: ParsedNode): Span {
  return { start, end };
}
