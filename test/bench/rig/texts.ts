import { setTimeout as pause } from 'node:timers/promises';

export const END = 'FINIS';

/** Prose, a list, a code block and a table in about 440 characters. */
const section = (n: number) => `## Part ${n}

The **scheduler** takes one \`job\` at a time from a *bounded* queue, so a burst never grows the heap. A job that fails keeps its place, and its owner hears why it was put back.

- Take the lease
- Renew the \`deadline\` once
- Commit batch ${n}

\`\`\`ts
export function batch${n}(jobs: string[]): number {
  const ready = jobs.filter((job) => job !== "");
  return ready.length * ${n};
}
\`\`\`

| Queue | Jobs |
| --- | --- |
| idle | 0 |
| busy | ${n} |

`;

/** Markdown of this length as so many deltas. The last is the word `END`. */
export function markdown(chars: number, count: number) {
  let text = '';
  for (let n = 1; text.length < chars; n++) text += section(n);
  const size = text.length / (count - 1);
  return [
    ...Array.from({ length: count - 1 }, (_, index) =>
      text.slice(Math.round(index * size), Math.round((index + 1) * size)),
    ),
    END,
  ];
}

export const code = (chars: number) =>
  Array.from({ length: chars / 50 }, (_, n) => `export const value${n} = compute(${n}, "x");`.padEnd(49, ' ')).join(
    '\n',
  );

/** Yields one piece every `gapMs`, catching up after a delay. */
export async function* paced<T>(pieces: T[], gapMs: number) {
  const started = performance.now();
  for (const [index, piece] of pieces.entries()) {
    const wait = started + index * gapMs - performance.now();
    if (wait > 0) await pause(wait);
    yield piece;
  }
}
