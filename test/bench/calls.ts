// What the gate adds to the real Claude Code.
import { bash, say } from '../support/model.ts';
import { alone, excess, median, ratio } from './figures.ts';
import { now, pause, repeat, withApp } from './rig/app.ts';
import { bareDriver } from './rig/bare-driver.ts';
import { spoken, withRealClaude } from './rig/replay.ts';
import { END, markdown, paced } from './rig/texts.ts';

const [ASKS, CALLS, FRAME_MS] = [7, 100, 1000 / 60];
/** The end of a turn starts a checkpoint and a look at the repository, which belong to that turn. */
const SETTLE_MS = 1000;

/** The median time from the model's call to whatever `ask` returns the time of. */
export async function delay(model, ask: () => Promise<number>) {
  const delays = [];
  for (let n = 0; n < ASKS; n++) {
    let emittedAt;
    model.replies([{ ...bash(`mkdir -p asked-${n}`), before: () => pause(500).then(() => (emittedAt = now())) }]);
    delays.push((await ask()) - emittedAt);
  }
  return median(delays);
}

async function hundred(model, turn: () => Promise<unknown>) {
  model.replies(...Array.from({ length: CALLS }, (_, n) => [bash(`touch file-${n}`)]), [say('All touched')]);
  const started = now();
  await turn();
  return now() - started;
}

async function bareHundred({ machine, model, repo }, contained: boolean) {
  const driver = await bareDriver(machine, repo, { contained });
  model.replies([bash('touch warm')]);
  await driver.turn();
  const time = await hundred(model, () => driver.turn());
  driver.close();
  return time;
}

async function bareDelay({ machine, model, repo }) {
  const driver = await bareDriver(machine, repo);
  await driver.turn();
  const time = await delay(model, async () => (await driver.turn('ask')).askedAt);
  driver.close();
  return time;
}

/** A session after its first turn. `seen` starts another turn, and returns when some text was painted. */
const inSession = ({ machine, model, repo }, sandbox: boolean, work) =>
  withApp(machine, async (app) => {
    const id = await app.launch({ kind: 'new', repoPath: repo, sandbox }, crypto.randomUUID());
    const seen = async (text: string) => (await Promise.all([app.tool('appears', text), app.send(id)]))[0];
    model.replies([bash('touch warm')]);
    await seen('Finished in');
    await pause(SETTLE_MS);
    return work({ app, id, seen });
  });

const appHundred = (world, sandbox: boolean) =>
  inSession(world, sandbox, async ({ app, id, seen }) => {
    const time = await hundred(world.model, () => seen('All touched'));
    const audited = await app.tool('call', 'auditRows', { filter: { sessionId: id } });
    const allowed = audited.filter(({ decision }) => decision?.by === (sandbox ? 'sandbox' : 'rule')).length;
    if (allowed < CALLS) throw new Error(`${allowed} calls were allowed.`);
    return time;
  });

const delayAndStream = (world) =>
  inSession(world, true, async ({ app, seen }) => {
    const { model } = world;
    const ask = await delay(model, async () => {
      const paintedAt = await seen('Allow once');
      await app.tool('click', 'dialog button[aria-disabled="false"]', 'Allow once');
      await app.idle();
      return paintedAt;
    });
    let before;
    model.replies([
      { ...spoken(paced(markdown(14_000, 2000), 5))[0], before: () => pause(4000).then(() => (before = app.cpuMs())) },
    ]);
    await seen(END);
    await pause(1000);
    return { ask, stream: (app.cpuMs() - before) / 1000 };
  });

export const measure = () =>
  withRealClaude(async (world) => {
    const all = await repeat(async () => ({
      bareAsk: await bareDelay(world),
      ...(await delayAndStream(world)),
      bareCalls: await bareHundred(world, false),
      calls: await appHundred(world, false),
      bareContained: await bareHundred(world, true),
      contained: await appHundred(world, true),
    }));
    return [
      excess("Model's tool call to a painted modal, against the bare driver", 'ms', all.ask, all.bareAsk, 2 * FRAME_MS),
      ratio('A turn of 100 calls allowed by rule, against the bare driver', 'ms', all.calls, all.bareCalls, 1.1),
      ratio(
        'The same in the sandbox, against the driver with bare bubblewrap',
        'ms',
        all.contained,
        all.bareContained,
        1.1,
      ),
      alone('CPU for a 10 s reply of 2,000 deltas from the real CLI', 's', all.stream),
    ];
  });
