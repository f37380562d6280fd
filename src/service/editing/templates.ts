/** Complete specs, offered as snippets in an empty file. */
export const SPEC_TEMPLATES: readonly { label: string; description: string; lines: string[] }[] = [
  {
    label: 'Event rate, from error targets',
    description: 'Which of two rates do events come at? The fastest test with the chances of error that you state.',
    lines: [
      'model: poisson',
      'time_unit: ${1:days}',
      'rates: { h0: ${2:1}, h1: ${3:3} }',
      'targets: { false_alarm: ${4:5%}, miss: ${5:10%} }',
      'labels: { h0: ${6:accept}, h1: ${7:reject} }',
    ],
  },
  {
    label: 'Event rate, from costs',
    description: 'Which of two rates do events come at? The test with the least cost of time and errors.',
    lines: [
      'model: poisson',
      'time_unit: ${1:days}',
      'rates: { h0: ${2:1}, h1: ${3:5} }',
      'costs: { time: ${4:1}, miss: ${5:10}, false_alarm: ${6:10} }',
      'labels: { h0: ${7:accept}, h1: ${8:reject} }',
    ],
  },
  {
    label: 'Mean time between failures, with a deadline',
    description: 'Is the equipment as reliable as claimed? The test must end by a set time.',
    lines: [
      'model: poisson',
      'time_unit: ${1:hours}',
      'mtbf: { h0: ${2:3000}, h1: ${3:1000} }',
      'targets: { false_alarm: ${4:10%}, miss: ${5:10%} }',
      'deadline: ${6:12000}',
      'labels: { h0: ${7:accept}, h1: ${8:reject} }',
    ],
  },
  {
    label: 'Pass or fail trials, from error targets',
    description: 'Which of two chances of a defect, a failure or a response does each trial have?',
    lines: [
      'model: binomial',
      'proportions: { h0: ${1:1%}, h1: ${2:5%} }',
      'targets: { false_alarm: ${3:5%}, miss: ${4:10%} }',
      'deadline: ${5:200} # trials',
      'labels: { h0: ${6:accept}, h1: ${7:reject} }',
    ],
  },
  {
    label: 'Two rates, a new arm against a baseline',
    description: 'Does a canary, or a treatment, have more events than the baseline beside it, whose rate is unknown?',
    lines: [
      'model: two-rates',
      'ratio: { h0: ${1:1}, h1: ${2:2} }',
      "share: ${3:10%} # the new arm's part of the exposure",
      'targets: { false_alarm: ${4:5%}, miss: ${5:10%} }',
      'deadline: ${6:300} # events in both arms together',
      'labels: { h0: ${7:promote}, h1: ${8:roll back} }',
    ],
  },
  {
    label: 'Safety surveillance, observed against expected',
    description: 'Are there more events than expected? Only a signal ends the watch early.',
    lines: [
      'model: poisson',
      'time_unit: expected events',
      'rates: { h0: 1, h1: ${1:2} } # observed over expected',
      'targets: { false_alarm: ${2:5%}, miss: ${3:10%} }',
      'deadline: ${4:15}',
      'look_every: ${5:1}',
      'stop_early: h1',
      'fastest_at: h1',
      'labels: { h0: ${6:close the watch}, h1: ${7:raise a signal} }',
    ],
  },
  {
    label: 'Group sequential trial, with listed looks',
    description: 'Which of two means does an outcome have? The data are looked at a few times only.',
    lines: [
      'model: wiener',
      'drift: { h0: ${1:0}, h1: ${2:0.5} }',
      'noise: ${3:1}',
      'targets: { false_alarm: ${4:2.5%}, miss: ${5:10%} }',
      'looks: [${6:15, 35, 50}]',
      'labels: { h0: ${7:stop for futility}, h1: ${8:declare efficacy} }',
    ],
  },
  {
    label: 'Noisy signal, from error targets',
    description:
      'Which of two means does a noisy signal have? The fastest test with the chances of error that you state.',
    lines: [
      'model: wiener',
      'drift: { h0: ${1:0}, h1: ${2:1} }',
      'noise: ${3:2}',
      'targets: { false_alarm: ${4:5%}, miss: ${5:10%} }',
      'labels: { h0: ${6:accept}, h1: ${7:reject} }',
    ],
  },
  {
    label: 'Noisy signal, with a choice of intensity',
    description: 'A stronger signal decides sooner but costs more. Finds the best intensity along with the test.',
    lines: [
      'model: wiener',
      'drift: { h0: ${1:0}, h1: ${2:1} }',
      'noise: ${3:1}',
      'costs: { time: ${4:1}, miss: ${5:100}, false_alarm: ${6:100} }',
      'control:',
      '  cost: ${7:u^3}',
      '  range: ${8:0 < u <= 5}',
      'labels: { h0: ${9:call all clear}, h1: ${10:raise the alarm} }',
    ],
  },
];
