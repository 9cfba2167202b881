// A session that the plain CLI began, as the core takes it up.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createActions } from '../../../main/actions/actions.ts';
import { continuationPrompt } from '../../../main/sessions/launch/continuation.ts';
import { agentMachine } from '../../support/agents.ts';
import { CLIS } from '../../support/clis.ts';
import { ALLOW, startCore, until } from '../../support/core.ts';
import { never, say, sayInTwo } from '../../support/model.ts';
import { environmentOf, PLAIN_ARGUMENTS } from '../../support/outside-sessions.ts';

test.each(['claude', 'codex', 'copilot'])(
  '%s: an ended session goes on, and a running one is forked',
  async (agentId) => {
    const cli = CLIS[agentId];
    const { machine, model, repo: repoPath } = await agentMachine(cli);
    const plain = (prompt: string) =>
      spawn(join(machine.bin, agentId), PLAIN_ARGUMENTS[agentId](prompt), {
        cwd: repoPath,
        env: environmentOf(machine).env,
        stdio: 'ignore',
      });
    model.replies(
      [cli.shell('touch first')],
      [say('The pelican is mended.')],
      [say('Looking.'), cli.shell('echo hi')],
      [sayInTwo('', never, '')],
    );
    await once(plain('Mend the pelican'), 'exit');
    const endedAt = Date.now();
    const elsewhere = plain('Watch the heron');
    await until(() => model.requests.length === 4);
    const core = await startCore(machine);
    await core.store.tables.reporter.configure('relay', true);
    const actions = createActions(core, {});
    const list = () => actions.outsideSessions({ repoPath, agentId });
    const [running, ended] = await list();
    expect([running, ended]).toMatchObject([
      { title: 'Watch the heron', running: true },
      { title: 'Mend the pelican', running: false },
    ]);
    const takeUp = async ({ id }) => core.drive(await actions.importSession({ repoPath, agentId, id }));

    const session = await takeUp(ended);
    expect((await takeUp(ended)).id).toBe(session.id);
    expect(
      (await session.items()).filter(({ imported, at, decision }) => !imported || at > endedAt || decision),
    ).toMatchObject([{ message: expect.stringMatching(/^Imported 1 turn/) }]);
    expect((await core.search.search('pelican is mended')).hits).toMatchObject([{ sessionId: session.id }]);
    expect([await core.audit(), (await core.store.tables.outbox.size('relay')).waiting]).toEqual([[], 0]);

    await session.resume();
    model.replies([cli.shell('touch first')]);
    await session.send('Once more');
    await session.answer(ALLOW);
    await session.reaches('idle');
    expect(JSON.stringify(model.requests.at(-1))).toMatch(/Mend the pelican.*is mended.*Once more/);
    expect((await actions.usageSince(0)).map(({ outputTokens }) => outputTokens)).toEqual([400]);
    await session.stop();
    const archived = Buffer.from(await core.store.tables.continuations.bytes(session.id, 1)).toString();
    expect([archived.includes('Once more'), archived.includes('pelican')]).toEqual([true, false]);
    const handedOver = await continuationPrompt(core.store, session.current(), 'Go on');
    expect(handedOver).toEqual({ text: 'Go on', unrecorded: expect.stringContaining('pelican') });

    const copy = await takeUp(running);
    await actions.launch({ target: { kind: 'resume', sessionId: copy.id } });
    await copy.turn('From here');
    expect(JSON.stringify(model.requests.at(-1))).toMatch(/Watch the heron.*From here/);
    expect(JSON.stringify(model.requests.at(-1))).not.toContain('that you do not have');
    expect(copy.current().conversationIds).not.toContain(running.id);
    expect([await list(), elsewhere.exitCode]).toMatchObject([[{ id: running.id }], null]);
  },
);
