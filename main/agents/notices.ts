import { stripVTControlCharacters } from 'node:util';
import { firstLine } from '../../shared/text.ts';
import type { NoticeItem } from '../../shared/transcript.ts';
import type { AgentEvent } from './adapter.ts';

const HEADLINE_CHARS = 200;

/** A notice in an agent's own words. What does not fit its headline becomes its detail. */
export function noticeOf(level: NoticeItem['level'], words: string, evidence?: string | null): AgentEvent {
  const whole = stripVTControlCharacters(words).trim();
  const message = firstLine(whole, HEADLINE_CHARS);
  const rest = whole.startsWith(message) ? whole.slice(message.length) : whole;
  const detail = [rest.trim(), stripVTControlCharacters(evidence ?? '').trim()].filter(Boolean).join('\n');
  return { type: 'notice', level, problem: { message, detail: detail || undefined } };
}

export const blockedPromptNotice = (reason: string | undefined): AgentEvent => ({
  type: 'notice',
  level: 'warning',
  problem: {
    message: "A hook in the agent's settings blocked this message, so the model did not get it.",
    hint: 'Reword the message, or change the hook.',
    detail: reason || undefined,
  },
});

export const mcpFailureNotice = (server: string, reason?: string | null): AgentEvent =>
  noticeOf('warning', `The MCP server "${server}" did not connect, so its tools are missing.`, reason);

/** Passes each notice on once. Agents repeat those about their settings at every turn. */
export function onceEach(emit: (event: AgentEvent) => void): (event: AgentEvent) => void {
  const seen = new Set<string>();
  return (event) => {
    const key = JSON.stringify(event);
    if (!seen.has(key)) emit(event);
    seen.add(key);
  };
}
