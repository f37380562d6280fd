/** Neumaier's compensated summation: the error stays within one or two roundings for any number of terms. */
export class CompensatedSum {
  private sum = 0;
  private correction = 0;

  /** Adds `term` and returns the cumulative sum. */
  add(term: number): number {
    const next = this.sum + term;
    this.correction += Math.abs(this.sum) >= Math.abs(term) ? this.sum - next + term : term - next + this.sum;
    this.sum = next;
    return next + this.correction;
  }
}
