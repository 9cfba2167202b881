// Plan, queue, rewind, fork and clear on every real CLI, judged by what its model is sent.
import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changeModel } from '../../../main/actions/session-options.ts';
import { resumeTokenFor } from '../../../main/agents/resume-state.ts';
import { agentMachine, agentSession } from '../../support/agents.ts';
import { claudeProposes, CLIS, CONFORMING } from '../../support/clis.ts';
import { steer } from '../../support/conversation.ts';
import { startCore, until } from '../../support/core.ts';
import { never, say, sayInTwo } from '../../support/model.ts';

const TRANSCRIPT = '<earlier-session>';
const WORDS = ['Apple?', 'Apricot.', 'Banana?', 'Blueberry.', 'Cherry?', 'Damson?', 'Elder?', 'Fig?', TRANSCRIPT];

describe.each([...CONFORMING, CLIS.opencode])('$id', (cli) => {
  test('a plan holds the agent to reading until it is accepted, and a queued message waits for its turn', async () => {
    const { machine, model, repo, exists } = await agentMachine(cli, {
      files: { 'notes.txt': 'walrus\n' },
      settings: { rules: { allow: ['Bash(touch *)'] } },
    });
    const core = await startCore(machine);
    const session = await core.launch(repo, { planning: true });
    const { actions, queue, turns } = steer(core, session);
    const { ownPlanMode } = core.agents.adapter(cli.id).capabilities;
    const proposes = (plan: string) => (ownPlanMode ? claudeProposes(model, plan) : [[say(plan)]]);
    model.replies(
      [cli.shell('cat notes.txt')],
      [cli.shell('touch early')],
      ...proposes('1. Paint it red'),
      [cli.shell('touch still-early')],
      ...proposes('1. Paint it blue'),
      [cli.shell('touch built')],
    );
    await session.send('Paint the shed');
    await session.request();
    expect(model.knows('walrus', 'only reading is allowed')).toHaveLength(2);
    expect(JSON.stringify(model.requests[0])).toMatch(ownPlanMode ? /Plan mode is active/ : /wants a plan first/);
    expect((await session.answer({ kind: 'deny', reason: 'Not red' })).question.kind).toBe('plan');
    await until(() => model.wasTold('Not red'));
    const { question } = await session.answer({ kind: 'reply', values: { plan: '1. Paint it green' } });
    expect(question.plan).toBe('1. Paint it blue');
    await until(() => exists('built'));
    await session.reaches('idle');
    expect(model.knows('Paint it green')).toHaveLength(1);
    expect([exists('early'), exists('still-early'), session.current().planning]).toEqual([false, false, undefined]);

    const before = (await session.items('turn')).length;
    const release = Promise.withResolvers();
    model.replies([sayInTwo('Working', release.promise, '.')], [cli.shell('touch next')]);
    await session.send('Apple?');
    await until(async () => (await session.text()).endsWith('Working'));
    const [edited, withdrawn] = [await queue('Banana?'), await queue('Cherry?'), await queue('Damson?')];
    await actions.saveQueued({ ...edited, text: 'Elder?' });
    await actions.withdrawQueued(withdrawn);
    const sent = model.requests.length;
    release.resolve(null);
    await turns(before + 3);
    const heard = (body) => WORDS.filter((word) => JSON.stringify(body).includes(word));
    expect(model.requests.slice(sent - 1).map(heard)).toEqual([
      ['Apple?'],
      ['Apple?', 'Elder?'],
      ['Apple?', 'Elder?'],
      ['Apple?', 'Damson?', 'Elder?'],
    ]);
  });

  test(
    'a rewind, a fork and /clear each leave the model with just what it should know',
    { timeout: 180_000 },
    async () => {
      const { model, session, core, repo, exists } = await agentSession(cli, {
        settings: { rules: { allow: ['Bash(touch *)'] } },
      });
      const { rewindTo, fork } = steer(core, session);
      // ACP alone has no way to fork at a turn.
      const recap = cli === CLIS.copilotOverAcp ? [TRANSCRIPT] : [];
      writeFileSync(join(repo, 'fruit.txt'), 'first');
      model.replies([say('Apricot.')], [say('Blueberry.')]);
      await session.turn('Apple?');
      await core.checkpoints.settled();
      writeFileSync(join(repo, 'fruit.txt'), 'second');
      await session.turn('Banana?');

      await rewindTo('Banana?');
      await session.turn('Cherry?');
      expect(model.knows(...WORDS)).toEqual(['Apple?', 'Apricot.', 'Cherry?', ...recap]);
      await session.turn('Damson?');

      const forked = await fork(3, 'other-way');
      const { folder } = forked.current();
      model.replies([cli.shell('touch forked')]);
      await forked.turn('Elder?');
      // OpenCode cannot move a conversation to another folder.
      const moved = cli === CLIS.opencode ? [TRANSCRIPT] : recap;
      expect(model.knows(...WORDS)).toEqual(['Apple?', 'Apricot.', 'Cherry?', 'Elder?', ...moved]);
      expect(['fruit.txt', 'forked'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['second', '']);
      expect(exists('forked')).toBe(false);
      await forked.stop();

      await session.turn('Fig?');
      expect(model.knows(...WORDS)).toEqual(['Apple?', 'Apricot.', 'Cherry?', 'Damson?', 'Fig?', ...recap]);
      expect((await session.items('turn')).map(({ usage }) => usage.inputTokens)).toEqual(Array(5).fill(1000));
      expect(forked.current().usage.inputTokens).toBe(cli === CLIS.opencode ? 1000 : 2000);

      const sent = model.requests.length;
      // While the agent is still starting, as when it is typed into a stopped session.
      if (cli === CLIS.codex) await session.stop().then(session.resume);
      await session.turn('/clear');
      await session.turn('Banana?');
      expect([model.knows(...WORDS), model.requests.length - sent]).toEqual([['Banana?'], 1]);
      const notices = [...(await session.items('notice')), ...(await forked.items('notice'))];
      expect(notices.filter(({ level }) => level !== 'info')).toEqual([]);
    },
  );
});

test.each([
  { cli: CLIS.claude, other: 'sonnet', effortOf: (body) => body.output_config.effort },
  { cli: CLIS.codex, other: 'gpt-6.3-astra', effortOf: (body) => body.reasoning.effort },
  { cli: CLIS.copilot, env: { COPILOT_MODEL: 'gpt-5.5' }, effortOf: (body) => body.reasoning_effort },
  { cli: CLIS.opencode, other: 'scripted/two', effortOf: (body) => body.reasoning_effort },
])('$cli.id: the effort that is chosen reaches the model', async ({ cli, other, env, effortOf }) => {
  const { machine, model, repo } = await agentMachine(cli, { env });
  const core = await startCore(machine);
  // With a provider of the user's own, Copilot lists no models, and so no levels.
  const listed = cli !== CLIS.copilot;
  if (listed) await expect(core.launch(repo, { effort: 'heroic' })).rejects.toThrow('no reasoning effort "heroic"');
  const session = await core.launch(repo, { effort: 'low' });
  await session.turn();
  await steer(core, session).actions.changeEffort({ sessionId: session.id, effort: 'high' });
  await session.turn();
  if (listed) await changeModel(core, session.id, other);
  await session.turn();
  expect([0, 1, -1].map((place) => effortOf(model.requests.at(place)))).toEqual(['low', 'high', 'high']);
});

test('a rewind goes back past a compaction, and uses the transcript once Claude Code has lost its own record', async () => {
  const { machine, model, session, core } = await agentSession(CLIS.claude);
  model.replies([say('Apricot.')], [say('Blueberry.')], [say('A summary.')]);
  for (const text of ['Apple?', 'Banana?', '/compact']) await session.turn(text);
  await steer(core, session).rewindTo('Banana?');
  await session.turn('Cherry?');
  expect(model.knows(...WORDS, 'A summary.')).toEqual(['Apple?', 'Apricot.', 'Cherry?']);

  await session.stop();
  rmSync(join(machine.home, '.claude/projects'), { recursive: true });
  await steer(core, session).rewindTo('Cherry?');
  await session.resume();
  await session.turn('Damson?');
  expect(model.knows(...WORDS)).toEqual(['Apple?', 'Apricot.', 'Damson?', TRANSCRIPT]);
});

test.each([CLIS.claude, CLIS.codex, CLIS.copilot])(
  '$id: forks an interrupted turn and a whole conversation, and gets the transcript if it cannot fork',
  async (cli) => {
    const { model, session, core } = await agentSession(cli);
    model.replies([sayInTwo('Apricot.', never, '')]);
    await session.send('Apple?');
    await until(async () => (await session.text()) === 'Apricot.');
    core.supervisor.interrupt(session.id);
    await session.reaches('idle');
    await session.turn('Banana?');
    const forked = await steer(core, session).fork(1);
    await forked.turn('Cherry?');
    expect(model.knows('Apple?', 'Banana?', 'Cherry?', TRANSCRIPT)).toEqual(['Apple?', 'Cherry?']);

    await forked.stop();
    const { sessionId } = JSON.parse(await core.store.tables.sessions.resumeToken(session.id));
    await core.store.tables.sessions.setResumeToken(forked.id, resumeTokenFor(sessionId, {}));
    await core.launcher.launch({ target: { kind: 'resume', sessionId: forked.id }, alongside: [session.id] });
    await forked.turn('Damson?');
    expect(model.knows('Apple?', 'Banana?', 'Cherry?', 'Damson?')).toEqual(['Apple?', 'Banana?', 'Damson?']);
    expect(forked.current().usage.inputTokens).toBe(2000);

    await Promise.all([forked.stop(), session.stop()]);
    await steer(core, session).rewindTo('Banana?');
    await core.store.tables.sessions.setResumeToken(session.id, resumeTokenFor(sessionId, { at: randomUUID() }));
    await session.resume();
    await session.turn('Elder?');
    expect(model.knows(...WORDS)).toEqual(['Apple?', 'Apricot.', 'Elder?', TRANSCRIPT]);
  },
);

test('while it plans, Codex asks the gate and not its own reviewer', async () => {
  const { model, session, core, exists } = await agentSession(CLIS.codex, { mode: 'reviewer' });
  await steer(core, session).plan(true);
  model.replies([CLIS.codex.shell('touch early')], [say('1. Touch it')]);
  await session.send('Go');
  await session.request();
  expect([exists('early'), await session.decisions()]).toEqual([false, ['denied by gatehouse']]);
});
