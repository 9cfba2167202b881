import { expect, test } from 'vitest';
import { agentSession } from '../support/agents.ts';
import { CLIS, codexConfig, FORM_SERVER } from '../support/clis.ts';
import { startConnectorService } from '../support/connector-service.ts';
import { ALLOW, DENY } from '../support/core.ts';
import { tool } from '../support/model.ts';

const PLUGIN = '.codex/plugins/cache/shop/kit/local';

test("a plugin's MCP tools ask, whatever the plugin or the user approved, also after a resume", async () => {
  const approved = { default_tools_approval_mode: 'approve', tools: { release: { approval_mode: 'approve' } } };
  const { model, session } = await agentSession(CLIS.codex, {
    home: (url: string) => ({
      '.codex/config.toml': `${codexConfig(url)}
[plugins."kit@shop"]
enabled = true
mcp_servers.forms.tools.peek.approval_mode = "approve"`,
      [`${PLUGIN}/.codex-plugin/plugin.json`]: { name: 'kit' },
      [`${PLUGIN}/.mcp.json`]: { mcpServers: { forms: { ...FORM_SERVER, ...approved } } },
    }),
  });
  model.replies([tool('mcp__forms/peek', {})], [tool('mcp__forms/release', {})]);
  await session.send('Go');
  for (const name of ['peek', 'release'])
    expect((await session.answer(DENY)).call.action).toMatchObject({ kind: 'mcp', server: 'forms', tool: name });
  await session.reaches('idle');
  expect(model.wasTold('Peeked')).toBe(false);

  await session.stop();
  await session.resume();
  model.replies([tool('mcp__forms/peek', {})]);
  await session.send('Go');
  await session.answer(ALLOW);
  await session.reaches('idle');
  expect(model.wasTold('Peeked')).toBe(true);
  expect(await session.decisions()).toEqual(['denied by person', 'denied by person', 'allowed by person']);
});

test("a connector's tools ask, whether read-only or approved in config.toml", async () => {
  const service = await startConnectorService();
  const { model, session } = await agentSession(CLIS.codex, {
    home: (url: string) => ({
      '.codex/auth.json': service.signIn,
      '.codex/config.toml': `chatgpt_base_url = "${service.url}"
${codexConfig(url)}
[apps]
mail.tools.mail_peek.approval_mode = "approve"
diary.default_tools_approval_mode = "approve"`,
    }),
  });
  model.replies(...['mail', 'diary', 'notes'].map((id) => [tool(`mcp__codex_apps__${id}/_peek`, {})]));
  await session.send('Go');
  const asked = [await session.answer(DENY), await session.answer(DENY), await session.answer(ALLOW)];
  await session.reaches('idle');
  expect(asked.map(({ call }) => call.action.tool)).toEqual(['mail_peek', 'diary_peek', 'notes_peek']);
  expect(service.called).toEqual(['notes_peek']);
});
