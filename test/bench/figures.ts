export const median = (values: number[]) => percentile(values, 50);
export const percentile = (values: number[], rank: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(((values.length - 1) * rank) / 100 + 0.5)];

/** One line of the report. `met` is absent for a figure that has no target. */
export interface Figure {
  what: string;
  value: string;
  baseline?: string;
  result?: string;
  target?: string;
  met?: boolean;
  samples?: Record<string, number[]>;
}

const rounded = (value: number) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
export const spread = (values: number[], unit: string) =>
  `${rounded(median(values))} ${unit} (${rounded(Math.min(...values))}–${rounded(Math.max(...values))})`;

/** Medians of a figure and of its baseline, as a ratio. */
export function ratio(what: string, unit: string, values: number[], baseline: number[], most: number): Figure {
  const times = median(values) / median(baseline);
  return {
    what,
    value: spread(values, unit),
    baseline: spread(baseline, unit),
    result: `${times.toFixed(2)} ×`,
    target: `≤ ${most} ×`,
    met: times <= most,
    samples: { values, baseline },
  };
}

/** Medians of a figure and of its baseline, as a difference. */
export function excess(what: string, unit: string, values: number[], baseline: number[], most: number): Figure {
  const more = median(values) - median(baseline);
  return {
    ...ratio(what, unit, values, baseline, 0),
    result: `${more < 0 ? '' : '+'}${rounded(more)} ${unit}`,
    target: `≤ +${rounded(most)} ${unit}`,
    met: more <= most,
  };
}

/** A figure without a baseline. Its target, if any, must hold in every run. */
export function alone(what: string, unit: string, values: number[], most?: number): Figure {
  return {
    what,
    value: spread(values, unit),
    target: most && `≤ ${most} ${unit}`,
    met: most && Math.max(...values) <= most,
    samples: { values },
  };
}

export function table(figures: Figure[]) {
  const rows = figures.map(({ what, value, baseline = '', result = '', target = '', met }) => [
    what,
    value,
    baseline,
    result,
    target,
    met === undefined ? '' : met ? 'met' : 'MISSED',
  ]);
  const all = [['What', 'Figure', 'Baseline', 'Result', 'Target', ''], ...rows];
  const widths = all[0].map((_, column) => Math.max(3, ...all.map((row) => row[column].length)));
  const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [line(all[0]), line(widths.map((width) => '-'.repeat(width))), ...rows.map(line)].join('\n');
}
