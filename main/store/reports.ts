// What each fact in the history becomes in the outbox. New facts and backfilled ones take the same path.
import { actionInWords } from '../../shared/action.ts';
import { type AuditEntry, type AuditSubject, type Decision, subjectInFull } from '../../shared/audit.ts';
import type { Destination, RecordKind } from '../../shared/sharing.ts';
import { head } from '../../shared/text.ts';
import type { Item } from '../../shared/transcript.ts';

const LONGEST_ACTION = 16_000;

export interface Report {
  kind: RecordKind;
  occurredAt: number;
  payload: Record<string, unknown>;
}

const clipped = (text: string): { action: string; truncated: boolean } => ({
  action: head(text, LONGEST_ACTION),
  truncated: text.length > LONGEST_ACTION,
});

/** Nothing for an item that is not reported, or not yet. */
export function reportOfItem(destination: Destination, item: Item): Report | undefined {
  const report = (kind: RecordKind, payload: object): Report => ({
    kind,
    occurredAt: item.at,
    payload: { item: item.seq, ...payload },
  });
  if (item.imported) return undefined;
  // The hub takes one message for a whole turn.
  if (destination === 'hub') return item.kind === 'turn' && item.forHub ? report('session-message', {}) : undefined;
  switch (item.kind) {
    case 'prompt':
      return item.delivery === 'unsent'
        ? undefined
        : report('session-message', { role: item.automatic ? 'gatehouse' : 'user', text: item.text });
    case 'reply':
      return item.streaming ? undefined : report('session-message', { role: 'assistant', text: item.text });
    case 'tool': {
      const {
        call: { action },
        status,
      } = item;
      if (action.kind !== 'mcp' || status === 'running' || status === 'waiting' || status === 'background')
        return undefined;
      return report('mcp-tool-call', {
        server: action.server,
        tool: action.tool,
        status,
        ...clipped(actionInWords(action)),
      });
    }
    case 'summary':
      return report('insight', item.insight);
    case 'archive':
      return report('continuation-archive', item.archive);
    default:
      return undefined;
  }
}

/** A team must learn when nobody watches a session any more, and when its mode or its sandbox changes. */
function changesOversight({ check, mode }: AuditSubject & { kind: 'launch' }, { by, outcome }: Decision): boolean {
  if (check !== 'mode' && check !== 'sandbox') return false;
  return by === 'person' || outcome === 'denied' || mode === 'unattended' || mode === 'reviewer';
}

function aboutOf(subject: AuditSubject): object {
  if (subject.kind === 'launch') return { tool: subject.check, mode: subject.mode };
  return subject.kind === 'call' ? { tool: subject.tool, risk: subject.risk } : { tool: 'question' };
}

export function reportOfDecision({ id, at, subject, decision }: AuditEntry): Report | undefined {
  if (!decision || (subject.kind === 'launch' && !changesOversight(subject, decision))) return undefined;
  return {
    kind: 'approval-decision',
    occurredAt: at + decision.waitedMs,
    payload: { id, ...aboutOf(subject), ...clipped(subjectInFull(subject, false)), ...decision },
  };
}
