import { type KeyboardEvent, useCallback, useState } from 'react';
import type { Result } from '../../shared/problem.ts';
import { invoke } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';

const MAX_COMMANDS = 8;
const MAX_TOKEN_CHARS = 200;

export interface Suggestion {
  /** What takes the typed word's place. */
  text: string;
  detail?: string;
}

export interface Completion {
  suggestions: Suggestion[];
  active: number;
  accept: (suggestion: Suggestion) => void;
  /** Returns true if the list of suggestions used the key. */
  handle(event: KeyboardEvent): boolean;
}

async function suggest(sessionId: string, token: string): Promise<Result<{ token: string; found: Suggestion[] }>> {
  const typed = token.slice(1);
  if (token.startsWith('@')) {
    const files = await invoke('completeFile', { sessionId, typed });
    return files.ok
      ? {
          ok: true,
          value: { token, found: files.value.map((path) => ({ text: /\s/.test(path) ? `@"${path}"` : `@${path}` })) },
        }
      : files;
  }
  const commands = await invoke('slashCommands', sessionId);
  if (!commands.ok) return commands;
  const found = commands.value
    .filter(({ name }) => name.includes(typed))
    .sort((a, b) => a.name.indexOf(typed) - b.name.indexOf(typed) || a.name.localeCompare(b.name))
    .slice(0, MAX_COMMANDS)
    .map(({ name, description }) => ({ text: `/${name}`, detail: description }));
  return { ok: true, value: { token, found } };
}

/** Completes the `@file` or leading `/command` that ends at the caret. */
export function useCompletion(
  sessionId: string,
  draft: string,
  caret: number,
  replace: (from: number, text: string) => void,
): Completion {
  const before = draft.slice(Math.max(0, caret - MAX_TOKEN_CHARS), caret);
  const token = (caret <= MAX_TOKEN_CHARS ? /^\/\S*$/.exec(before) : null)?.[0] ?? /(?<=^|\s)@\S*$/.exec(before)?.[0];
  const [loaded] = useLoaded(useCallback(() => (token ? suggest(sessionId, token) : undefined), [sessionId, token]));
  const [state, setState] = useState<{ token?: string; active: number; dismissed?: boolean }>({ active: 0 });
  const { active, dismissed } = state.token === token ? state : { active: 0, dismissed: false };
  const suggestions = token && !dismissed && loaded?.token[0] === token[0] ? (loaded?.found ?? []) : [];
  const accept = ({ text }: Suggestion): void => replace(caret - (token?.length ?? 0), `${text} `);

  function handle({ key, shiftKey }: KeyboardEvent): boolean {
    const chosen = suggestions[active];
    // Enter sends the message when the word is already complete, or when the list was loaded for an earlier word.
    if (!chosen || shiftKey || (key === 'Enter' && (chosen.text === token || loaded?.token !== token))) return false;
    const step = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[key];
    if (step !== undefined) setState({ token, active: (active + step) % suggestions.length });
    else if (key === 'Escape') setState({ token, active, dismissed: true });
    else if (key === 'Enter' || key === 'Tab') accept(chosen);
    else return false;
    return true;
  }
  return { suggestions, active, accept, handle };
}
