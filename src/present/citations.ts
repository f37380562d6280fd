/** Works that a report's Method section cites, as [in-text citation, bibliography entry]. */
const SOURCES = {
  poissonPaper: ['the Poisson paper', 'The Poisson paper: “Minimax Sequential Testing for Poisson Processes”.'],
  wienerPaper: ['the Wiener paper', 'The Wiener paper: “A Sequential Testing Problem with Signal Control”.'],
  optimality: [
    'Wald and Wolfowitz (1948)',
    'Wald, A. and Wolfowitz, J. (1948). Optimum character of the sequential probability ratio test. Annals of Mathematical Statistics 19(3), 326–339.',
  ],
  induction: [
    'Eales and Jennison (1992)',
    'Eales, J. D. and Jennison, C. (1992). An improved method for deriving optimal one-sided group sequential tests. Biometrika 79(1), 13–24.',
  ],
  recursion: [
    'Armitage, McPherson and Rowe (1969)',
    'Armitage, P., McPherson, C. K. and Rowe, B. C. (1969). Repeated significance tests on accumulating data. Journal of the Royal Statistical Society A 132(2), 235–244.',
  ],
  spending: [
    'Lan and DeMets (1983)',
    'Lan, K. K. G. and DeMets, D. L. (1983). Discrete sequential boundaries for clinical trials. Biometrika 70(3), 659–663.',
  ],
  ordering: [
    'Tsiatis, Rosner and Mehta (1984)',
    'Tsiatis, A. A., Rosner, G. L. and Mehta, C. R. (1984). Exact confidence intervals following a group sequential test. Biometrics 40, 797–803.',
  ],
} as const;

export function citeSource(source: keyof typeof SOURCES): string {
  return SOURCES[source][0];
}

/** Returns the bibliography entries of the works cited in `paragraphs`. */
export function listCitedSources(paragraphs: readonly string[]): string[] {
  return Object.values(SOURCES)
    .filter(([citation]) => paragraphs.some((paragraph) => paragraph.includes(citation)))
    .map(([, entry]) => entry);
}
