import type { PendingRequest } from './request.ts';
import type { Attention, Session } from './session.ts';

/** One entry of Needs you. */
export type Need = { key: string; session: Session; since: number } & (
  { kind: 'request'; request: PendingRequest } | Pick<Attention, 'kind' | 'denials'>
);

const ATTENTION_WORDS: Record<Attention['kind'], string> = {
  failed: 'Failed',
  stalled: 'Gone quiet',
  limit: 'Reached a usage limit',
  denied: 'Finished, with calls denied',
  finished: 'Finished',
};

/** `reword` is applied to the denial that is named. */
export function attentionInWords(
  { kind, denials = [] }: Pick<Attention, 'kind' | 'denials'>,
  reword = (denial: string): string => denial,
): string {
  const [first] = denials;
  if (first === undefined) return ATTENTION_WORDS[kind];
  return `Denied: ${reword(first)}${denials.length > 1 ? `, and ${denials.length - 1} more` : ''}`;
}

/** A denial's host, or its first plain words. What follows them can hold a secret, or be taken for markup. */
export function gistOf(denial: string): string {
  const host = /^https?:\/\/(?:[^/?#]*@)?([\w.-]+)/.exec(denial)?.[1];
  const words = /^(connect to [\w.:[\]-]+|[\w./-]+( [a-z][\w./-]*)?)(?= |$)/.exec(denial)?.[0];
  return host ?? words ?? 'a call';
}

const rankOf = ({ kind }: Need): number => (kind === 'request' ? 0 : kind === 'finished' ? 2 : 1);

/** Requests, then trouble, then finished turns; within each, the longest wait first. */
export function needsOf(sessions: ReadonlyMap<string, Session>, requests: PendingRequest[]): Need[] {
  const needs: Need[] = [];
  for (const request of requests) {
    const session = sessions.get(request.sessionId);
    if (session) needs.push({ kind: 'request', key: request.id, session, since: request.openedAt, request });
  }
  for (const session of sessions.values()) {
    const { id, attention } = session;
    if (attention) needs.push({ ...attention, key: `${id} ${attention.kind} ${attention.since}`, session });
  }
  return needs.sort((a, b) => rankOf(a) - rankOf(b) || a.since - b.since);
}
