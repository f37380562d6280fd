import * as fc from 'fast-check';

const SPECS = [
  'model: poisson\nparams: { k: 2 }\nrates: { h0: 1, h1: k }\ncosts:\n  miss: &c 2\n  false_alarm: *c\nprior: 0.2 <= p <= 0.6\nsweep:\n  k: { from: 2, to: 3, points: 4 }\n',
  'title: "A test"\nmodel: wiener\nloss:\n  h0: d^2\n  h1: 1-d\n  decisions: [0, 1]\ncontrol:\n  cost: if(u > 1, 2, 3)\n  range:\n    - u > 0\n',
  'model: poisson\nmtbf: {h0: 2, h1: 1}\ntargets: { miss: 5%, false_alarm: 0.1 }\ndata:\n  file: a.csv\n  times: t\n  start: 2024-01-05\n',
  '{\n  "model": "wiener",\n  "drift": { "h0": 1, "h1": 2 },\n  "what_if": { "truth": [1, 2] }\n}',
];
const FRAGMENTS = [
  '',
  ...'{}[](),:"\'\n\t -#&*!?|>%@=<0ué\\',
  ': ',
  '- ',
  '\n  ',
  '\r\n',
  '---\n',
  '<<: ',
  '? ',
  '\uFEFF',
  '\u2028',
];

/** Valid specs with a few characters deleted, replaced or inserted, as during editing. */
export const mutatedSpecArbitrary = fc
  .tuple(
    fc.constantFrom(...SPECS),
    fc.array(fc.tuple(fc.noBias(fc.nat(170)), fc.nat(4), fc.constantFrom(...FRAGMENTS)), {
      minLength: 1,
      maxLength: 4,
    }),
  )
  .map(([spec, edits]) =>
    edits.reduce(
      (text, [offset, length, fragment]) => text.slice(0, offset) + fragment + text.slice(offset + length),
      spec,
    ),
  );
