import { describe, expect, it } from 'vitest';
import { EventMonitor } from '../../../src/core/monitor/event-monitor';
import { PathRecorder } from '../../../src/core/monitor/path-recorder';
import type { Boundary } from '../../../src/core/plan/boundary';
import type { StoppingPlan } from '../../../src/core/plan/stopping-plan';
import { createPoisson, createSchedule } from '../models';

const COUNT = createPoisson(1, 3);
const LINES = { kind: 'lines', slope: 1, lower: -2, upper: 2, lookEvery: null } as const;
const TABLE: Boundary = { kind: 'counts', deadline: 3, lowerTimes: [2, 3], upperTimes: [-Infinity, 0.5] };
const LOOKS: Boundary = {
  kind: 'looks',
  lookEvery: 0.1,
  times: [0.1, 0.2, 0.3],
  deadline: 0.3,
  lower: [-1, -1, 1],
  upper: [3, 3, 2],
};

function createTest(boundary: Boundary, model, h1Side = 'above') {
  return {
    plan: { boundary, model, schedule: createSchedule(boundary), h1Side } as StoppingPlan,
    priorLogOdds: 0,
    costs: { time: 1, miss: 9, falseAlarm: 9 },
  };
}

function runOnEvents(boundary: Boundary, times: number[], end: number | null, h1Side?: string) {
  const monitor = new EventMonitor(createTest(boundary, COUNT, h1Side));
  const used = times.filter((time) => monitor.onEvent(time)).length;
  monitor.onEnd(end);
  return [monitor.verdict, monitor.time, used];
}

describe('events', () => {
  it.each([
    ['an event reaches the upper line', LINES, [0.5, 1, 1, 1], 9, ['h1', 1, 3]],
    ['the lower line is met between events', LINES, [1, 4], null, ['h0', 3, 1]],
    ['it is met at the very time of an event', LINES, [2], null, ['h0', 2, 0]],
    ['it is met at the very end', LINES, [], 2, ['h0', 2, 0]],
    ['the data end between the lines', LINES, [1], 2.9, [null, 2.9, 1]],
    ['the end is the last event', LINES, [1], null, [null, 1, 1]],
    ['the rule starts on the upper line', { ...LINES, upper: 0 }, [], 0, [null, 0, 0]],
    ['an early event stops a table', TABLE, [0.5], 9, ['h1', 0.5, 1]],
    ['a later one lasts to the deadline', TABLE, [0.6, 3.1], null, ['h0', 3, 1]],
    ['an event falls on the deadline', TABLE, [0.6, 3], null, ['h1', 3, 2]],
    ['a line is passed only between looks', { ...LINES, lookEvery: 2 }, [0.1, 0.2, 0.3], 3.9, [null, 3.9, 3]],
    ['events fall on a look', { ...LINES, lookEvery: 2 }, [1, 1, 2, 2, 2, 2.1], null, ['h1', 2, 5]],
    ['the lower line waits for a look', { ...LINES, lookEvery: 1.5 }, [], 1e9, ['h0', 3, 0]],
    ['there are 2^40 looks on the way', { ...LINES, lookEvery: 2 ** -39 }, [], 5, ['h0', 2, 0]],
    ['the last look is the deadline', LOOKS, [0.05, 0.3], 0.3, ['h1', 0.3, 2]],
    ['the data end before the last look', LOOKS, [0.05, 0.25], null, [null, 0.25, 2]],
  ])('%s', (_, boundary, times, end, expected) => expect(runOnEvents(boundary, times, end)).toEqual(expected));

  it('decides for the lower rate when no event occurs', () =>
    expect(runOnEvents(LINES, [], 5, 'below')).toEqual(['h1', 2, 0]));
});

describe('the path', () => {
  it('keeps every point of a short one', () => {
    const recorder = new PathRecorder(1);
    [1, 1, 1, 5, 6].forEach((time, index) => recorder.add(time, index + 1));
    expect(recorder.getPath(7, 5)).toEqual({ time: [0, 1, 1, 1, 5, 6, 7], x: [0, 1, 2, 3, 4, 5, 5], thinned: false });
  });

  it('thins a long one, but keeps its closest approaches', () => {
    const recorder = new PathRecorder(10);
    const spikes = new Map([[12_345, 3], [77_777, -3]]); // prettier-ignore
    for (let time = 1; time <= 1e5; time++) recorder.add(time, 10 * time + (spikes.get(time) ?? Math.sin(time)));
    const { time, thinned } = recorder.getPath(1e5, 1e6);
    expect(thinned && time.length <= 1602).toBe(true);
    expect(time).toEqual(expect.arrayContaining([...spikes.keys()]));
    expect(time).toEqual(time.toSorted((a, b) => a - b));
  });
});
