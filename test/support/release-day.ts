// A day's work that stores one of everything. It is what a pinned release holds.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CLIS, FORM_SERVER } from './clis.ts';
import { ALLOW, ALLOW_FOR_SESSION, DENY, testMachine } from './core.ts';
import { writeFiles } from './machine.ts';
import { bash, say, startModel, think, tool } from './model.ts';
import { RELAY_TOKEN } from './relay.ts';
import { FILLER } from './release-fixture.ts';
import { openApp } from './user-actions.ts';

const { claude, codex } = CLIS;

const settingsText = (relayUrl: string) => `// My settings
{
  "roots": ["~/code"], // work
  "theme": "dark",
  /* The team's server */
  "relay": { "url": "${relayUrl}" },
  "rules": {
    "ask": ["Bash(npm install *)"],
    "deny": ["Read(**/.env)"], // never
  },
  "repoRules": { "~/code/shop": { "allow": ["Bash(touch *)"] } },
  "worktreeFiles": { "~/code/shop": [".env"] },
}
`;

/** A machine with both CLIs, their scripted model and an MCP server. */
export async function machineWithAgents() {
  const machine = testMachine();
  const model = await startModel();
  onTestFinished(() => model.close());
  for (const cli of [claude, codex]) cli.install(machine, model.url);
  machine.script('form-server', `import(${JSON.stringify(FORM_SERVER.args[0])});`);
  return { machine, model };
}

/** Its prompt is too long for a preview, and its archive too long for one chunk. */
async function archivedSession(app, model, repo: string) {
  const session = await app.launch(repo);
  model.replies([say('The mirror was unreachable.')]);
  await session.turn(`Explain this log\n${FILLER.repeat(5000)}gave up`);
  await app.archive(session.id);
}

async function claudeSession(app, model, repo: string) {
  const session = await app.launch(repo);
  const options = ['Formal', 'Casual'].map((label) => ({ label, description: `${label} wording` }));
  model.replies(
    [think('The greeting is in one file.'), bash('ls')],
    [
      tool('AskUserQuestion', {
        questions: [{ question: 'Which tone?', header: 'Tone', multiSelect: false, options }],
      }),
    ],
    ...claude.edit(join(repo, 'greeting.txt'), 'Hello', 'Grüß dich'),
    [bash('mkdir drafts')],
    [bash('mkdir reports')],
    [bash('cat .env')],
    [bash('git push --force')],
    [tool('mcp__forms__peek', {})],
    [say('The greeting is friendlier now.')],
  );
  await session.send('Reword the greeting');
  const [field] = (await session.request()).question.fields;
  await session.answer({ kind: 'reply', values: { [field.id]: 'Casual' } });
  await session.answer(ALLOW);
  await session.answer(ALLOW_FOR_SESSION);
  await session.answer({ ...DENY, reason: '=Not before "review", please' });
  await session.answer(ALLOW);
  await session.reaches('idle');

  model.replies([bash('touch scratch.txt')], [say('The scratch file is there.')]);
  await session.turn('Add a scratch file');
  await app.undo(session.id, (await app.checkpoints(session.id)).at(-1).id);

  await app.saveDraft(session.id, 'Now the farewell');
  await app.saveComments(session.id, [
    { path: 'greeting.txt', side: 'new', line: 1, code: 'Grüß dich', text: 'Too casual?' },
  ]);
  return session;
}

/** It is left waiting for an approval. */
async function codexSession(app, model, repo: string) {
  const worktree = await app.createWorktree(repo, 'prices');
  const session = await app.launch(repo, { agentId: 'codex', worktree });
  model.replies(
    ...codex.edit(join(worktree, 'prices.txt'), 'tea 3', 'tea 4'),
    [codex.shell('mkdir exports')],
    [say('Tea costs four now.')],
  );
  await session.send('Raise the price of tea');
  await session.answer(ALLOW);
  await session.answer(ALLOW_FOR_SESSION);
  await session.reaches('idle');

  model.replies([codex.shell('npm install left-pad')]);
  await session.send('Pad the prices');
  await session.request();
}

/** Returns the machine after Gatehouse has quit. */
export async function workForADay(relayUrl: string) {
  const { machine, model } = await machineWithAgents();
  writeFiles(machine.data, { 'settings.json': settingsText(relayUrl) });
  const repo = machine.repo('shop', {
    '.gitignore': '.env\n',
    '.mcp.json': { mcpServers: { forms: { command: 'form-server' } } },
    'greeting.txt': 'Hello\n',
    'prices.txt': 'tea 3\n',
  });
  writeFiles(repo, { '.env': 'TOKEN=made-up\n' });

  const app = await openApp(machine);
  await app.rescan();
  await app.setRelayToken(RELAY_TOKEN);
  await archivedSession(app, model, repo);
  const { id } = await claudeSession(app, model, repo);
  await codexSession(app, model, repo);
  await app.saveLayout({
    view: { kind: 'session', id },
    panes: { sidebar: false, sidebarWidth: 300, changes: true, changesWidth: 600, split: true },
  });
  await app.quit();
  return machine;
}
