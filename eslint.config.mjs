import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** What each directory of src/ may import. docs/architecture.md gives the reasons. */
const LAYERS = {
  numerics: {},
  formula: { uses: ['numerics'] },
  core: { uses: ['numerics'] },
  spec: { uses: ['numerics', 'formula'], types: ['core', 'data'] },
  data: { uses: ['numerics'], types: ['core'] },
  present: { uses: ['numerics', 'core'], types: ['spec', 'data'] },
  service: { uses: ['numerics', 'formula', 'core', 'spec', 'data', 'present'] },
  node: { uses: ['service'], types: ['data'], node: true },
  library: { uses: ['service', 'node'], types: ['core', 'present', 'spec'], node: true },
  cli: { uses: ['service', 'present', 'node'], types: ['core', 'spec'], node: true },
  server: { uses: ['service', 'present', 'node'], types: ['spec'], node: true },
  extension: { uses: ['service', 'present', 'node'], types: ['spec', 'server', 'webview'], node: true, vscode: true },
  webview: { uses: ['numerics', 'present'], types: ['service'] },
};

function createLayerRules([layer, { uses = [], types = [], node = false, vscode = false }]) {
  const patterns = Object.keys(LAYERS)
    .filter((other) => other !== layer && !uses.includes(other))
    .map((other) => ({
      regex: `^(\\.\\./)+${other}/`,
      allowTypeImports: types.includes(other),
      message: `${layer} may not import ${types.includes(other) ? 'more than types from ' : ''}${other}.`,
    }));
  if (layer !== 'core') {
    patterns.push({ regex: '^(\\.\\./)+core/(?!index$)', message: 'Use the core through its facade, core/index.' });
  }
  patterns.push({
    regex: '^(\\.\\.?/)+(present/|core/)?control/(?!index$)',
    message: 'Use signal control through its index.',
  });
  if (!node) patterns.push({ regex: '^node:', message: `${layer} also runs in a browser.` });
  if (!vscode) patterns.push({ regex: '^vscode$', message: 'Only the extension imports vscode.' });
  const foreignGlobals = [
    ...(node ? [] : ['process', 'Buffer']),
    ...(layer === 'webview' ? [] : ['window', 'document']),
  ];
  return {
    files: [`src/${layer}/**`],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': ['error', ...foreignGlobals],
    },
  };
}

/** The directories of src/core, in order: each imports only from those before it. */
const CORE_DIRECTORIES = [
  'model',
  'plan',
  'evaluate',
  'optimize',
  'continuous',
  'control',
  'solve',
  'inference',
  'monitor',
];

function createCoreRules(directory, index) {
  const patterns = CORE_DIRECTORIES.slice(index + 1).map((later) => ({
    regex: `^(\\.\\./)+${later}/`,
    message: `core/${directory} may not import core/${later}.`,
  }));
  patterns.push({ regex: '^(\\.\\./)+index$', message: 'The facade is for the other layers.' });
  // The base rule, so that it adds to the layer's rule and does not replace it.
  return { files: [`src/core/${directory}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const MODEL_NAME = 'Literal[value=/^(poisson|wiener|binomial|two-rates)$/]';
/** A branch on the model's name, outside the tables of models, would let a new model be missed. */
const NO_MODEL_BRANCHES = {
  files: ['src/**'],
  ignores: [
    'src/core/solve/model-families.ts',
    'src/core/model/**',
    'src/spec/{models,model-keys}.ts',
    'src/present/models.ts',
  ],
  rules: {
    'no-restricted-syntax': [
      'error',
      {
        selector: [
          `BinaryExpression > ${MODEL_NAME}`,
          `SwitchCase > ${MODEL_NAME}`,
          'BinaryExpression[operator="instanceof"] > Identifier[name=/Model$/]',
          'BinaryExpression[operator="in"]:matches([right.name="problem"], [right.property.name="problem"])',
        ].join(', '),
        message: 'Put what differs by model in the Model, or in a table of models: docs/architecture.md lists them.',
      },
    ],
  },
};

export default defineConfig(
  { ignores: ['dist', '.vscode-test'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    languageOptions: {
      globals: globals.node,
      parserOptions: { project: ['tsconfig.json', '{src/*,test}/tsconfig.json'], tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      eqeqeq: 'error',
      'no-eval': 'error',
      'no-new-func': 'error',
      'prefer-const': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  {
    files: ['src/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  Object.entries(LAYERS).map(createLayerRules),
  CORE_DIRECTORIES.map(createCoreRules),
  NO_MODEL_BRANCHES,
);
