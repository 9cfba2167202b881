// OpenCode fills in a slash command before any tool is involved: it runs the !`command` lines, those in the arguments
// too, attaches each @file, and can hand the result to a sub-agent. None of that asks. It does none of it to a message.
import { z } from 'zod';
import { maybeText, text } from '../schemas.ts';

export const commandList = z.array(
  z.object({
    name: text,
    /** An MCP server's prompt has none until it is used. */
    template: text.optional().catch(undefined),
    agent: maybeText,
    subtask: z.boolean().nullish(),
  }),
);
export type Command = z.infer<typeof commandList>[number];

const SHELL_LINE = /!`[^`]+`/;
const FILE_MENTION = /(^|[^\w`])@\S/;
const ARGUMENT = /"([^"]*)"|'([^']*)'|(\S+)/g;

/** The command that a message names, and the rest of the message. */
export function invocationOf(message: string): { name: string; args: string } | undefined {
  const [, name, args = ''] = /^\/(\S+)(.*)$/s.exec(message.trim()) ?? [];
  return name ? { name, args: args.trim() } : undefined;
}

/** It errs towards true, since the template and the arguments can each supply half of a shell line. */
export function actsUnasked(template: string, args: string): boolean {
  const whole = `${template}\n${args}`;
  const mayOpenLine = /![`$]/.test(template) || args.includes('!');
  return (mayOpenLine && whole.includes('`')) || FILE_MENTION.test(whole);
}

function filledIn(template: string, args: string): string {
  const words = [...args.matchAll(ARGUMENT)].map(([, double, single, bare]) => double ?? single ?? bare);
  const last = Math.max(0, ...[...template.matchAll(/\$(\d+)/g)].map(([, place]) => Number(place)));
  if (last === 0 && !template.includes('$ARGUMENTS')) return `${template}\n\n${args}`.trim();
  // The highest number takes all the words that are left.
  return template.replace(/\$ARGUMENTS|\$(\d+)/g, (_, place?: string) =>
    place ? words.slice(Number(place) - 1, Number(place) === last ? undefined : Number(place)).join(' ') : args,
  );
}

/** The command as a plain message, so that the model does its work with tools. It must not start with a slash. */
export function asMessage({ name, template = '' }: Command, args: string): string {
  const body = filledIn(template, args);
  return [
    `Carry out my /${name} command, which follows.`,
    ...(SHELL_LINE.test(body) ? ['First run each !`command` in it with the bash tool, exactly as written.'] : []),
    ...(FILE_MENTION.test(body) ? ['Read any file that it names with an @.'] : []),
    `\n${body}`,
  ].join('\n');
}
