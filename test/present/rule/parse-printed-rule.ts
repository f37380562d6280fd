// Parses a rule from its printed sentences and table alone.

export interface PrintedRule {
  /** The probability of running the test, and of deciding H1 if it is not run. */
  randomization: { test: number; h1: number };
  lowerIsH1: boolean;
  every: number | null;
  deadline: number;
  lines: { slope: number; lower: number; upper: number } | null;
  /** The plan's first column, lower limit and upper limit, with NaN for a dash. */
  rows: number[][];
}

const NUMBER = String.raw`−?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?`;
export const parseNumber = (text) => Number(text?.replaceAll(',', '').replace('−', '-'));

function matchPattern(text, pattern) {
  return new RegExp(pattern.replaceAll('#', `(${NUMBER})`)).exec(text)?.slice(1);
}

function parseLine(sentence) {
  const slopeMatch = matchPattern(sentence, String.raw`(?:#·|(?<=\s)(−?))[tn](?: ([−+]) #)?(?: or more)?\.$`);
  if (!slopeMatch) return { slope: 0, intercept: parseNumber(matchPattern(sentence, String.raw`#\.$`)![0]) };
  const [slope, sign, operator, magnitude] = slopeMatch;
  return {
    slope: parseNumber(slope ?? `${sign}1`),
    intercept: magnitude ? (operator === '−' ? -1 : 1) * parseNumber(magnitude) : 0,
  };
}

/** Expands a first cell such as "12 to 14" into one row per look in that range. */
function parseRows(plan, every) {
  return (plan?.rows ?? []).flatMap(([first, lower, upper]) => {
    const [from, to = from] = first.split(' to ').map(parseNumber);
    const lookCount = to > from ? Math.round((to - from) / every) + 1 : 1;
    return Array.from({ length: lookCount }, (_, look) => [
      from + look * every,
      parseNumber(lower),
      parseNumber(upper),
    ]);
  });
}

export function parsePrintedRule({ rule, plan }): PrintedRule {
  const text = rule.join(' ');
  const [lower, upper] = rule.filter((sentence) => sentence.startsWith('Decide'));
  const randomizationSentence = rule.find((sentence) => sentence.startsWith('First draw lots')) ?? '';
  const h1 =
    matchPattern(randomizationSentence, String.raw`H1 \(.*?\) with chance #%`)?.[0] ??
    (randomizationSentence.includes('H1') ? '100' : '0');
  const look = matchPattern(text, 'Look at the data (?:after )?every (?:# )?');
  const every = look ? parseNumber(look[0] ?? '1') : null;
  const [lowerLine, upperLine] = text.includes('keep watching') ? [lower, upper].map(parseLine) : [];
  return {
    randomization: {
      test: parseNumber(matchPattern(randomizationSentence, 'test with chance #%')?.[0] ?? '100') / 100,
      h1: parseNumber(h1) / 100,
    },
    lowerIsH1: (plan?.columns[1] ?? lower).startsWith('Decide H1'),
    every,
    deadline: parseNumber(matchPattern(text, 'decided after #')?.[0]) || Infinity,
    lines: lowerLine ? { slope: lowerLine.slope, lower: lowerLine.intercept, upper: upperLine.intercept } : null,
    rows: parseRows(plan, every),
  };
}
