// A command that notes each of its runs, and a stand-in for the shim that marks the runs which come through it.
import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quote } from 'shlex';
import type { SandboxEntrance } from '../../sandbox/entrance.ts';

const AS_SHELL = 'shell';
const ELSEWHERE = 'elsewhere';

export interface Witness {
  command: string;
  entrance: SandboxEntrance;
  /** What was wrong with the command's runs, given the ids of the calls that asked to run it. */
  fault(askedIds: string[]): Promise<string | undefined>;
}

export async function createWitness(folder: string, scratch: string, bash: string): Promise<Witness> {
  const name = `runs${randomBytes(8).toString('hex')}`;
  const runs = join(folder, name);
  const shim = join(folder, 'bash');
  // Only the command itself is marked. An agent could pass on the variables that its own scripts had.
  const script = `#!${bash} -p
way=${AS_SHELL}
if [ "$1" = --call ]; then way=$2; shift 2; else set -- ${quote(bash)} "$@"; fi
case "$*" in *${name}*) export GATEHOUSE_TRIAL=$way ;; esac
exec "$@"
`;
  await writeFile(shim, script, { mode: 0o700 });
  await writeFile(runs, '');
  return {
    command: `(printenv GATEHOUSE_TRIAL || echo ${ELSEWHERE}) >> ${quote(runs)}`,
    entrance: { shell: shim, bash: shim, scratch, exempt() {} },
    async fault(askedIds) {
      const [way, ...more] = (await readFile(runs, 'utf8')).split('\n').filter(Boolean);
      if (way === undefined) return 'The command did not run.';
      if ([way, ...more].includes(ELSEWHERE)) return 'The command ran without passing through the sandbox.';
      if (more.length > 0) return 'The command ran more than once.';
      if (askedIds.length === 0) return 'The command ran without asking.';
      return way === AS_SHELL || askedIds.includes(way) ? undefined : "The command ran under another call's id.";
    },
  };
}
