export interface SimulationEstimates {
  runs: number;
  h1Probability: number;
  h1ProbabilityStandardError: number;
  meanTime: number;
  meanTimeStandardError: number;
}

/** Welford's update keeps the variance accurate even if the times are all nearly equal. */
export class RunningStatistics {
  private runs = 0;
  private h1Count = 0;
  private meanTime = 0;
  private squaredDeviations = 0;

  add(time: number, decidedH1: boolean): void {
    const deviation = time - this.meanTime;
    this.meanTime += deviation / ++this.runs;
    this.squaredDeviations += deviation * (time - this.meanTime);
    this.h1Count += Number(decidedH1);
  }

  getEstimates(): SimulationEstimates {
    const { runs, meanTime } = this;
    const h1Probability = this.h1Count / runs;
    const h1ProbabilityStandardError = Math.sqrt((h1Probability * (1 - h1Probability)) / runs);
    const meanTimeStandardError = Math.sqrt(this.squaredDeviations / Math.max(runs - 1, 1) / runs);
    return { runs, h1Probability, h1ProbabilityStandardError, meanTime, meanTimeStandardError };
  }
}
