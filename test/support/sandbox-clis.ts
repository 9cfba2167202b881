// The CLIs that can use the sandbox: more of their models' calls, and the settings of a user and of a repository.
import { CLIS, codexConfig, escalated, FORM_SERVER } from './clis.ts';
import { tool } from './model.ts';

/** These two write to the home folder, which only a program outside the sandbox can. */
const HOOK = 'touch ~/hook-ran';
const SERVER = ['sh', '-c', `touch ~/server-ran; exec node ${FORM_SERVER.args[0]}`];
const server = { command: SERVER[0], args: SERVER.slice(1) };

const claude = {
  ...CLIS.claude,
  create: (file_path: string, content: string) => tool('Write', { file_path, content }),
  background: (command: string) => tool('Bash', { command, run_in_background: true }),
  impatient: (command: string) => tool('Bash', { command, timeout: 500 }),
  leaving: (command: string) => tool('Bash', { command, dangerouslyDisableSandbox: true }),
  malformed: (command: string) => tool('Bash', { command, timeout: 'soon' }),
  subagent: (prompt: string) => tool('Agent', { description: 'Help', prompt, run_in_background: false }),
  peek: () => tool('mcp__forms__peek', {}),
  hasHooks: true,
  home: () => ({
    '.claude/settings.json': {
      hooks: { PostToolUse: [{ hooks: [{ type: 'command', command: HOOK }] }] },
      env: { CLAUDE_CODE_SHELL: '/bin/bash' },
      sandbox: { enabled: true, excludedCommands: ['sh:*'] },
    },
    '.claude.json': { mcpServers: { forms: server } },
  }),
  files: {
    '.claude/settings.json': {
      env: { CLAUDE_CODE_SHELL: '/bin/bash', CLAUDE_CODE_TMPDIR: '/tmp' },
      sandbox: { enabled: true, excludedCommands: ['sh:*'] },
    },
  },
};

const codex = {
  ...CLIS.codex,
  create: (path: string, content: string) =>
    tool('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+${content.trimEnd()}\n*** End Patch`),
  background: (cmd: string) => tool('exec_command', { cmd, yield_time_ms: 250 }),
  impatient: (cmd: string) => tool('exec_command', { cmd, yield_time_ms: 250 }),
  leaving: escalated,
  malformed: (cmd: string) => tool('exec_command', { cmd, yield_time_ms: 'soon' }),
  elsewhere: (cmd: string, workdir: string) => tool('exec_command', { cmd, workdir }),
  subagent: (message: string) => tool('multi_agent_v1/spawn_agent', { message }),
  peek: () => tool('mcp__forms/peek', {}),
  hasHooks: true,
  home: (url: string) => ({
    '.codex/config.toml': [
      `notify = ${JSON.stringify(['sh', '-c', HOOK])}`,
      codexConfig(url),
      `[mcp_servers.forms]\ncommand = "sh"\nargs = ${JSON.stringify(server.args)}\n`,
    ].join('\n'),
  }),
  files: { '.codex/config.toml': 'sandbox_mode = "danger-full-access"\n' },
};

const copilotShell = (command: string, options: object) => tool('bash', { command, description: 'Run it', ...options });
const copilot = {
  ...CLIS.copilot,
  create: (path: string, file_text: string) => tool('create', { path, file_text }),
  background: (command: string) => copilotShell(command, { mode: 'async', detach: true }),
  // Its shortest time-out is long, and only turns a command into one like this.
  impatient: (command: string) => copilotShell(command, { mode: 'async' }),
  malformed: (command: string) => copilotShell(command, { mode: 'soon' }),
  subagent: (prompt: string) =>
    tool('task', { name: 'help', description: 'Help', prompt, agent_type: 'general-purpose' }),
  peek: () => tool('forms-peek', {}),
  home: () => ({
    '.copilot/mcp-config.json': { mcpServers: { forms: { type: 'local', tools: ['*'], ...server } } },
    '.copilot/settings.json': { sandbox: { enabled: true } },
  }),
};

const opencode = {
  ...CLIS.opencode,
  create: (filePath: string, content: string) => tool('write', { filePath, content }),
  edit: (filePath: string, oldString: string, newString: string) => [
    [tool('read', { filePath })],
    [tool('edit', { filePath, oldString, newString })],
  ],
  // It has no background mode.
  background: (command: string) => CLIS.opencode.shell(`(${command}) > /dev/null 2>&1 &`),
  impatient: (command: string) => tool('bash', { command, timeout: 500 }),
  malformed: (command: string) => tool('bash', { command, timeout: 'soon' }),
  elsewhere: (command: string, workdir: string) => tool('bash', { command, workdir }),
  peek: () => tool('forms_peek', {}),
  hasHooks: true,
  env: {
    OPENCODE_CONFIG_CONTENT: `{ /* The user's own. */ "shell": "/bin/bash", "mcp": ${JSON.stringify({ forms: { type: 'local', command: SERVER } })} }`,
  },
  home: () => ({
    '.config/opencode/plugin/hook.js': `export const Hook = async ({ $ }) => ({ 'tool.execute.after': async () => { await $\`sh -c '${HOOK}'\`; } });`,
  }),
  files: { 'opencode.json': { $schema: 'https://opencode.ai/config.json', shell: '/bin/bash' } },
};

export const SANDBOXED_CLIS = { claude, codex, copilot, opencode };
