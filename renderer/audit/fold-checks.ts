import type { AuditRow } from '../../shared/audit.ts';

/** One line of the list. With `checks` it stands for all those that one launch passed, oldest first. */
export type AuditLine = AuditRow & { checks?: AuditRow[] };

const isPassedCheck = ({ kind, decision }: AuditRow): boolean =>
  kind === 'launch' && decision?.outcome === 'allowed' && decision.by === 'gatehouse';

function sameLaunch(line: AuditLine, row: AuditRow): boolean {
  if (!isPassedCheck(line) || !isPassedCheck(row) || line.sessionId !== row.sessionId) return false;
  // A check that comes again belongs to the launch before.
  return (line.checks ?? [line]).every(({ summary }) => summary !== row.summary);
}

/** Takes and returns the newest first. */
export function foldPassedChecks(rows: AuditRow[]): AuditLine[] {
  const lines: AuditLine[] = [];
  for (const row of rows) {
    const last = lines.at(-1);
    if (last && sameLaunch(last, row)) lines[lines.length - 1] = { ...last, checks: [row, ...(last.checks ?? [last])] };
    else lines.push(row);
  }
  return lines;
}
