// What the sandbox needs of this computer, and what to tell the person when it is missing.
import { readFile } from 'node:fs/promises';
import { delimiter, isAbsolute } from 'node:path';
import which from 'which';
import { type Problem, ProblemError } from '../../shared/problem.ts';
import type { Environment } from '../process/run-program.ts';
import { pathFolders } from '../process/user-environment.ts';
import type { Programs } from './backend.ts';

const PACKAGES: Programs = {
  bash: 'bash',
  tee: 'coreutils',
  bwrap: 'bubblewrap',
  nsenter: 'util-linux',
  socat: 'socat',
};

/** Kernel settings that forbid what bubblewrap needs, each with its forbidding value. */
const RESTRICTIONS: [setting: string, value: string, problem: Problem][] = [
  [
    'kernel/apparmor_restrict_unprivileged_userns',
    '1',
    {
      message: 'AppArmor keeps programs from making user namespaces, as on Ubuntu 24.04, and the sandbox needs them.',
      hint: 'Run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, and put that line in /etc/sysctl.d to keep it. It applies to every program.',
    },
  ],
  [
    'kernel/unprivileged_userns_clone',
    '0',
    {
      message: 'User namespaces are switched off, and the sandbox needs them.',
      hint: 'Run `sudo sysctl kernel.unprivileged_userns_clone=1`.',
    },
  ],
  [
    'user/max_user_namespaces',
    '0',
    {
      message: 'User namespaces are switched off, and the sandbox needs them.',
      hint: 'Run `sudo sysctl user.max_user_namespaces=15000`.',
    },
  ],
];

export async function findPrograms(env: Environment, platform: NodeJS.Platform): Promise<Programs> {
  if (platform === 'darwin') return { bash: '/bin/bash', tee: '/usr/bin/tee', bwrap: '', nsenter: '', socat: '' };
  if (platform !== 'linux')
    throw new ProblemError({
      message: `The sandbox does not run on ${platform === 'win32' ? 'Windows' : platform}.`,
      hint: 'Every call still passes the gate. To have the sandbox on Windows, run Gatehouse in WSL 2.',
    });
  const path = pathFolders(env).filter(isAbsolute).join(delimiter);
  const programs = { ...PACKAGES };
  const missing: string[] = [];
  for (const name of Object.keys(PACKAGES) as (keyof Programs)[]) {
    const found = await which(name, { path, nothrow: true });
    if (found) programs[name] = found;
    else missing.push(PACKAGES[name]);
  }
  if (missing.length === 0) return programs;
  throw new ProblemError({
    message: `The sandbox needs ${missing.join(' and ')}, which ${missing.length > 1 ? 'are' : 'is'} not installed.`,
    hint: `On Debian or Ubuntu, run \`sudo apt-get install ${missing.join(' ')}\`. Then check again in Settings.`,
  });
}

/** Why the self-test may have failed. `read` takes a path under /proc/sys. */
export async function diagnose(
  detail: string,
  read = (setting: string): Promise<string> => readFile(`/proc/sys/${setting}`, 'utf8'),
): Promise<Problem> {
  for (const [setting, value, problem] of RESTRICTIONS)
    if ((await read(setting).catch(() => '')).trim() === value) return { ...problem, detail };
  return {
    message: 'The sandbox failed its self-test on this computer.',
    hint: 'On Linux it needs bubblewrap 0.5 or later, and user namespaces, which containers often forbid. Then check again in Settings.',
    detail,
  };
}
