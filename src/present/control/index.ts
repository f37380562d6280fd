// The only entry to this directory, which presents the choice of a signal's intensity u.
export { type ControlledSolution, createIntensityFormatters, formatIntensity, hasControl } from './intensity';
export { buildControlPolicySection } from './policy-section';
export { buildControlPolicyTable } from './policy-table';
export { buildPriceSection } from './price-section';
export * from './sentences';
