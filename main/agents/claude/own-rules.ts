import { parse } from 'jsonc-parser';
import { join } from 'node:path';
import { z } from 'zod';
import { type ImportableRule, RULE_LISTS, type RuleScope } from '../../../shared/rules.ts';
import { homeOf } from '../../process/user-environment.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { known, text } from '../schemas.ts';
import { readConfig } from '../startup-files.ts';

const list = known(text).catch([]);
const settings = z.object({ permissions: z.object({ allow: list, ask: list, deny: list }) });

async function rulesIn(folder: string, name: string, scope: RuleScope): Promise<ImportableRule[]> {
  const permissions = settings.safeParse(parse((await readConfig(folder, name).catch(() => undefined)) ?? '')).data
    ?.permissions;
  return RULE_LISTS.flatMap((kind) =>
    [...new Set(permissions?.[kind])].map((rule) => ({
      text: rule.trim(),
      list: kind,
      scope,
      file: join(folder, name),
    })),
  );
}

export async function ownRules({ env }: AgentEnvironment, repoPaths: string[]): Promise<ImportableRule[]> {
  const rules = await rulesIn(env.CLAUDE_CONFIG_DIR ?? join(homeOf(env), '.claude'), 'settings.json', { kind: 'all' });
  for (const path of repoPaths)
    rules.push(...(await rulesIn(path, '.claude/settings.local.json', { kind: 'repo', path })));
  return rules;
}
