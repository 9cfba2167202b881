import { expect, test } from 'vitest';
import { ProblemError } from '../../shared/problem.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { hangs, says, scriptedAgent } from '../support/scripted-agent.ts';

/** A session in mid-turn that takes the last place, and a second agent to continue with. */
async function working(changes = {}) {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'scripted', maxConcurrent: 1 });
  const [repo, first, second] = [machine.repo('app'), scriptedAgent(), scriptedAgent()];
  const adapter = { ...second.adapter, id: 'second', ...changes };
  const core = await startCore(machine, { adapters: () => [first.adapter, adapter] });
  const session = await core.launch(repo);
  first.plays(says('Half of it.'), hangs);
  await session.send('Go');
  await until(() => session.text());
  const goOn = () => core.tryLaunch(repo, { agentId: 'second', continues: session.id, prompt: 'Take over.' });
  return { core, session, second, adapter, goOn };
}

const problem = { message: 'No way.' };

test.each([
  ['is not installed', { detect: async () => ({ state: 'missing', models: [], problem }) }],
  ['is signed out', { detect: async () => ({ state: 'signed-out', models: [], problem }) }],
  ['refuses the brief', { refuseMessage: () => problem }],
  ['cannot start', { start: () => Promise.reject(new ProblemError(problem)) }],
])('the old session works on when the new agent %s', async (_, changes) => {
  const { core, session, goOn } = await working(changes);
  await expect(goOn()).rejects.toThrow('No way.');
  const listed = core.supervisor.all().filter(({ archived }) => !archived);
  expect(listed).toMatchObject([{ id: session.id, state: 'working' }]);
});

test('the old session works on while the person is asked for trust', async () => {
  const { session, goOn } = await working({ startupCode: async () => [{ file: 'hooks', label: '', content: '' }] });
  expect([(await goOn()).kind, session.current().state]).toEqual(['untrusted', 'working']);
});

test('the old session stops after the new agent is ready, and before it gets the brief', async () => {
  const { session, second, adapter, goOn } = await working();
  const [asked, allowed] = [Promise.withResolvers(), Promise.withResolvers()];
  adapter.start = async (...args) => {
    asked.resolve(null);
    await allowed.promise;
    return second.adapter.start(...args);
  };
  const launched = goOn();
  await asked.promise;
  expect(session.current().state).toBe('working');
  second.plays(({ agent }) => void agent.results.push(session.current().state));
  allowed.resolve(null);
  await launched;
  await expect.poll(() => second.results).toEqual(['stopped']);
  expect(second.prompts).toEqual([expect.stringMatching(/Take over.*Half of it/s)]);
});
