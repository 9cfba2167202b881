// Planning, the queue, rewinding and forking, in what no CLI affects.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportSession } from '../../main/actions/export-session.ts';
import { readModels } from '../../main/agents/codex/models.ts';
import { continuationPrompt } from '../../main/sessions/launch/continuation.ts';
import { steer } from '../support/conversation.ts';
import { DENY, startCore, until } from '../support/core.ts';
import { calls, hangs, runs, says, scriptedSession } from '../support/scripted-agent.ts';

const ACCEPT = { kind: 'reply', values: {} } as const;
const IMAGE = { mimeType: 'image/png', data: 'AAAA' };
const UNATTENDED = { mode: 'unattended', settings: { allowUnattended: true } };

async function steered(options = {}) {
  const world = await scriptedSession(options);
  return { ...world, ...steer(world.core, world.session) };
}

test('while planning, only reading passes, whatever the mode and the rules allow', async () => {
  const { core, session, repo, plan } = await steered({
    mode: 'unattended',
    settings: { allowUnattended: true, rules: { allow: ['Bash', 'Edit', 'Routine'], deny: ['Read(secret.txt)'] } },
  });
  const shell = (command: string) => ({ kind: 'shell', command, cwd: repo });
  const reading = [
    ...['ls -la', 'git log --oneline | head -5', 'grep -rn x . 2>/dev/null', 'gh pr view 1', 'cd . && cat a'].map(
      shell,
    ),
    { kind: 'read', paths: [join(repo, 'a')] },
    { kind: 'url', url: 'https://example.com' },
    { kind: 'other', tool: 'WebSearch', args: '{}' },
    { kind: 'other', tool: 'TodoWrite', args: '{}', purpose: 'notes' },
  ];
  const changing = [
    ...['touch a', 'echo x > a', 'cat a | tee b', 'sed -i s/a/b/ a', 'find . -delete', 'ls; rm a', 'ls $(touch a)'].map(
      shell,
    ),
    ...['npm test', 'git commit -m x', 'git branch new', 'sort -o a a', 'env touch a', 'gh pr merge 1', '> a'].map(
      shell,
    ),
    { kind: 'write', files: [{ path: join(repo, 'a'), change: 'create', diff: '' }] },
    { kind: 'mcp', server: 'db', tool: 'lookup', args: '{}' },
    { kind: 'other', tool: 'EnterWorktree', args: '{}' },
    { kind: 'other', tool: 'write_stdin', args: '{}', purpose: 'terminal-input' },
    { kind: 'read', paths: [join(repo, 'secret.txt')] },
  ];
  await plan(true);
  const allowed = [];
  for (const action of [...reading, ...changing])
    if ((await core.policy.judge(action, session.current())).outcome !== 'denied') allowed.push(action);
  expect(allowed).toEqual(reading);
});

test('switching planning on refuses what waits, and a tool of unknown effect is put to the person', async () => {
  const { agent, session, plan, exists } = await steered({ settings: { rules: { allow: ['mcp__db'] } } });
  agent.plays(runs('touch a'), calls({ kind: 'mcp', server: 'db', tool: 'lookup', args: '{}' }), says('Which one?'));
  await session.send('Go');
  await session.request();
  await plan(true);
  expect(await session.answer(DENY)).toMatchObject({ grantable: false, why: expect.stringMatching(/planning/) });
  await session.reaches('idle');
  expect([exists('a'), await session.items('question')]).toEqual([false, []]);
});

test('only an accepted plan or the switch ends planning', async () => {
  const { agent, session, plan, queue, turns } = await steered();
  await plan(true);
  for (const text of ['1. One', '1. Two', '1. Three']) agent.plays(says(text));
  await session.send('Go');
  await session.answer(DENY);
  await turns(1);
  await session.stop();
  await session.resume();
  await session.send('Again');
  await session.request();
  await session.send('No, differently');
  await until(async () => (await session.request()).question.plan === '1. Three');
  expect(session.current().planning).toBe(true);
  await queue('Later');
  await session.answer(ACCEPT);
  await turns(5);
  expect(agent.prompts.slice(2)).toEqual([
    expect.stringMatching(/^No, differently\n\n.*plan first/),
    expect.stringMatching(/^The plan is accepted[^\n]*$/),
    'Later',
  ]);
  expect((await session.items('question')).map(({ decision }) => decision.outcome)).toEqual([
    'denied',
    'withdrawn',
    'allowed',
  ]);

  await plan(true);
  await plan(false);
  await session.turn('Build');
  expect(agent.prompts.at(-1)).toMatch(/switched planning off.*\n\nBuild$/);
});

test('a queue survives the app, whole and in order, and each message is sent once', async () => {
  const { machine, agent, core, session, queue } = await steered();
  const long = 'Long. '.repeat(5000);
  agent.plays(hangs);
  await session.send('Go');
  const first = await queue(long, [IMAGE]);
  await queue('Second');
  await core.close();

  const again = await startCore(machine, { adapters: () => [agent.adapter] });
  const resumed = again.drive(session.id);
  const { actions, turns } = steer(again, resumed);
  expect(await actions.editQueued(first)).toBe(long);
  await actions.saveQueued({ ...first, text: `${long}Edited.` });
  await resumed.resume();
  await until(() => agent.prompts.length === 3);
  await turns(2);
  expect(agent.prompts).toEqual(['Go', `${long}Edited.`, 'Second']);
  expect((await resumed.items('prompt')).map(({ images }) => images)).toEqual([undefined, 1, undefined]);
  expect([resumed.current().queue, await again.store.tables.appState.get(`queued:${first.id}`)]).toEqual([
    undefined,
    null,
  ]);
  await expect(actions.withdrawQueued(first)).rejects.toThrow('already left the queue');
});

test('the queue waits after an interrupt, and for a message that is being edited', async () => {
  const { agent, core, session, actions, queue, turns } = await steered();
  agent.plays(hangs);
  await session.send('Go');
  const [first, second] = [await queue('First'), await queue('Second')];
  await until(() => agent.prompts.length === 1);
  core.supervisor.interrupt(session.id);
  await turns(1);
  await actions.editQueued(second);
  expect(session.current()).toMatchObject({ queuePaused: true, queue: { length: 2 } });
  const twice = await Promise.allSettled([actions.sendQueued(first), actions.sendQueued(first)]);
  expect(twice.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  await turns(2);
  await actions.saveQueued({ ...second, text: 'Edited' });
  await turns(3);
  expect(agent.prompts).toEqual(['Go', 'First', 'Edited']);
});

test('/clear waits for the turn, never reaches the agent, and is as far back as a rewind remembers', async () => {
  const { agent, core, session, turns, rewindTo } = await steered();
  const release = Promise.withResolvers();
  agent.plays(() => release.promise);
  await session.send('Apple');
  await session.send(' /CLEAR \nBanana');
  release.resolve(null);
  await turns(2);
  await session.turn('/clearly');
  expect([agent.prompts, agent.starts]).toEqual([['Apple', 'Banana', '/clearly'], 2]);
  const archived = await until(() => core.store.tables.continuations.bytes(session.id, 1));
  expect(
    Buffer.from(archived)
      .toString()
      .match(/Apple|Banana/g),
  ).toEqual(['Apple']);

  await rewindTo('/clearly');
  await session.turn('Cherry');
  expect(agent.prompts.at(-1).match(/Apple|Banana|clear|Cherry/g)).toEqual(['Banana', 'Cherry']);
  await rewindTo('/clear');
  await session.turn('Damson');
  expect(agent.prompts.at(-1).match(/Apple|Banana|clear|Cherry|Damson/g)).toEqual(['Apple', 'Damson']);
});

test('a rewound message is gone from the agent, the guardian and a successor, and its files can go with it', async () => {
  const { machine, agent, core, session, rewindTo, exists } = await steered(UNATTENDED);
  await session.turn('Apple');
  agent.plays(runs('touch mistake'));
  await session.turn('Banana');
  await core.checkpoints.settled();
  const { id: checkpointId, promptItem } = (await core.store.tables.checkpoints.of(session.id)).at(-1);
  expect((await session.items())[promptItem].text).toBe('Banana');
  const request = { checkpointId, reach: 'since', paths: ['mistake'] } as const;
  await expect(rewindTo('Banana', { ...request, seen: 'stale' })).rejects.toThrow('changed since you looked');
  expect(session.current().rewound).toBeUndefined();

  const { fingerprint } = await core.checkpoints.restores.preview(session.current(), request);
  await rewindTo('Banana', { ...request, seen: fingerprint });
  await expect(rewindTo('Banana')).rejects.toThrow('cannot be rewound');
  await session.stop();
  await session.resume();
  await session.turn('Cherry');
  expect(exists('mistake')).toBe(false);
  expect(core.supervisor.runner(session.id).record.recentMessages).toEqual(['Apple', 'Cherry']);
  for (const text of [agent.prompts.at(-1), (await continuationPrompt(core.store, session.current(), 'Go on')).text])
    expect(text.match(/Apple|Banana|mistake|Cherry/g)).toEqual(['Apple', 'Cherry']);
  const file = join(machine.home, 'session.md');
  await exportSession(core, session.id, file);
  expect(readFileSync(file, 'utf8')).toMatch(/Apple.*later rewound.*Banana.*ends here.*Cherry/s);

  agent.plays(hangs);
  await session.send('Damson');
  await expect(rewindTo('Cherry')).rejects.toThrow('middle of a turn');
});

test('a fork gets the commit and the files of its turn, and leaves the original alone', async () => {
  const { machine, agent, core, session, repo, fork, actions } = await steered({
    ...UNATTENDED,
    files: { 'old.txt': 'old' },
  });
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env: machine.env, encoding: 'utf8' });
  const start = git(repo, 'rev-parse', 'HEAD');
  const long = `Apple ${'and so on '.repeat(1000)}to the end`;
  agent.plays(runs('echo one > new.txt; mv old.txt moved.txt'));
  await session.turn(long);
  await core.checkpoints.settled();
  writeFileSync(join(repo, 'new.txt'), 'two');
  git(repo, 'add', '-A');
  git(repo, 'commit', '-m', 'Later');
  await session.turn('Banana');

  const forked = await fork(1, 'other-way');
  const { folder, mode } = forked.current();
  expect([git(folder, 'rev-parse', 'HEAD'), mode]).toEqual([start, 'unattended']);
  expect(git(folder, 'status', '--porcelain')).toBe(' D old.txt\n?? moved.txt\n?? new.txt\n');
  expect([folder, repo].map((top) => readFileSync(join(top, 'new.txt'), 'utf8'))).toEqual(['one\n', 'two']);
  await forked.turn('Cherry');
  expect(agent.prompts.at(-1).match(/to the end|Banana|Cherry/g)).toEqual(['to the end', 'Cherry']);
  // The turns that a fork inherits have no checkpoints of its own.
  const { seq } = (await forked.items('turn'))[0];
  const { warnings } = await actions.forkWorktree({ sessionId: forked.id, seq, branch: 'third-way' });
  expect(warnings).toEqual([{ message: expect.stringContaining('only what is committed') }]);
  await expect(actions.forkWorktree({ sessionId: session.id, seq: 0, branch: 'x' })).rejects.toThrow('end of a turn');
});

test("Codex's models are read to the last page, even if its cursor comes round again", async () => {
  const model = (id: string, more = {}) => ({ id, displayName: id, ...more });
  const pages = {
    undefined: { data: [model('a'), model('hidden', { hidden: true })], nextCursor: 'two' },
    two: { data: [], nextCursor: 'three' },
    three: {
      data: [model('b', { isDefault: true, supportedReasoningEfforts: [{ reasoningEffort: 'low' }] })],
      nextCursor: 'two',
    },
  };
  const call = async (method: string, { cursor }) => (method === 'model/list' ? pages[cursor] : { config: {} });
  expect(await readModels({ call })).toMatchObject({ models: [{ id: 'a' }, { id: 'b' }], efforts: ['low'] });
});

test('a turn that the agent starts by itself leaves a paused queue waiting', async () => {
  const { agent, session, core, queue, turns } = await steered();
  const { promise: started, resolve } = Promise.withResolvers();
  agent.plays(({ host }) => resolve(host), hangs);
  await session.send('Go');
  const host = await started;
  await queue('Push it');
  core.supervisor.interrupt(session.id);
  await turns(1);
  for (const event of [{ type: 'busy' }, { type: 'turn-end', outcome: 'completed' }, { type: 'idle' }])
    host.emit(event);
  await turns(2);
  expect(session.current()).toMatchObject({ queuePaused: true, queue: [{ preview: 'Push it' }] });
});
