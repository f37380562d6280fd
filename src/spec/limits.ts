/** Size limits of a spec. The formula parser has separate limits. */
export const SPEC_LIMITS = {
  /** UTF-8 size of the text; also bounds its length with aliases expanded. */
  maxBytes: 2 ** 20,
  maxDepth: 100,
  /** Errors reported at once. */
  maxErrors: 100,
  /** Per list, except a sweep's. */
  maxListItems: 1000,
  /** Across all lists: the YAML parser allocates about 1 kB per item. */
  maxTotalListItems: 100_000,
  /** Product of the point counts of all axes. */
  maxSweepPoints: 1e7,
} as const;
