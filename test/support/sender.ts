// A process that writes history and delivers it, to be killed at any moment. It takes up where the last one ended.
import { systemClock } from '../../main/common/clock.ts';
import { storeReplies } from './history.ts';
import { openTestCore } from './open-core.ts';

const SPEED = 100;
const { machine, sessions, each } = JSON.parse(process.argv[2]);
const clock = { now: () => Date.now() * SPEED, after: (ms, action) => systemClock.after(ms / SPEED, action) };
const { store } = await openTestCore(machine, { clock });

for (const id of sessions) {
  for (let count; (count = await store.tables.items.count(id)) < each;)
    await storeReplies(
      store,
      id,
      Array.from({ length: 25 }, (_, index) => `${id} ${count + index}`),
    );
}
setInterval(() => {}, 1000);
