export const POISSON = `model: poisson
rates: { h0: 1, h1: 5 }
costs: { miss: 2, false_alarm: 2 }
`;

export const WIENER = `model: wiener
params: { a: 0.5, b: 1 } # of the tariff
control: { cost: a*u^2 + b*u, range: u != 0 }
prior: 0.5
`;

/** Observing is never optimal: the rates differ by less than 1/miss + 1/false_alarm = 1. */
export const IMMEDIATE_DECISION = POISSON.replace('h1: 5', 'h1: 1.5');

/** The total cost per unit time is negative at u = −3. */
export const UNBOUNDED = WIENER.replace('b: 1 ', 'b: 3 ');

/** With this spec, `UNDECIDED_ROWS` gives no decision, and appending `DECISIVE_ROW` decides H1. */
export const buildDataSpec = (file) => `model: poisson
rates: { h0: 1, h1: 2 }
targets: { false_alarm: 0.05, miss: 0.05 }
data: { file: ${JSON.stringify(file)}, counts: errors }
`;
export const UNDECIDED_ROWS = 'errors\n1\n';
export const DECISIVE_ROW = '40\n';
