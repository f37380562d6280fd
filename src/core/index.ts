// The facade: other layers import the core only through this file.
export { ConvergenceError } from '../numerics/roots';
export { UnsolvableProblemError } from './errors';

export type { Bounds } from './model/bounds';
export { HYPOTHESES, type Hypothesis, type Model, type ModelName, type PerHypothesis } from './model/model';

export { type Boundary, getLowerLimit, getUpperLimit, type LinearBoundary } from './plan/boundary';
export type { StoppingTimeDistribution } from './plan/characteristics';
export type { ControlPolicy, IntensityRow } from './plan/control-policy';
export * from './plan/limit-table';
export { createLooks, type LookSchedule, type Schedule } from './plan/schedule';
export type { StoppingPlan } from './plan/stopping-plan';

export { createStoppingPlan } from './evaluate/create-plan';

export type { ContinuationRegion, Design } from './optimize/design';
export { computeMatchingSampleSize } from './optimize/fixed-sample-test';
export * from './optimize/problem';
export * from './optimize/randomization';
export { computeBayesRisk, getBreakEvenLogOdds } from './optimize/zero-one-loss';

export { createRiskDifference } from './continuous/poisson/design';
export { findNonrandomizedTargets } from './continuous/poisson/targets';

export type { ScheduledControl, SignalControl, SignedRange } from './control/index';

export { createModel, getHypotheses, getModelOptions } from './solve/model-families';
export { buildBriefResults } from './solve/results/brief';
export { buildFullResults, buildWhatIfResults, type WhatIfRequest } from './solve/results/full';
export type { Results } from './solve/results/results';
export { type Solution, solveProblem } from './solve/solve';

export type { Estimate } from './inference/estimates';
export { getBinEnd, type Histogram } from './inference/simulation/histogram';
export type { SimulationEstimates } from './inference/simulation/running-statistics';
export { simulateDesign, type Simulation, type SimulationOptions } from './inference/simulation/simulate';

export { BatchMonitor } from './monitor/batch-monitor';
export { buildConclusion, type RunConclusion } from './monitor/conclusion';
export type { Dispersion } from './monitor/dispersion';
export { EventMonitor } from './monitor/event-monitor';
export type { Batch, BatchObserver, EventObserver } from './monitor/observations';
export { createDesignedTest, createPlannedTest } from './monitor/planned-test';
export type { BatchResult, MonitoredRun, RunResult } from './monitor/run-result';
export { type SequentialMonitor, TIME_TOLERANCE } from './monitor/sequential-monitor';
