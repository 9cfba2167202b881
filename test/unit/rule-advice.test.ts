import { expect, test } from 'vitest';
import { previewRules } from '../../main/actions/preview-rules.ts';
import { suggestRules } from '../../main/actions/suggest-rules.ts';
import { ALLOW, DENY } from '../support/core.ts';
import { calls, scriptedSession } from '../support/scripted-agent.ts';

const DAY_MS = 86_400_000;

/** A session in which the person has answered these commands. None of them is run. */
async function history(answers: [command: string, answer?: object][]) {
  const world = await scriptedSession();
  const { agent, session, repo } = world;
  agent.plays(...answers.map(([command]) => calls({ kind: 'shell', command, cwd: repo })));
  await session.send('Go');
  for (const [, answer] of answers) if (answer) await session.answer(answer);
  await session.reaches('idle');
  return world;
}

const ANSWERS = [
  ['./lint.sh a', ALLOW],
  ['./lint.sh b', ALLOW],
  ['./lint.sh b', ALLOW],
  ['./seed.sh small', ALLOW],
  ['./seed.sh medium', ALLOW],
  ['./seed.sh --all', DENY],
  ['./once.sh', ALLOW],
  ['git reset --hard', ALLOW],
  ['git reset --hard', ALLOW],
  ['ls'],
];

test('a rule is suggested if it would have spared several prompts, and allowed nothing that was denied', async () => {
  const { core, repo } = await history(ANSWERS);
  const suggestions = await suggestRules(core);
  expect(suggestions).toEqual([
    {
      rule: { text: 'Bash(./lint.sh *)', list: 'allow', scope: { kind: 'repo', path: repo } },
      spared: 3,
    },
  ]);
  const nextWeek = { ...core, clock: { now: () => Date.now() + 8 * DAY_MS } };
  expect(await suggestRules(nextWeek)).toEqual([]);
  await core.rules.add([suggestions[0].rule]);
  expect(await suggestRules(core)).toEqual([]);
});

test('a preview lists the past calls that a rule would change, denied ones first, and saves nothing', async () => {
  const { machine, core } = await history(ANSWERS);
  const changes = async (text, list, scope = { kind: 'all' }) =>
    (await previewRules(core, [{ text, list, scope }])).changed.map(
      ({ summary, count, before, after, wasDenied }) =>
        `${count} ${summary}: ${before} > ${after}${wasDenied ? '!' : ''}`,
    );
  expect(await changes('Bash(./seed.sh *)', 'allow')).toEqual([
    '1 ./seed.sh --all: asks > allowed!',
    '1 ./seed.sh medium: asks > allowed',
    '1 ./seed.sh small: asks > allowed',
  ]);
  expect(await changes('Bash(git *)', 'allow')).toEqual([]);
  expect(await changes('Bash(git *)', 'deny')).toEqual(['2 git reset --hard: asks > denied']);
  expect(await changes('Bash(ls *)', 'ask')).toEqual(['1 ls: allowed > asks']);
  expect(await changes('Bash(ls *)', 'ask', { kind: 'repo', path: machine.repo('other') })).toEqual([]);
  await expect(changes('Bash(ls', 'deny')).rejects.toThrow(/not a valid rule/);
  expect(await core.rules.list()).toEqual([]);
});
