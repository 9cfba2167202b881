// What the CLIs say beside the conversation must reach the transcript.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { noticeListener } from '../../main/agents/codex/notices.ts';
import { agentMachine, agentSession, claudeSession } from '../support/agents.ts';
import { CLIS, codexConfig } from '../support/clis.ts';
import { startCore, until } from '../support/core.ts';
import { projectRoot } from '../support/machine.ts';
import { say } from '../support/model.ts';

const BLOCK_SECRETS = {
  hooks: {
    UserPromptSubmit: [
      { hooks: [{ type: 'command', command: 'if grep -q secret; then echo No secrets >&2; exit 2; fi' }] },
    ],
  },
};
const wordsOf = async (session) =>
  (await session.items('notice')).map(({ message, detail }) => `${message} ${detail ?? ''}`).join('\n');

test('Claude Code: a blocked prompt, a refusal and a broken server are shown, and /compact repeats nothing', async () => {
  const home = {
    '.claude/settings.json': BLOCK_SECRETS,
    '.claude.json': { mcpServers: { broken: { command: 'false' } } },
  };
  const { model, session, core } = await claudeSession({ home });
  await session.turn('A secret');
  expect(await wordsOf(session)).toMatch(/blocked this message.*No secrets/);
  expect([model.wasTold('A secret'), (await session.items('turn'))[0].outcome]).toEqual([false, 'failed']);

  for (const text of ['Hello', '/context', '/compact', 'Hello again']) await session.turn(text);
  expect((await session.text()).match(/Context Usage|Done\./g)).toEqual(['Done.', 'Context Usage', 'Done.']);
  expect((await wordsOf(session)).match(/"broken" did not connect/g)).toHaveLength(1);
  expect(core.supervisor.runner(session.id).commands.filter(({ name }) => !/^[a-z]/.test(name))).toEqual([]);

  model.otherwise([{ ...say(''), refuses: true }]);
  await session.turn('Something else');
  expect(await wordsOf(session)).toContain('refused this request');
  expect(core.logged.filter((line) => line.includes('unknown kind'))).toEqual([]);
});

test('Claude Code: missing cloud credentials are named as that', async () => {
  const { machine, model, repo } = await agentMachine(CLIS.claude);
  Object.assign(machine.env, {
    CLAUDE_CODE_USE_BEDROCK: '1',
    ANTHROPIC_BEDROCK_BASE_URL: model.url,
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    HTTPS_PROXY: model.url,
  });
  const session = await (await startCore(machine)).launch(repo);
  await session.turn();
  expect(await wordsOf(session)).toContain('could not get credentials for its cloud provider');
});

test('Codex: a broken server is shown', async () => {
  const home = (url) => ({ '.codex/config.toml': `${codexConfig(url)}[mcp_servers.broken]\ncommand = "false"\n` });
  const { session } = await agentSession(CLIS.codex, { home });
  await session.turn();
  expect(await until(() => wordsOf(session))).toContain('"broken" did not connect');
});

test('Codex: each notification that it publishes is shown, or ignored on purpose', async () => {
  const { machine } = await agentMachine(CLIS.codex);
  const out = join(machine.home, 'schema');
  execFileSync(join(machine.bin, 'codex'), ['app-server', 'generate-json-schema', '--experimental', '--out', out], {
    env: machine.env,
  });
  const { oneOf } = JSON.parse(readFileSync(join(out, 'ServerNotification.json'), 'utf8'));
  const methods = oneOf.map(({ properties }) => properties.method.enum[0]);
  const isNotice = noticeListener(() => undefined);
  const stream = readFileSync(join(projectRoot, 'main/agents/codex/stream.ts'), 'utf8');
  expect(methods.length).toBeGreaterThan(50);
  expect(methods.filter((method) => !stream.includes(`case '${method}':`) && !isNotice(method, {}))).toEqual([]);
});

test('Copilot: a broken server and a refusal are shown', async () => {
  const home = {
    '.copilot/mcp-config.json': { mcpServers: { broken: { type: 'local', command: 'false', args: [], tools: ['*'] } } },
  };
  const { model, session } = await agentSession(CLIS.copilot, { home });
  model.otherwise([{ ...say('No.'), refuses: true }]);
  await session.turn();
  const words = await wordsOf(session);
  expect(words).toContain('refused this request');
  expect(words.match(/"broken" did not connect/g)).toHaveLength(1);
});
