// Per-model metadata. Only this table and `MODEL_KEY_READERS` branch on the model in this layer.
import type { ModelName, PerHypothesis } from '../core/index';
import type { MeasureKind } from '../data/request';
import { ANY_NUMBER, INVERTIBLE, NON_NEGATIVE, POSITIVE, PROBABILITY, PROPORTION, type NumberDomain } from './domains';

/** A spec key that gives the two hypotheses. */
interface HypothesesKey {
  key: 'rates' | 'mtbf' | 'drift' | 'proportions' | 'ratio';
  domain: NumberDomain;
  defaults?: PerHypothesis;
  /** Converts the key's value to the model's parameter. */
  toTheta?(value: number): number;
}

export interface SpecModel {
  /** Matches alternative names of the model, for suggestions. */
  aliasPattern: RegExp;
  /** The kind of observation in its data files. */
  measure: MeasureKind;
  /** Unit of the sample size. Null for continuous-time models. */
  stepUnit: 'trial' | 'event' | null;
  /** Mutually exclusive alternatives. */
  hypothesesKeys: readonly HypothesesKey[];
  theta: { name: string; domain: NumberDomain; examples: string };
}

export const SPEC_MODELS: Record<ModelName, SpecModel> = {
  poisson: {
    aliasPattern: /exponential|count|mtbf/i,
    measure: 'events',
    stepUnit: null,
    hypothesesKeys: [
      { key: 'rates', domain: POSITIVE },
      { key: 'mtbf', domain: INVERTIBLE, toTheta: (mtbf) => 1 / mtbf },
    ],
    theta: { name: 'rate', domain: NON_NEGATIVE, examples: '1, 2.5, 5' },
  },
  wiener: {
    aliasPattern: /brown|gauss|normal|mean/i,
    measure: 'signal',
    stepUnit: null,
    hypothesesKeys: [{ key: 'drift', domain: ANY_NUMBER, defaults: { h0: 0, h1: 1 } }],
    theta: { name: 'drift', domain: ANY_NUMBER, examples: '0, 0.5, 1' },
  },
  binomial: {
    aliasPattern: /bernou|binary|proportion|pass|attribute|trial/i,
    measure: 'trials',
    stepUnit: 'trial',
    hypothesesKeys: [{ key: 'proportions', domain: PROBABILITY }],
    theta: { name: 'proportion', domain: PROPORTION, examples: '1%, 2.5%, 5%' },
  },
  'two-rates': {
    aliasPattern: /ratio|two|2|arm|canary/i,
    measure: 'arms',
    stepUnit: 'event',
    hypothesesKeys: [{ key: 'ratio', domain: POSITIVE }],
    theta: { name: 'ratio', domain: NON_NEGATIVE, examples: '1, 1.5, 2' },
  },
};
