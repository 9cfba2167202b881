import { randomUUID } from 'node:crypto';
import type { AuditEntry, Decision, LaunchCheck } from '../../../shared/audit.ts';
import type { Session } from '../../../shared/session.ts';

/** The audit row of a launch check, or of a later change to what it checked. A launch that was refused has no `id`. */
export function checkEntry(
  { id, agentId, repoPath, mode }: Pick<Session, 'agentId' | 'repoPath' | 'mode'> & { id?: string },
  check: LaunchCheck,
  decision: Omit<Decision, 'waitedMs'>,
  at: number,
): AuditEntry {
  return {
    id: randomUUID(),
    at,
    sessionId: id,
    agentId,
    repoPath,
    subject: { kind: 'launch', check, mode: check === 'mode' ? mode : undefined },
    decision: { ...decision, waitedMs: 0 },
  };
}
