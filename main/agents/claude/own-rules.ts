import { parse } from 'jsonc-parser';
import { join } from 'node:path';
import { z } from 'zod';
import { unwrapRule } from '../../../shared/pasted-rules.ts';
import { type ImportableRule, parseRule, RULE_LISTS, type RuleList, type RuleScope } from '../../../shared/rules.ts';
import { withForwardSlashes } from '../../common/paths.ts';
import { homeOf } from '../../process/user-environment.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { known, text } from '../schemas.ts';
import { readConfig } from '../startup-files.ts';

const list = known(text).catch([]);
const settings = z.object({ permissions: z.object({ allow: list, ask: list, deny: list }) });

const NEVER_USED = 'Claude Code grants nothing by it, and Gatehouse would.';

/** Allow rules that Claude Code accepts and never applies, or reads more narrowly than the gate does. */
const WIDER_HERE: RegExp[] = [
  /^(Write|MultiEdit|NotebookEdit|Glob|Grep)\((?!\*\))/,
  /^(Routine|ReadGitHub|Network|Outside|Tool)\b/,
  /^mcp__((?!__).)*\*/,
  /^(Read|Edit)\((.*\{.*,.*\}|[$%"'`]|[A-Za-z]:)/,
  /^Bash\((["'`][^"'`]*["'`]\)$|\$ )/,
];
const CLAUDE_SPELLING =
  /^(mcp__\S+|(Bash|PowerShell|Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep|WebFetch)(\(.*\))?)$/s;

function whySkipped(rule: string, all: string[]): string | undefined {
  const { kind } = parseRule(rule);
  if (kind === 'invalid') return undefined;
  const misspelled = unwrapRule(rule) !== rule || (kind !== 'tool' && !CLAUDE_SPELLING.test(rule));
  if (misspelled || WIDER_HERE.some((pattern) => pattern.test(rule))) return NEVER_USED;
  const tool = /^(Read|Edit)\(/.exec(rule)?.[0];
  return tool && all.some((other) => other.startsWith(`${tool}!`))
    ? 'Another rule makes an exception to it, which Gatehouse cannot.'
    : undefined;
}

/** The rule in words that mean the same to the gate. `anchor` is where a leading `/` starts in its file. */
function translated(rule: string, kind: RuleList, anchor: string): string[] {
  const anchored = rule.replace(/^(Read|Edit)\(\/(?!\/)/, (_, tool: string) => `${tool}(${anchor}/`);
  // Whoever forbids `/secrets/**` in their own settings most likely meant the repository's too.
  if (kind !== 'allow') return anchor === '.' ? [rule] : [rule, anchored];
  // Here, `npm run test:*` would also cover `npm run test:unit`.
  return [anchored.replace(/^(Bash\(.+ .+):\*\)$/s, '$1 *)')];
}

async function rulesIn(folder: string, name: string, scope: RuleScope, anchor: string): Promise<ImportableRule[]> {
  const permissions = settings.safeParse(parse((await readConfig(folder, name).catch(() => undefined)) ?? '')).data
    ?.permissions;
  return RULE_LISTS.flatMap((kind) => {
    const written = (permissions?.[kind] ?? []).map((rule) => rule.trim());
    return [...new Set(written.flatMap((rule) => translated(rule, kind, anchor)))].map((rule) => ({
      text: rule,
      list: kind,
      scope,
      file: join(folder, name),
      skipped: kind === 'allow' ? whySkipped(rule, written) : undefined,
    }));
  });
}

export async function ownRules({ env }: AgentEnvironment, repoPaths: string[]): Promise<ImportableRule[]> {
  const moved = env.CLAUDE_CONFIG_DIR;
  const anchor = moved ? `/${withForwardSlashes(moved)}` : '~/.claude';
  const rules = await rulesIn(moved ?? join(homeOf(env), '.claude'), 'settings.json', { kind: 'all' }, anchor);
  for (const path of repoPaths)
    rules.push(...(await rulesIn(path, '.claude/settings.local.json', { kind: 'repo', path }, '.')));
  return rules;
}
