import { onTestFinished } from 'vitest';
import { startCore, testMachine, until } from './core.ts';
import { storeReplies } from './history.ts';
import { RELAY_TOKEN, startRelay } from './relay.ts';

/** The core, set up to deliver to a relay on loopback. */
export async function relayed(options = {}) {
  const machine = testMachine();
  const relay = await startRelay(machine);
  onTestFinished(() => relay.close());
  machine.settings({ relay: { url: relay.url } });
  const core = await startCore(machine, options);
  await core.sharing.setToken('relay', RELAY_TOKEN);
  const status = async () => (await core.sharing.status()).relay;
  const say = (id: string, ...texts: string[]) => storeReplies(core.store, id, texts);
  const drained = () => until(() => status().then(({ waiting, behind }) => waiting === 0 && !behind));
  const failed = () => until(async () => (await status()).problem);
  return { machine, relay, core, status, say, drained, failed };
}
