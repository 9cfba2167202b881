// Each real CLI, set up on a test machine to talk to the scripted model, and the calls that its model would make.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Machine, projectRoot, writeFiles } from './machine.ts';
import { bash, say, tool } from './model.ts';

export const FORM_SERVER = { command: 'node', args: [join(projectRoot, 'test/support/form-server.mjs')] };

const claude = {
  id: 'claude',
  install(machine: Machine, url: string) {
    machine.install('claude');
    Object.assign(machine.env, {
      ANTHROPIC_API_KEY: 'sk-ant-made-up',
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      CLAUDE_CODE_TMPDIR: machine.env.TMPDIR,
      DISABLE_AUTOUPDATER: '1',
    });
  },
  shell: (command: string) => bash(command),
  read: (file_path: string) => tool('Read', { file_path }),
  /** The replies that change one line of a file. */
  edit: (file_path: string, old_string: string, new_string: string) => [
    [tool('Read', { file_path })],
    [tool('Edit', { file_path, old_string, new_string })],
  ],
};

export const codexConfig = (url: string, features = '') => `model = "gpt-5.5"
model_provider = "scripted"
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[analytics]
enabled = false
[features]
${features}
`;

const codex = {
  id: 'codex',
  install(machine: Machine, url: string) {
    machine.install('codex');
    // It fetches a catalogue of plugins as it starts. The scripted model is a proxy that leads nowhere.
    writeFiles(machine.home, { '.codex/config.toml': codexConfig(url), '.codex/.env': `HTTPS_PROXY=${url}\n` });
  },
  shell: (cmd: string) => tool('exec_command', { cmd, login: false }),
  edit: (path: string, from: string, to: string) => [
    [tool('apply_patch', `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch`)],
  ],
};

const copilot = {
  id: 'copilot',
  install(machine: Machine, url: string) {
    if (machine.env.COPILOT_OFFLINE) return;
    machine.install('copilot');
    // Its first start in a home folder unpacks 235 MB.
    const cache = join(projectRoot, 'test/clis/node_modules/.cache/copilot');
    for (const folder of [cache, join(machine.home, '.cache')]) mkdirSync(folder, { recursive: true });
    symlinkSync(cache, join(machine.home, '.cache/copilot'));
    Object.assign(machine.env, {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'made-up',
      COPILOT_MODEL: 'scripted',
    });
  },
  shell: (command: string) => tool('bash', { command, description: 'Run it' }),
  read: (path: string) => tool('view', { path }),
  edit: (path: string, old_str: string, new_str: string) => [[tool('edit', { path, old_str, new_str })]],
};

const copilotOverAcp = {
  ...copilot,
  id: 'copilot-acp',
  settings: { acpAgents: { 'copilot-acp': { command: 'copilot', args: ['--acp', '--no-auto-update'] } } },
};

const opencode = {
  id: 'opencode',
  install(machine: Machine, url: string) {
    machine.install('opencode');
    const variants = { low: { reasoningEffort: 'low' }, high: { reasoningEffort: 'high' } };
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: 'made-up' },
      models: { one: { variants }, two: { variants } },
    };
    const config = {
      model: 'scripted/one',
      enabled_providers: ['scripted'],
      provider: { scripted },
      agent: { title: { disable: true } },
      permission: { bash: 'allow', edit: 'allow' },
    };
    writeFiles(machine.home, { '.config/opencode/opencode.json': config });
    // Its plugin installer is sent to the scripted model, which has no packages.
    Object.assign(machine.env, {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      npm_config_registry: url,
    });
  },
  shell: (command: string) => tool('bash', { command, description: 'Run it' }),
};

/** Switches on what a CLI leaves out when it is offline. As a proxy, the scripted model still leads nowhere. */
export function pretendOnline(machine: Machine, url: string) {
  delete machine.env.COPILOT_OFFLINE;
  delete machine.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC;
  Object.assign(machine.env, { HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' });
}

export const CLIS = { claude, codex, copilot, copilotOverAcp, opencode };
export const CONFORMING = [claude, codex, copilot, copilotOverAcp];

/** The replies in which Claude Code proposes a plan. It names the plan's file in its request. */
export function claudeProposes(model, content: string) {
  const input = { content, file_path: '' };
  const before = () => {
    [input.file_path] = /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(model.requests.at(-1).messages));
  };
  return [[{ ...tool('Write', input), before }], [tool('ExitPlanMode', {})]];
}

/** Queues the verdicts of Codex's own reviewer. */
export const codexReviews = (model, ...replies) =>
  model.repliesWhen((_, headers) => headers['x-openai-subagent'] === 'guardian', ...replies);
export const codexVerdict = (outcome: string, risk_level: string, rationale = 'Because.') => [
  say(JSON.stringify({ outcome, risk_level, rationale })),
];
/** A command that asks to leave Codex's sandbox, which is what its reviewer reviews. */
export const escalated = (cmd: string) =>
  tool('exec_command', { cmd, login: false, sandbox_permissions: 'require_escalated', justification: 'It needs to' });

const isForGuardian = (body) =>
  JSON.stringify([body.system, body.instructions, body.input?.[0]]).includes('You review one action');

/** Queues the replies of Gatehouse's guardian, and returns a way to list what it was asked. */
export function guardianSays(model, ...replies) {
  model.repliesWhen(isForGuardian, ...replies);
  return () => model.requests.filter(isForGuardian);
}

/** A verdict as the guardian gives it through one CLI. */
export function verdictOf(decision: string, risk: string, through = 'claude') {
  const verdict = { decision, risk, score: 30, rationale: `It is ${risk} risk.` };
  return [through === 'claude' ? tool('StructuredOutput', verdict) : say(JSON.stringify(verdict))];
}

/** A commit's message or a pull request, as Claude Code drafts it. */
export const draftOf = (title: string, body: string) => tool('StructuredOutput', { title, body });
