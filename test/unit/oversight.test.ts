import { expect, test } from 'vitest';
import { changeMode } from '../../main/actions/session-options.ts';
import { startRecordingRelay } from '../support/recording-relay.ts';
import { scriptedSession } from '../support/scripted-agent.ts';

test('the relay learns of each change of mode and of an unattended launch, and not of an ordinary one', async () => {
  const relay = await startRecordingRelay();
  const { machine, core, session } = await scriptedSession({
    settings: { allowUnattended: true, relay: { url: relay.url } },
  });
  await core.sharing.setToken('relay', 'made-up-token');
  await core.launch(machine.repo('ordinary'));
  await changeMode(core, session.id, 'unattended');
  await core.settings.change(['allowUnattended'], false);
  await core.settings.change(['allowUnattended'], true);
  await core.launch(machine.repo('unattended'), { mode: 'unattended' });
  await core.supervisor.flush(session.id);

  const requests = await relay.receiveAll({
    testRelay: () => core.sharing.testRelay(),
    refusedRecords: () => [],
    relayStatus: async () => (await core.sharing.status()).relay,
  });
  const decisions = requests.filter(({ body }) => body.kind === 'approval-decision').map(({ body }) => body.payload);
  expect(decisions).toMatchObject([
    { tool: 'mode', mode: 'unattended', by: 'person', reason: 'The mode was changed to unattended.' },
    { tool: 'mode', mode: 'ask', by: 'gatehouse' },
    { tool: 'mode', mode: 'unattended', by: 'gatehouse' },
  ]);
});
