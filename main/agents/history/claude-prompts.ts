// Claude Code files much under the user's name that the user never typed.
import type { Block, Row } from './claude-rows.ts';

const INJECTED =
  /^<(system-reminder|local-command-caveat|task-notification|user-prompt-submit-hook|ide_opened_file|ide_selection|ide_diagnostics)>/;
const REMINDER = '<system-reminder>';

export type UserText =
  /** A `command` is a slash command or a shell line, which may never have reached the model. */
  | { kind: 'prompt' | 'command'; text: string; images: number }
  | { kind: 'output'; text: string }
  | { kind: 'interruption' };

function inside(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 ? '' : text.slice(start + tag.length + 2, end > start ? end : undefined).trim();
}

/** Context comes before or after the user's words. A tag in the middle of a sentence is the user's own. */
function withoutContext(block: string): string {
  let text = block.trim();
  for (let tag = INJECTED.exec(text)?.[1]; tag; tag = INJECTED.exec(text)?.[1]) {
    const end = text.indexOf(`</${tag}>`);
    if (end < 0) break;
    text = text.slice(end + tag.length + 3).trimStart();
  }
  while (text.endsWith('</system-reminder>')) {
    const start = text.lastIndexOf(`\n${REMINDER}`);
    if (start < 0) break;
    text = text.slice(0, start).trimEnd();
  }
  return text;
}

function classify(blocks: Block[]): UserText | undefined {
  const texts = blocks.map((block) => (block.type === 'text' ? withoutContext(block.text) : ''));
  const text = texts.filter(Boolean).join('\n\n');
  const images = blocks.filter(({ type }) => type === 'image').length;
  if (/^\[Request interrupted by user[^\]]*\]$/.test(text)) return { kind: 'interruption' };
  if (/^<command-(name|message)>/.test(text))
    return { kind: 'command', text: `${inside(text, 'command-name')} ${inside(text, 'command-args')}`.trim(), images };
  if (text.startsWith('<bash-input>')) return { kind: 'command', text: `!${inside(text, 'bash-input')}`, images };
  const source = /^<(bash|local-command)-std(out|err)>/.exec(text)?.[1];
  if (source)
    return { kind: 'output', text: `${inside(text, `${source}-stdout`)}\n${inside(text, `${source}-stderr`)}`.trim() };
  return text || images > 0 ? { kind: 'prompt', text, images } : undefined;
}

/** What the user did in this row, if anything. */
export function userTextOf(row: Row): UserText | undefined {
  if (row.isMeta || (row.origin && row.origin.kind !== 'human')) return undefined;
  switch (row.type) {
    case 'user': {
      const blocks = row.message.content;
      return row.isCompactSummary || blocks.some(({ type }) => type === 'tool_result') ? undefined : classify(blocks);
    }
    case 'system':
      return row.subtype === 'local_command' ? classify([{ type: 'text', text: row.content ?? '' }]) : undefined;
    case 'attachment': {
      // A message that was typed during a turn.
      const { type, commandMode, isMeta, prompt = [] } = row.attachment;
      const typed = type === 'queued_command' && !isMeta && (commandMode ?? 'prompt') === 'prompt';
      return typed ? classify(prompt) : undefined;
    }
    case 'assistant':
      return undefined;
  }
}
