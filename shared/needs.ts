import type { PendingRequest } from './request.ts';
import type { Attention, Session } from './session.ts';

/** One entry of Needs you. */
export type Need = { key: string; session: Session; since: number } & (
  { kind: 'request'; request: PendingRequest } | { kind: 'pull'; words: string } | Pick<Attention, 'kind' | 'denials'>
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

/** For all but a request, whose words depend on who is shown them. */
export function needInWords(need: Exclude<Need, { kind: 'request' }>): string {
  if (need.kind === 'pull') return need.words;
  const running = need.session.background?.length;
  if (need.kind === 'finished' && running) return `Replied, with ${running} still running`;
  return need.kind === 'failed' && need.session.setUp?.state === 'failed' ? 'Set-up failed' : attentionInWords(need);
}

const rankOf = ({ kind }: Need): number => (kind === 'request' ? 0 : kind === 'finished' ? 2 : 1);

/** Requests, then trouble and news of pull requests, then finished turns; within each, the longest wait first. */
export function needsOf(sessions: ReadonlyMap<string, Session>, requests: PendingRequest[]): Need[] {
  const needs: Need[] = [];
  for (const request of requests) {
    const session = sessions.get(request.sessionId);
    if (session) needs.push({ kind: 'request', key: request.id, session, since: request.openedAt, request });
  }
  // Sessions that share a pull request get one entry, which leads to the latest of them.
  const pulls = new Map<string, Need>();
  for (const session of sessions.values()) {
    const { id, attention, pull, archived, updatedAt } = session;
    if (pull?.news && !archived && updatedAt >= (pulls.get(pull.url)?.session.updatedAt ?? 0)) {
      const { words, since } = pull.news;
      pulls.set(pull.url, { kind: 'pull', key: `${pull.url} ${since}`, session, since, words });
    }
    if (attention) needs.push({ ...attention, key: `${id} ${attention.kind} ${attention.since}`, session });
  }
  return [...needs, ...pulls.values()].sort((a, b) => rankOf(a) - rankOf(b) || a.since - b.since);
}
