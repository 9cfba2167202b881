import { ratio, percentile } from './figures.ts';
import { pause, repeat, withApp } from './rig/app.ts';
import { emptyProfile, largeProfile } from './rig/profiles.ts';
import { installReplay, record, spoken } from './rig/replay.ts';
import { END, markdown, paced } from './rig/texts.ts';

const [GAP_MS, SAMPLE, SESSIONS, KEYS] = [5, 1000, 20, 100];
const recordings = () =>
  record({
    short: () => [spoken(markdown(14_000, 2000))],
    long: () => [spoken(markdown(200_000, 28_000))],
    warm: () => [spoken(markdown(2000, 300))],
  });

async function turn(app, id: string, name: string) {
  const end = crypto.randomUUID().slice(0, 8);
  await Promise.all([app.tool('appears', end), app.send(id, `${name} ${end}`)]);
  await app.tool('inView', '.item-reply', end);
  await app.idle();
}

async function cpuOfReply(app, target, title: string) {
  const id = await app.launch(target, title);
  await turn(app, id, 'warm');
  await pause(4000);
  const before = app.cpuMs();
  await turn(app, id, 'short');
  await pause(1000);
  return app.cpuMs() - before;
}

/** The first and the last thousand deltas come at 200 a second and are measured. Those between come at once. */
async function* sampled(lines: string[], app, costs: number[]) {
  const [first, last] = [
    lines.findIndex((line) => line.includes('text_delta')),
    lines.findLastIndex((line) => line.includes('text_delta')),
  ];
  async function* sample(from: number) {
    await pause(4000);
    const before = app.cpuMs();
    yield* paced(lines.slice(from, from + SAMPLE), GAP_MS);
    costs.push((app.cpuMs() - before) / SAMPLE);
  }
  yield* lines.slice(0, first);
  yield* sample(first);
  yield* lines.slice(first + SAMPLE, last - SAMPLE);
  yield* sample(last - SAMPLE);
  yield* lines.slice(last);
}

/** From the system's time stamp on each key to the end of the frame that shows it. */
async function keyDelay({ page }) {
  await page.run(() => {
    window.delays = [];
    const field = document.querySelector('.composer textarea');
    field.focus();
    field.onkeydown = ({ timeStamp }) =>
      void window.bench.painted().then(() => window.delays.push(performance.now() - timeStamp));
  });
  const sent = [];
  for await (const text of paced([...'a'.repeat(KEYS)], 61))
    sent.push(page.send('Input.dispatchKeyEvent', { type: 'keyDown', text, key: text }));
  await Promise.all(sent);
  return percentile(await page.run(() => window.bench.painted().then(() => window.delays)), 95);
}

export async function measure() {
  const recorded = await recordings();
  const [empty, large] = [await emptyProfile(), await largeProfile()];
  let playLong;
  for (const { machine } of [empty, large])
    await installReplay(machine, recorded.hello, (text) => {
      const [name, end = END] = text.split(' ');
      const lines = recorded[name].map((line) => line.replace(END, end));
      return name === 'long' ? playLong(lines) : paced(lines, GAP_MS);
    });
  const fresh = ({ repos }) => ({ kind: 'new', repoPath: repos[0] });

  const all = await repeat(async (run) => ({
    fresh: await withApp(large.machine, (app) => cpuOfReply(app, fresh(large), `Fresh ${run}`)),
    late: await withApp(large.machine, (app) => cpuOfReply(app, { kind: 'resume', sessionId: 'Long' }, 'Long')),
    ...(await withApp(empty.machine, async (app) => {
      const [ids, costs] = [[await app.launch(fresh(empty), `Reply ${run}`)], []];
      playLong = (lines) => sampled(lines, app, costs);
      await turn(app, ids[0], 'warm');
      await turn(app, ids[0], 'long');

      while (ids.length < SESSIONS) ids.push(await app.launch(fresh(empty), `Typing ${run} ${ids.length}.`));
      await pause(4000);
      const quiet = await keyDelay(app);
      await Promise.all(ids.map((id) => app.send(id, 'short')));
      await app.tool('until', '.item-reply', 'Part 3');
      const loaded = await keyDelay(app);
      const { sessions } = JSON.parse(await app.tool('call', 'snapshot'));
      if (sessions.filter(({ state }) => state === 'working').length < SESSIONS)
        throw new Error('The load ended before the typing.');
      for (const id of ids) await app.tool('call', 'deleteSession', id);
      return { atStart: costs[0], atEnd: costs[1], quiet, loaded };
    })),
  }));
  return [
    ratio('CPU for one reply after 100,000 events, against a new session', 'ms', all.late, all.fresh, 1.15),
    ratio('CPU per delta at the end of a 200 KB reply, against its start', 'ms', all.atEnd, all.atStart, 1.5),
    ratio('Key press to paint, p95, while 20 sessions stream, against idle', 'ms', all.loaded, all.quiet, 2),
  ];
}
