import type { StartupEntry } from '../../../shared/launch.ts';
import { filesUnder, jsonEntries, readConfig, wholeFileEntries, withNamedScripts } from '../startup-files.ts';

const LABELS: Record<string, string> = {
  hooks: 'Hooks',
  env: 'Environment variables',
  enabledPlugins: 'Plugins',
  extraKnownMarketplaces: 'Plugin sources',
  mcpServers: 'MCP servers',
};
const RUNS_A_COMMAND = /Helper$|Command$|Refresh$|Export$|StatusLine$|^statusLine$|^fileSuggestion$/;

/** A skill's folder can be a whole plugin. */
const PLUGIN_FILE = /\/(\.claude-plugin\/plugin|hooks\/hooks|monitors\/monitors|\.mcp|\.lsp)\.json$/;

const labelOf = (key: string): string | undefined =>
  Object.hasOwn(LABELS, key) ? LABELS[key] : RUNS_A_COMMAND.test(key) ? `Command (${key})` : undefined;

/** Sub-agents, skills and commands can declare hooks and servers in their front matter. */
async function frontMatterEntries(folder: string, subfolder: string): Promise<StartupEntry[]> {
  const entries: StartupEntry[] = [];
  for (const file of await filesUnder(
    folder,
    `.claude/${subfolder}`,
    subfolder === 'skills' ? /\/SKILL\.md$/i : /\.md$/i,
  )) {
    const content = /^\s*---(.*?)\n---/s.exec((await readConfig(folder, file)) ?? '')?.[1]?.trim() ?? '';
    if (/\b(hooks|mcpServers)["']?\s*:/.test(content)) entries.push({ file, label: 'Hooks or MCP servers', content });
  }
  return entries;
}

export async function startupCode(folder: string): Promise<StartupEntry[]> {
  const entries = await Promise.all([
    jsonEntries(folder, '.claude/settings.json', labelOf),
    jsonEntries(folder, '.claude/settings.local.json', labelOf),
    jsonEntries(folder, '.mcp.json', (key) => (key === '$schema' ? undefined : 'MCP servers')),
    wholeFileEntries(folder, await filesUnder(folder, '.claude/skills', PLUGIN_FILE), 'Plugin'),
    ...['agents', 'skills', 'commands'].map((subfolder) => frontMatterEntries(folder, subfolder)),
  ]);
  return withNamedScripts(folder, entries.flat());
}
