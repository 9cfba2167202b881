// What the gate adds to the real Claude Code.
import { bash, say } from '../support/model.ts';
import { alone, excess, median, ratio } from './figures.ts';
import { now, pause, repeat, withApp } from './rig/app.ts';
import { bareDriver } from './rig/bare-driver.ts';
import { spoken, withRealClaude } from './rig/replay.ts';
import { END, markdown, paced } from './rig/texts.ts';

const [ASKS, CALLS, FRAME_MS] = [7, 100, 1000 / 60];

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

async function throughBare({ machine, model, repo }) {
  const driver = await bareDriver(machine, repo);
  await driver.turn();
  const bareAsk = await delay(model, async () => (await driver.turn('ask')).askedAt);
  const bareCalls = await hundred(model, () => driver.turn());
  driver.close();
  return { bareAsk, bareCalls };
}

const throughApp = ({ machine, model, repo }, run: number) =>
  withApp(machine, async (app) => {
    const id = await app.launch({ kind: 'new', repoPath: repo }, `Run ${run}`);
    const seen = async (text: string) => (await Promise.all([app.tool('appears', text), app.send(id)]))[0];
    await seen('Finished in');
    const ask = await delay(model, async () => {
      const paintedAt = await seen('Allow once');
      await app.tool('click', 'dialog button[aria-disabled="false"]', 'Allow once');
      await app.idle();
      return paintedAt;
    });
    const calls = await hundred(model, () => seen('All touched'));
    const audited = await app.tool('call', 'auditRows', { filter: { sessionId: id, by: 'rule' } });
    if (audited.length !== CALLS) throw new Error(`${audited.length} calls were audited.`);

    await app.idle();
    let before;
    model.replies([
      { ...spoken(paced(markdown(14_000, 2000), 5))[0], before: () => pause(4000).then(() => (before = app.cpuMs())) },
    ]);
    await seen(END);
    await pause(1000);
    return { ask, calls, stream: (app.cpuMs() - before) / 1000 };
  });

async function contained({ machine, model, repo }, run: number) {
  const driver = await bareDriver(machine, repo, { contained: true });
  model.replies([bash('touch warm')]);
  await driver.turn();
  const bareContained = await hundred(model, () => driver.turn());
  driver.close();
  return withApp(machine, async (app) => {
    const id = await app.launch({ kind: 'new', repoPath: repo, sandbox: true }, `Contained ${run}`);
    const seen = (text: string) => Promise.all([app.tool('appears', text), app.send(id)]);
    model.replies([bash('touch warm')]);
    await seen('Finished in');
    const inSandbox = await hundred(model, () => seen('All touched'));
    const audited = await app.tool('call', 'auditRows', { filter: { sessionId: id, by: 'sandbox' } });
    if (audited.length < CALLS) throw new Error(`${audited.length} calls were contained.`);
    return { bareContained, inSandbox };
  });
}

export const measure = () =>
  withRealClaude(async (world) => {
    world.machine.settings({ rules: { allow: ['Bash(touch *)'] } });
    const all = await repeat(async (run) => ({
      ...(await throughBare(world)),
      ...(await throughApp(world, run)),
      ...(await contained(world, run)),
    }));
    return [
      excess("Model's tool call to a painted modal, against the bare driver", 'ms', all.ask, all.bareAsk, 2 * FRAME_MS),
      ratio('A turn of 100 calls allowed by rule, against the bare driver', 'ms', all.calls, all.bareCalls, 1.1),
      ratio(
        'The same in the sandbox, against the driver with bare bubblewrap',
        'ms',
        all.inSandbox,
        all.bareContained,
        1.1,
      ),
      alone('CPU for a 10 s reply of 2,000 deltas from the real CLI', 's', all.stream),
    ];
  });
