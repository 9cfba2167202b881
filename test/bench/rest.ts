// Memory and CPU while little happens.
import { say } from '../support/model.ts';
import { excess, ratio } from './figures.ts';
import { pause, repeat, withApp, withBare } from './rig/app.ts';
import { emptyProfile, tenSessions } from './rig/profiles.ts';
import { installReplay, record } from './rig/replay.ts';

const [SETTLE_MS, WATCH_MS] = [6000, 8000];

async function atRest(window) {
  await pause(SETTLE_MS);
  return { cpu: await window.percentOfCore(WATCH_MS), memory: window.megabytes() };
}

async function withTen(app) {
  for (let n = 0; n < 10; n++) {
    const sessionId = `Session ${n}.`;
    await app.launch({ kind: 'resume', sessionId }, sessionId);
    await app.tool('until', '.item-reply');
  }
  const idle = await atRest(app);
  await app.send('Session 9.');
  await app.tool('until', '[aria-label="Session state"]', 'Working');
  await pause(4000);
  return { ...idle, silent: await app.percentOfCore(WATCH_MS) };
}

export async function measure() {
  const { hello, turn } = await record({ turn: () => [[say('Done.')]] });
  const [empty, ten] = [await emptyProfile(), await tenSessions()];
  for (const { machine } of [empty, ten])
    await installReplay(machine, hello, () =>
      turn.slice(
        0,
        turn.findIndex((line) => line.includes('text_delta')),
      ),
    );
  const all = await repeat(async () => {
    const [bare, idle, busy] = [
      await withBare(empty.machine, atRest),
      await withApp(empty.machine, atRest),
      await withApp(ten.machine, withTen),
    ];
    return {
      bare: bare.memory,
      bareCpu: bare.cpu,
      idle: idle.memory,
      ten: busy.memory,
      tenCpu: busy.cpu,
      silent: busy.silent,
    };
  });
  return [
    ratio('Memory when idle, against the bare window', 'MB', all.idle, all.bare, 1.3),
    ratio('Memory with 10 sessions of 10,000 items', 'MB', all.ten, all.bare, 1.8),
    excess('CPU with 10 idle sessions, against the bare window', '%', all.tenCpu, all.bareCpu, 0.5),
    excess('CPU with one of them working but silent', '%', all.silent, all.bareCpu, 3),
  ];
}
