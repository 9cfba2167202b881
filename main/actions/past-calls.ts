// Judges calls from the audit log again, under the rules in Settings and any that are only being considered.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Action, actionInWords } from '../../shared/action.ts';
import type { AuditEntry } from '../../shared/audit.ts';
import type { RuleRef } from '../../shared/rules.ts';
import type { Session } from '../../shared/session.ts';
import { head } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import type { Ruling, SandboxFacts } from '../gate/policy/judge.ts';
import { FixedRules } from '../gate/rule-sets.ts';

const DAY_MS = 86_400_000;
const SUMMARY_CHARS = 200;

/** Calls that did the same thing in the same place. */
export interface PastCall {
  auditId: string;
  action: Action;
  summary: string;
  count: number;
  /** True if a person denied any of them. */
  wasDenied: boolean;
  scope: Pick<Session, 'id' | 'repoPath' | 'folder' | 'mode'>;
  sandbox?: SandboxFacts;
}

export async function pastCalls(
  { store, supervisor, sandboxes, clock }: Core,
  { days, ...query }: { days: number; most: number; asked: boolean; repoPath?: string },
): Promise<PastCall[]> {
  const entries = await store.reader.audit.recentCalls({ ...query, since: clock.now() - days * DAY_MS });
  const sessions = supervisor.byId();
  const factsByFolder = new Map<string, SandboxFacts>();
  const calls = new Map<string, PastCall>();
  const wasContained = ({ decision, sessionId = '' }: AuditEntry): boolean =>
    decision?.place !== undefined || sessions.get(sessionId)?.sandbox === true;

  for (const entry of entries) {
    const { id: auditId, subject, decision, repoPath, sessionId = '' } = entry;
    if (subject.kind !== 'call') continue;
    const { action } = subject;
    const folder = sessions.get(sessionId)?.folder ?? repoPath;
    const scope = { id: sessionId, repoPath, folder, mode: 'ask' } as const;
    const contained = wasContained(entry) || action.kind === 'network';
    if (contained && !factsByFolder.has(folder))
      factsByFolder.set(folder, { boundary: await sandboxes.boundaryFor(scope), outsideRunning: false });
    const words = actionInWords(action);
    const key = JSON.stringify([folder, contained, action.kind === 'shell' && action.cwd, words]);
    const call = calls.get(key) ?? {
      auditId,
      action,
      scope,
      summary: head(words.replaceAll(`${folder}/`, ''), SUMMARY_CHARS),
      count: 0,
      wasDenied: false,
      sandbox: contained ? factsByFolder.get(folder) : undefined,
    };
    call.count++;
    call.wasDenied ||= decision?.outcome === 'denied' && decision.by === 'person';
    calls.set(key, call);
  }
  return [...calls.values()];
}

export type Judge = (call: PastCall) => Promise<Ruling>;

export function judgeWith({ policy, settings, home }: Core, added: RuleRef[]): Judge {
  const evaluator = policy.withRules(new FixedRules(settings.values, home, added));
  return async ({ action, scope, sandbox }) => {
    // Running sessions must not wait for this.
    await nextTurn();
    return evaluator.judge(action, scope, { sandbox });
  };
}
