import { randomUUID } from 'node:crypto';
import type { AuditEntry, Decision, LaunchCheck } from '../../../shared/audit.ts';

/** The audit row of a launch check, or of a later change to what it checked. A launch that was refused has no `id`. */
export function checkEntry(
  { id, agentId, repoPath }: { id?: string; agentId: string; repoPath: string },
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
    subject: { kind: 'launch', check },
    decision: { ...decision, waitedMs: 0 },
  };
}
