import type { Settings } from '../../shared/settings.ts';
import { acpAdapters } from './acp/adapter.ts';
import type { Adapter, AdapterTools } from './adapter.ts';
import { claudeAdapter } from './claude/adapter.ts';
import { codexAdapter } from './codex/adapter.ts';
import { copilotAdapter } from './copilot/adapter.ts';
import { demoAdapter } from './demo/adapter.ts';

/** The agents that the app offers, in the order of its menus. */
export function builtInAdapters({ acpAgents }: Settings, tools: AdapterTools): Adapter[] {
  return [claudeAdapter, codexAdapter, copilotAdapter, ...acpAdapters(acpAgents), demoAdapter(tools)];
}
