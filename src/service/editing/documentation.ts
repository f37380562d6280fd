import type { KeyDefinition } from '../../spec/keys';

/** Returns the key's description and default, in Markdown. */
export function formatKeyDocumentation(definition: KeyDefinition): string {
  return definition.default ? `${definition.description} Default: \`${definition.default}\`.` : definition.description;
}
