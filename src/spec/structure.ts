import type { ModelName } from '../core/index';
import { createFix, type Fix } from './diagnostic';
import type { DiagnosticCollector } from './diagnostic-collector';
import { truncateText } from './format';
import { SpecLayout, type SpecEntry } from './layout';
import { SPEC_MODELS, type SpecModel } from './models';
import type { ParsedYaml } from './yaml/parse';

/** A spec's keys and model, as `validateStructure` records them. */
export class SpecStructure extends SpecLayout {
  /** The value of `model` or, failing that, the model inferred from the other keys. */
  model: ModelName = 'poisson';
  /** Paths of sections where a missing key may be the result of another error, such as a misspelled key. */
  readonly uncertainSections = new Set<string>();
  /** Reports whose fixes depend on keys later in the text. */
  readonly deferredReports: (() => void)[] = [];

  constructor(
    text: string,
    readonly yaml: ParsedYaml,
    readonly diagnostics: DiagnosticCollector,
  ) {
    super(text, yaml.root);
  }

  get specModel(): SpecModel {
    return SPEC_MODELS[this.model];
  }

  /** Reports a key missing from `section`, unless another error may explain it. Each of `choices` becomes a fix. */
  reportMissingKey(section: string, message: string, ...choices: (readonly [path: string, value: string])[]): void {
    if (!this.areKeysKnown(section)) return;
    const fixes = choices.map(([path, value]) => createFix(`Add ${path}`, this.setValue(path, value)));
    this.diagnostics.report('missing-key', this.fields.get(section)?.key ?? this.getSpan(), message, ...fixes);
  }

  /** Returns false if an error may hide a key of `section`. */
  areKeysKnown(section: string): boolean {
    const isInvalid = this.fields.get(section)?.value.kind === 'invalid';
    return this.yaml.isComplete && !this.uncertainSections.has(section) && !isInvalid;
  }

  createRemovalFix(field: SpecEntry): Fix {
    return createFix(`Remove ${truncateText(field.key.text)}`, this.removeField(field));
  }
}
