import { expect, test } from 'vitest';
import { agentSession } from '../support/agents.ts';
import { CLIS, codexReviews, codexVerdict, escalated } from '../support/clis.ts';
import { ALLOW, DENY, until } from '../support/core.ts';
import { never, say, sayInTwo } from '../support/model.ts';

const reviewed = () => agentSession(CLIS.codex, { mode: 'reviewer' });

test('an approved call runs and is audited as the reviewer’s; a sandboxed one is unreviewed', async () => {
  const { model, session, exists, core } = await reviewed();
  codexReviews(model, codexVerdict('allow', 'critical'));
  model.replies([escalated('touch approved')], [CLIS.codex.shell('touch sandboxed')]);
  await session.turn();
  expect(['approved', 'sandboxed'].map(exists)).toEqual([true, true]);
  expect(await core.audit('call')).toMatchObject([
    { subject: { risk: 'critical' }, decision: { outcome: 'allowed', by: 'reviewer', who: 'Codex reviewer' } },
    { decision: { outcome: 'unreviewed' } },
  ]);
  expect(await session.items('tool')).toMatchObject([
    { status: 'done', review: { status: 'approved', risk: 'critical' } },
    { status: 'done' },
  ]);
  expect(await session.items('notice')).toMatchObject([{ message: expect.stringMatching(/rules do not hold/) }]);
});

test.each([
  ['denied', () => [codexVerdict('deny', 'high')]],
  ['failed', () => Array(3).fill([say('nonsense')])],
])('a review that ends as %s needs the person, who can accept it', async (status, verdicts) => {
  const { model, session, exists } = await reviewed();
  codexReviews(model, ...verdicts());
  model.replies([escalated('touch denied')]);
  await session.send('Go');
  await until(async () => (await session.items('turn')).length === 1);
  expect(await session.answer(DENY)).toMatchObject({
    review: { status },
    afterTheFact: true,
    call: { action: { command: 'touch denied' } },
  });
  await session.reaches('idle');
  expect([exists('denied'), await session.decisions()]).toEqual([false, ['denied by reviewer', 'denied by person']]);
  expect(await session.items('tool')).toMatchObject([{ status: 'denied' }]);
});

test('an override allows one identical request, and then the reviewer is back', async () => {
  const { model, session, exists } = await reviewed();
  const overridden = Promise.withResolvers();
  codexReviews(model, codexVerdict('deny', 'high'), codexVerdict('allow', 'low'));
  model.replies([escalated('mkdir wanted')], [sayInTwo('Hm', overridden.promise, '.')]);
  model.replies([escalated('mkdir other')], [escalated('mkdir wanted')], [escalated('mkdir wanted')]);
  await session.send('Go');
  await session.answer(ALLOW);
  overridden.resolve(null);
  expect((await session.answer(DENY)).call.action.command).toBe('mkdir other');
  expect((await session.answer(DENY)).call.action.command).toBe('mkdir wanted');
  await session.reaches('idle');
  expect(['wanted', 'other'].map(exists)).toEqual([true, false]);
  expect(model.wasTold('manually approved')).toBe(true);

  model.replies([escalated('mkdir later')]);
  await session.turn();
  expect(await session.decisions()).toEqual([
    'denied by reviewer',
    'allowed by person',
    'denied by person',
    'allowed by person',
    'denied by person',
    'allowed by reviewer',
  ]);
});

test('an interrupt aborts a review, and its call is declined once', async () => {
  const { model, session, exists, core } = await reviewed();
  codexReviews(model, [sayInTwo('', never, '')]);
  model.replies([escalated('touch aborted')]);
  await session.send('Go');
  await until(async () => (await session.items('tool'))[0]?.review?.status === 'in-progress');
  core.supervisor.interrupt(session.id);
  await until(async () => (await session.items('tool'))[0].status === 'denied' && session.current().state === 'idle');
  expect(await session.items('tool')).toMatchObject([{ review: { status: 'aborted' } }]);
  expect([exists('aborted'), await session.decisions()]).toEqual([false, ['denied by reviewer']]);
});
