import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { ALLOW, startCore, testMachine, until } from './core.ts';
import { writeFiles } from './machine.ts';
import { runs, scriptedAgent } from './scripted-agent.ts';

/** A web server on this computer's loopback that keeps the path of each request. */
export async function loopbackServer(respond = (_request, response) => response.end('hello')) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    respond(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, requests };
}

/** Ways to run commands in one session of a scripted agent. */
export function commandsIn(core, agent, session) {
  const { folder } = session.current();
  async function start(command: string, options = {}) {
    agent.plays(runs(command, options));
    await session.send('Go');
  }
  async function result() {
    await session.reaches('idle');
    return agent.results.at(-1);
  }
  /** Runs a command that must ask nothing. */
  async function run(command: string, options = {}) {
    const before = agent.results.length;
    await start(command, options);
    await until(() => !['starting', 'working'].includes(session.current().state));
    const [request] = core.pending.of(session.id);
    if (request) throw new Error(`${command} asked: ${request.why} ${JSON.stringify(request.risk.reasons)}`);
    if (agent.results.length === before) throw new Error(`${command} did not run: ${agent.refusals.at(-1)}`);
    return agent.results.at(-1);
  }
  return {
    start,
    result,
    run,
    /** Runs bash from a file, so that the gate cannot read it and only the sandbox holds it. */
    script(source: string) {
      writeFiles(folder, { 'script.sh': source });
      return run('bash script.sh');
    },
    /** Runs a command that asks once, with this answer. */
    async answered(command: string, answer = ALLOW) {
      await start(command);
      const request = await session.answer(answer);
      return { request, ...(await result()) };
    },
    exists: (path: string) => existsSync(resolve(folder, path)),
    read: (path: string) => readFileSync(resolve(folder, path), 'utf8'),
  };
}

/** A session of the scripted agent, with the sandbox on. `prepare` can return another folder to work in. */
export async function containedSession({
  files = {},
  home = {},
  env = {},
  settings = {},
  mode = undefined,
  prepare = (): string | void => {},
} = {}) {
  const machine = testMachine();
  Object.assign(machine.env, env);
  writeFiles(machine.home, home);
  machine.settings({ defaultAgent: 'scripted', ...settings, sandbox: { enabled: true, ...settings.sandbox } });
  const repo = machine.repo('app', files);
  const folder = prepare(machine, repo) ?? repo;
  const agent = scriptedAgent();
  const core = await startCore(machine, { adapters: () => [agent.adapter] });
  const session = await core.launch(folder, { mode });
  await session.reaches('idle');
  if (!session.current().sandbox) throw new Error(JSON.stringify(await session.items('notice')));
  return { machine, repo, folder, agent, core, session, ...commandsIn(core, agent, session) };
}
