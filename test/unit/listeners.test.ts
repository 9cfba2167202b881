import { expect, test } from 'vitest';
import { until } from '../support/core.ts';
import { scriptedSession } from '../support/scripted-agent.ts';

test('a second listener of the feed does not replace the first, and each can leave alone', async () => {
  const { session, core } = await scriptedSession();
  const heard = [[], []];
  const [leave] = heard.map((kinds) =>
    core.feed.listen({ mirrors: () => false, session() {}, item: (_, { kind }) => kinds.push(kind) }),
  );
  await session.turn();
  await until(() => heard.every((kinds) => kinds.includes('turn')));
  leave();
  await session.turn();
  await until(() => heard[1].filter((kind) => kind === 'turn').length === 2);
  expect(heard[0].filter((kind) => kind === 'turn')).toHaveLength(1);
});
