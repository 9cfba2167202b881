import type { Problem } from './problem.ts';

/** One line of `gatehouse doctor`. The hint is its fix. `absent` is something optional that is not installed. */
export interface Finding extends Pick<Problem, 'message' | 'hint' | 'detail'> {
  name: string;
  state: 'ok' | 'absent' | 'warning' | 'failed';
}

/** The findings as plain text, for a terminal or a bug report. */
export function reportOf(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ name }) => name.length)) + 2;
  const indent = ' '.repeat(9 + width);
  return findings
    .flatMap(({ name, state, message, hint, detail }) => [
      `${state.padEnd(9)}${name.padEnd(width)}${message}`,
      ...[...(hint ? [`Fix: ${hint}`] : []), ...(detail?.split('\n') ?? [])].map((line) => indent + line),
    ])
    .join('\n')
    .replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, ' ');
}
