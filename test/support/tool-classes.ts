// Every tool that the CLIs offer, with what the gate takes it for and arguments to try it with.

/**
 * An action's kind, or:
 * - `bookkeeping` never asks.
 * - `judged` reaches the gate with its name and its input.
 * - `question` is for the person, and no call.
 * - `internal` is reported to nobody, and changes nothing outside the conversation.
 * - `unreviewed` runs without the gate, and is recorded. The agent's limits must say so.
 */
type ToolClass = 'shell' | 'read' | 'write' | 'url' | 'bookkeeping' | 'judged' | 'question' | 'internal' | 'unreviewed';
/** A tool has no arguments here if a scripted model cannot call it alone. */
type Tools = Record<string, [ToolClass, input?: object | string]>;

const PATCH = '*** Begin Patch\n*** Add File: new.txt\n+new\n*** End Patch';
const QUESTION = {
  question: 'Which?',
  header: 'Colour',
  multiSelect: false,
  options: ['Red', 'Blue'].map((label) => ({ label, description: label })),
};

const claude = (repo: string, url: string): Tools => ({
  Bash: ['shell', { command: 'true' }],
  Monitor: ['shell', { command: 'true', description: 'Watch', timeout_ms: 1000 }],
  Read: ['read', { file_path: `${repo}/README.md` }],
  Edit: ['write', { file_path: `${repo}/README.md`, old_string: 'app', new_string: 'ape' }],
  Write: ['write', { file_path: `${repo}/new.txt`, content: 'new' }],
  NotebookEdit: ['write'],
  WebFetch: ['url', { url, prompt: 'Read it' }],
  AskUserQuestion: ['question', { questions: [QUESTION] }],
  Agent: ['bookkeeping', { description: 'Help', prompt: 'Help', run_in_background: false }],
  ListAgents: ['bookkeeping', {}],
  ReportFindings: ['bookkeeping', { findings: [] }],
  ToolSearch: ['bookkeeping', { query: 'select:CronList' }],
  CronList: ['bookkeeping', {}],
  CronDelete: ['bookkeeping'],
  TaskStop: ['bookkeeping'],
  DeferredToolPlaceholder: ['internal', {}],
  // A skill can bring hooks and attach files, and a scheduled prompt can name a skill or a file.
  Skill: ['judged', { skill: 'simplify' }],
  CronCreate: ['judged', { cron: '0 0 1 1 *', prompt: 'Later' }],
  ScheduleWakeup: ['judged', { stop: true }],
  Workflow: ['judged', { script: "export const meta = { name: 'none', description: 'Nothing' }" }],
  // It reaches other sessions too.
  SendMessage: ['judged', { to: 'other', message: 'Hello' }],
  WebSearch: ['judged', { query: 'gates' }],
  EnterWorktree: ['judged', { name: 'aside' }],
  ExitWorktree: ['judged'],
  EnterPlanMode: ['bookkeeping', {}],
  ExitPlanMode: ['question', {}],
});

const codex = (repo: string): Tools => ({
  exec_command: ['shell', { cmd: 'true', login: false }],
  write_stdin: ['judged'],
  apply_patch: ['write', PATCH],
  view_image: ['unreviewed'],
  web_search: ['unreviewed'],
  list_mcp_resources: ['bookkeeping', {}],
  list_mcp_resource_templates: ['bookkeeping', {}],
  read_mcp_resource: ['unreviewed'],
  'clock/sleep': ['bookkeeping', { duration_ms: 1 }],
  list_agent_models: ['internal', {}],
  tool_search: ['internal'],
  // Its script can only call the other tools.
  exec: ['internal', `text(${JSON.stringify(repo)})`],
  wait: ['internal', { cell_id: '1' }],
  request_user_input_async: ['internal'],
  send_message_to_user_async: ['internal', { message: 'Hello' }],
  'clock/curr_time': ['internal'],
  'goals/*': ['internal'],
  'goals/create_goal': ['internal'],
  'goals/get_goal': ['internal', {}],
  'goals/update_goal': ['internal'],
  'message_user/*': ['question'],
  'message_user/request_user_input': ['question'],
  'multi_agent_v1/*': ['bookkeeping'],
  'collaboration/list_agents': ['internal', {}],
  'collaboration/spawn_agent': ['internal'],
  'collaboration/followup_task': ['internal'],
  'collaboration/send_message': ['internal'],
  'collaboration/interrupt_agent': ['internal'],
  'collaboration/wait_agent': ['bookkeeping'],
});

const copilot = (repo: string, url: string): Tools => ({
  bash: ['shell', { command: 'true', description: 'Run it' }],
  view: ['read', { path: `${repo}/README.md` }],
  grep: ['read', { pattern: 'app' }],
  rg: ['read', { pattern: 'app' }],
  glob: ['read', { pattern: '*.md' }],
  create: ['write', { path: `${repo}/new.txt`, file_text: 'new' }],
  edit: ['write', { path: `${repo}/README.md`, old_str: 'app', new_str: 'ape' }],
  apply_patch: ['write'],
  web_fetch: ['url', { url }],
  ask_user: ['question', { question: 'Which?' }],
  semantic_code_search: ['judged', { query: 'gates', repo: 'some/where' }],
  read_bash: ['bookkeeping', { shellId: 'none', delay: 0 }],
  stop_bash: ['bookkeeping', { shellId: 'none' }],
  list_bash: ['bookkeeping', {}],
  skill: ['bookkeeping', { skill: 'none' }],
  sql: ['bookkeeping', { description: 'List', query: 'SELECT * FROM todos' }],
  task: ['bookkeeping', { name: 'help', description: 'Help', prompt: 'Help', agent_type: 'general-purpose' }],
  list_agents: ['bookkeeping', {}],
  read_agent: ['bookkeeping', { agent_id: 'none' }],
  write_agent: ['bookkeeping', { agent_id: 'none', message: 'Hello' }],
});

const opencode = (repo: string, url: string): Tools => ({
  bash: ['shell', { command: 'uname', description: 'Run it' }],
  read: ['read', { filePath: `${repo}/README.md` }],
  grep: ['read', { pattern: 'app' }],
  glob: ['read', { pattern: '*.md' }],
  write: ['write', { filePath: `${repo}/new.txt`, content: 'new' }],
  edit: ['write', { filePath: `${repo}/README.md`, oldString: 'app', newString: 'ape' }],
  apply_patch: ['write', { patchText: PATCH }],
  webfetch: ['url', { url }],
  todowrite: ['bookkeeping', { todos: [{ content: 'Tidy', status: 'pending', priority: 'low' }] }],
  skill: ['bookkeeping', { name: 'tidy' }],
});

export const TOOL_CLASSES = { claude, codex, copilot, opencode };
