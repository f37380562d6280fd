import { type CountBoundary, getLowerCrossingTime, getUpperLimit, type LinearBoundary } from '../../plan/boundary';
import type { Walk } from './walk';

/** Simulates a continuously monitored count, event by event. */
export function createEventWalk(boundary: LinearBoundary | CountBoundary, rate: number): Walk {
  return (random, visit) => {
    for (let time = 0, count = 0; ;) {
      const crossingTime = getLowerCrossingTime(boundary, count);
      time += random.drawExponential() / rate;
      if (!(time < crossingTime)) {
        visit(crossingTime, count);
        const isPastTable = boundary.kind === 'counts' && count >= boundary.lowerTimes.length;
        return { time: crossingTime, side: isPastTable ? 'upper' : 'lower' };
      }
      visit(time, ++count);
      if (count >= getUpperLimit(boundary, time)) return { time, side: 'upper' };
    }
  };
}
