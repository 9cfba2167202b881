// What many waiting requests cost the window, from their arrival to their withdrawal.
import { ratio } from './figures.ts';
import { pause, repeat, withApp } from './rig/app.ts';
import { emptyProfile } from './rig/profiles.ts';
import { installReplay, record } from './rig/replay.ts';

const [SESSIONS, FEW, MANY] = [4, 120, 480];

/** One at a time, so that no two share a frame. The space keeps the replay from waiting for an answer. */
async function* requests(count: number) {
  for (let n = 0; n < count; n++) {
    const id = crypto.randomUUID();
    const request = {
      subtype: 'can_use_tool',
      tool_name: 'Bash',
      tool_use_id: id,
      input: { command: `make part-${n}` },
    };
    yield ` ${JSON.stringify({ type: 'control_request', request_id: id, request })}`;
    await pause(20 * SESSIONS);
  }
}

async function pageCpuMs({ page }) {
  const { metrics } = await page.send('Performance.getMetrics');
  return 1000 * metrics.find(({ name }) => name === 'ThreadTime').value;
}

async function costOf(app, repoPath: string, count: number) {
  const ids = [];
  while (ids.length < SESSIONS) ids.push(await app.launch({ kind: 'new', repoPath }, `Asking ${ids.length}.`));
  await app.page.send('Performance.enable');
  const before = await pageCpuMs(app);
  await Promise.all(ids.map((id) => app.send(id, `${count / SESSIONS}`)));
  await app.tool('until', '.needs-you .count', `${count}`);
  for (const id of ids) await app.tool('call', 'stop', id);
  await app.tool('until', '.needs-you', 'Nothing is waiting');
  const cost = (await pageCpuMs(app)) - before;
  for (const id of ids) await app.tool('call', 'deleteSession', id);
  return cost;
}

export async function measure() {
  const [{ hello }, { machine, repos }] = [await record({ any: () => [] }), await emptyProfile()];
  await installReplay(machine, hello, (text) => requests(Number(text)));
  const all = await repeat(async () => ({
    few: await withApp(machine, (app) => costOf(app, repos[0], FEW)),
    many: await withApp(machine, (app) => costOf(app, repos[0], MANY)),
  }));
  return [ratio(`The window's CPU for ${MANY} waiting requests, against ${FEW}`, 'ms', all.many, all.few, MANY / FEW)];
}
