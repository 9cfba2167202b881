// Starts the built app or the bare window, and reads what its processes use. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { connect } from '../../support/devtools.ts';
import { appEnvironment, electron } from '../../support/electron.ts';
import { projectRoot } from '../../support/machine.ts';
import { pageTools } from './page-tools.ts';

export { pause };
export const RUNS = Number(process.env.RUNS ?? 5);
export const now = () => performance.timeOrigin + performance.now();

/** Each name's results over all runs. The cases take turns, so that a drift in the machine touches them alike. */
export async function repeat(run: (index: number) => Promise<Record<string, number>>) {
  const samples: Record<string, number[]> = {};
  for (let index = 0; index < RUNS; index++)
    for (const [name, value] of Object.entries(await run(index))) (samples[name] ??= []).push(value);
  return samples;
}

function read(pid: number | string, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}
const statOf = (pid: number | string) => read(pid, 'stat').split(') ').at(-1).split(' ');

/** Electron's own processes, which leaves out the agents. */
function processesOf(root: number) {
  const children = Map.groupBy(readdirSync('/proc').map(Number).filter(Boolean), (pid) => Number(statOf(pid)[1]));
  const tree = [root];
  for (const pid of tree)
    tree.push(...(children.get(pid) ?? []).filter((child) => read(child, 'cmdline').includes('--type=')));
  return tree;
}

async function openWindow(machine, entry: string, inspect: boolean) {
  const flags = [...electron.flags, '--remote-debugging-port=0', ...(inspect ? ['--inspect=0'] : [])];
  const spawnedAt = now();
  const child = spawn(electron.binary, [...flags, entry], {
    env: appEnvironment(machine),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  let output = '';
  child.stderr.on('data', (text) => (output += text));
  // Attaching while it starts would slow it down.
  await pause(2000);
  let target;
  while (!target) {
    if (child.exitCode !== null) throw new Error(output);
    const host = /DevTools listening on ws:\/\/([^/]+)/.exec(output)?.[1];
    target =
      host && (await (await fetch(`http://${host}/json`)).json()).find(({ type, url }) => type === 'page' && url);
    if (!target) await pause(200);
  }
  const page = await connect(target.webSocketDebuggerUrl);
  const main = inspect && (await connect(/Debugger listening on (\S+)/.exec(output)[1]));
  // On a busy machine the window can still hold its first, empty document, which would take the tools with it.
  while (await page.run(() => location.href === 'about:blank')) await pause(200);
  await page.run(pageTools);
  const shownAt = await page.run(
    () =>
      new Promise((resolve) =>
        new PerformanceObserver((list) => resolve(performance.timeOrigin + list.getEntries()[0].renderTime)).observe({
          type: 'element',
          buffered: true,
        }),
      ),
  );
  const pids = () => processesOf(child.pid);
  const total = (of: (pid: number) => number) => pids().reduce((sum, pid) => sum + of(pid), 0);
  const cpuMs = () => total((pid) => 10 * (Number(statOf(pid)[11]) + Number(statOf(pid)[12])));
  return {
    page,
    main,
    pids,
    startMs: shownAt - spawnedAt,
    cpuMs,
    megabytes: () => total((pid) => Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))[1]) / 1024),
    async percentOfCore(ms: number) {
      const before = cpuMs();
      await pause(ms);
      return (100 * (cpuMs() - before)) / ms;
    },
    /** Calls one of the page's tools. */
    tool: (name: string, ...args) =>
      page.run(
        async (which, given) => {
          const value = await window.bench[which](...given);
          return value instanceof Element || value;
        },
        name,
        args,
      ),
    async close() {
      for (const connection of [page, main]) if (connection) connection.close();
      child.kill('SIGTERM');
      await exited;
    },
  };
}

async function using(window, work) {
  try {
    return await work(window);
  } catch (error) {
    const { data } = await window.page.send('Page.captureScreenshot');
    mkdirSync(join(projectRoot, 'test-results'), { recursive: true });
    writeFileSync(join(projectRoot, 'test-results/bench-failure.png'), data, 'base64');
    throw error;
  } finally {
    await window.close();
  }
}

export const withBare = async (machine, work) =>
  using(await openWindow(machine, join(import.meta.dirname, '../bare/main.mjs'), false), work);

export async function withApp(machine, work, { inspect = false } = {}) {
  const app = await openWindow(machine, projectRoot, inspect);
  const { tool } = app;
  const idle = () => tool('until', '[aria-label="Session state"]', 'Idle');
  const sessions = async () => JSON.parse(await tool('call', 'snapshot')).sessions;
  async function show(title: string) {
    await tool('click', '.brand');
    await tool('click', '.overview-row', title);
    await tool('until', 'h1', title);
  }
  const more = {
    idle,
    show,
    send: (sessionId: string, text = 'Go') => tool('call', 'send', { sessionId, text }),
    /** Starts or resumes a session beside any others, and shows it. It must be sandboxed, unless told otherwise. */
    async launch(target, title: string) {
      const alongside = (await sessions()).filter(({ state }) => state !== 'stopped').map(({ id }) => id);
      const { sessionId } = await tool('call', 'launch', { target, alongside });
      await tool('call', 'renameSession', { sessionId, title });
      await show(title);
      await idle();
      const { sandbox = false } = (await sessions()).find(({ id }) => id === sessionId);
      if (sandbox !== (target.sandbox ?? true)) throw new Error(`${title} has its sandbox ${sandbox ? 'on' : 'off'}.`);
      return sessionId;
    },
    /**
     * Returns a way to read the longest gap between two ticks of a 4 ms timer since this call, which can span several tasks,
     * and the page's longest task. The page reports none under 50 ms.
     */
    async watchStalls() {
      const watch = () => {
        clearInterval(globalThis.watching);
        let last = performance.now();
        globalThis.longest = 0;
        globalThis.watching = setInterval(
          () => (globalThis.longest = Math.max(globalThis.longest, -last + (last = performance.now()))),
          4,
        );
      };
      await Promise.all([app.page.run(watch), app.main.run(watch)]);
      await app.page.run(() => {
        window.tasks = [];
        new PerformanceObserver((list) =>
          window.tasks.push(...list.getEntries().map(({ duration }) => duration)),
        ).observe({ type: 'longtask' });
      });
      const longest = (where) => where.run(() => globalThis.longest);
      return async () => ({
        task: await app.page.run(() => Math.max(Math.min(50, globalThis.longest), ...window.tasks)),
        window: await longest(app.page),
        main: await longest(app.main),
      });
    },
  };
  return using({ ...app, ...more }, work);
}
