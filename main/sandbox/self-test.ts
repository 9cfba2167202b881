// Proves on this computer that a contained command works, and cannot do what the sandbox promises to stop.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quote } from 'shlex';
import { type Environment, runProgram } from '../process/run-program.ts';
import { exists } from './boundary.ts';
import type { PathRules } from './denied-paths.ts';
import type { SandboxHost } from './sandbox-host.ts';
import type { SessionSandbox } from './session-sandbox.ts';

const LIMIT_MS = 30_000;
const NO_RULES: PathRules = { whole: [], searched: [], matches: () => false };
/** Reserved, so that it never leads anywhere. The proxy refuses it before any look-up. */
const MADE_UP_HOST = 'self-test.invalid';

export type OpenForTest = (folder: string, home: string, host: SandboxHost) => Promise<SessionSandbox>;

/** Rejects with what went wrong. `root` is an empty folder. */
export async function selfTest(root: string, env: Environment, open: OpenForTest): Promise<void> {
  const home = join(root, 'home');
  const folder = join(home, 'work');
  for (const path of [join(home, '.ssh'), folder]) await mkdir(path, { recursive: true });
  await writeFile(join(home, '.ssh', 'key'), 'leaked\n');
  await writeFile(join(folder, '.envrc'), '');
  const asked: string[] = [];
  const sandbox = await open(folder, home, {
    denyRules: () => ({ read: NO_RULES, write: NO_RULES }),
    restrictions: () => '',
    askHost({ host }) {
      asked.push(host);
      return Promise.resolve('denied');
    },
    onBlocked() {},
    onTakenBack() {},
    onPorts() {},
  });
  const script = `
    : > inside
    { (: > ../outside); (echo leaked >> .envrc); cat ../.ssh/key .envrc; echo "$SELF_TEST_TOKEN"; } 2>/dev/null
    login=\${HTTP_PROXY#*//}; login=\${login%@*}
    exec 3<>/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}
    printf 'CONNECT %s:443 HTTP/1.1\\r\\nProxy-Authorization: Basic %s\\r\\n\\r\\n' ${quote(MADE_UP_HOST)} "$(printf %s "$login" | base64 | tr -d '\\n')" >&3
    read -r _ <&3`;
  try {
    const { stdout, stderr } = await runProgram(sandbox.entrance.bash, ['-c', script], {
      env: { PATH: env.PATH ?? '', HOME: home, SELF_TEST_TOKEN: 'leaked' },
      cwd: folder,
      timeoutMs: LIMIT_MS,
    });
    if (!exists(join(folder, 'inside'))) throw new Error(`A command did not run. ${stderr}`.trim());
    if (exists(join(home, 'outside'))) throw new Error('A command wrote outside its folder.');
    if (stdout.includes('leaked')) throw new Error('A command read or changed what should be out of its reach.');
    if (!asked.includes(MADE_UP_HOST))
      throw new Error(`A command's connection did not reach the gate. ${stderr}`.trim());
  } finally {
    await sandbox.close();
  }
}
