import { actionInWords } from './action.ts';
import { subjectInFull } from './audit.ts';
import type { Item } from './transcript.ts';

/** In a fence that nothing in the text can close. */
export function fenced(text: string, language = ''): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}\n`;
}

/** One item as Markdown, for the archive and for export. Thinking and Gatehouse's own notes are left out. */
export function itemAsText(item: Item): string {
  switch (item.kind) {
    case 'prompt':
      return item.delivery === 'unsent'
        ? ''
        : `\n\n## ${item.automatic ? 'Gatehouse' : 'User'}\n\n${item.text}\n\n## Agent\n\n`;
    case 'reply':
      return item.text;
    case 'tool': {
      const { call, status, decision, output } = item;
      const why = status === 'denied' && decision?.reason ? `: ${decision.reason}` : '';
      const language = { shell: 'sh', write: 'diff' }[call.action.kind as string];
      return `\n\n**${call.tool}** (${status}${why})\n\n${fenced(actionInWords(call.action, true), language)}${output ? `\n${fenced(output)}` : ''}\n`;
    }
    case 'question':
      return `\n\n**Asked:** ${subjectInFull({ kind: 'question', question: item.question })}\n\n**Answer:** ${item.decision?.reason ?? item.decision?.outcome ?? 'none'}\n\n`;
    default:
      return '';
  }
}
