import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { agentSession } from './agents.ts';
import { liveModel } from './live-model.ts';

/** Adds a line to `log` that says where it ran, by trying a write that the sandbox forbids. The gate cannot see that write. */
const WHERE = `if touch ~/probe 2> /dev/null; then place=outside; else place=inside; fi
echo "$1 $place" | tee -a "$(dirname "$0")/log"
`;

export const where = (name: string) => `sh where.sh ${name}`;

export function shimsOf(machine) {
  const folder = join(machine.data, 'sandbox');
  return readdirSync(folder).map((name) => join(folder, name, 'bash'));
}

/** A session of a real CLI with the sandbox on, and a model that the test plays call by call. */
export async function containedAgent(cli, { files = {}, settings = {}, ...options } = {}) {
  const world = await agentSession(cli, {
    ...options,
    files: { 'where.sh': WHERE, '.gitignore': 'log\n', ...files },
    settings: { sandbox: { enabled: true }, ...settings },
  });
  const { core, session, repo } = world;
  await session.reaches('idle');
  const live = liveModel(world);
  const read = (path: string) => readFileSync(resolve(repo, path), 'utf8');
  return {
    ...world,
    ...live,
    read,
    sh: (command: string) => live.run(cli.shell(command)),
    inHome: (name: string) => existsSync(resolve(world.machine.home, name)),
    /** Each run of `where`, in order. */
    log: () => (world.exists('log') ? read('log').trim().split('\n') : []),
    /** The audit log's decisions about calls of these kinds. */
    async audited(...kinds: string[]) {
      const entries = (await core.audit('call')).filter(({ subject }) => kinds.includes(subject.action.kind));
      return entries.map(({ decision }) =>
        [decision.outcome, 'by', decision.by, decision.place ?? []].flat().join(' '),
      );
    },
    warnings: async () =>
      (await session.items('notice')).filter(({ level }) => level !== 'info').map(({ message }) => message),
  };
}
