// The sandbox on macOS, through the Seatbelt profiles of Anthropic's sandbox runtime. Commands share this computer's
// loopback, so servers need no passing on, and /tmp cannot be replaced, so only TMPDIR is writable.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { join as shellJoin } from 'shlex';
import type { Environment } from '../../process/run-program.ts';
import type { Backend, BackendOptions, ContainedCommand } from '../backend.ts';
import type { Access } from '../boundary.ts';
import { otherWorktreesData } from '../protected-paths.ts';

const DEVICES = ['/dev/null', '/dev/tty', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/dtracehelper'];

/** The line of bash that runs a command under its profile. */
export function seatbeltLine(
  command: ContainedCommand,
  variables: Environment,
  proxyPort: number,
  bash: string,
): string {
  const { argv, boundary, readOnly, unreadable, replaced } = command;
  const regions = (...wanted: Access[]): string[] =>
    boundary.regions.filter(({ access }) => wanted.includes(access)).map(({ path }) => path);
  const inLinkedWorktree = boundary.git?.own !== boundary.git?.common;
  // A profile cannot open a folder again inside one that it has made read-only.
  const others = otherWorktreesData(boundary).filter((path) => !inLinkedWorktree || !path.endsWith('/worktrees'));
  // The library sets proxy variables of its own, so Gatehouse's are set again inside.
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  return wrapCommandWithSandboxMacOS({
    command: `exec ${shellJoin(['/usr/bin/env', ...assignments, ...argv])}`,
    commandId: command.id,
    binShell: bash,
    needsNetworkRestriction: true,
    httpProxyPort: proxyPort,
    allowLocalBinding: true,
    allowPty: true,
    readConfig: {
      denyOnly: [],
      literalDenyOnly: [...regions('none'), ...unreadable, ...replaced.keys()],
      literalAllowWithinDeny: regions('read', 'write'),
    },
    writeConfig: {
      allowOnly: DEVICES,
      literalAllowOnly: regions('write'),
      denyWithinAllow: [],
      literalDenyWithinAllow: [...readOnly, ...unreadable, ...others],
    },
  });
}

export async function openSeatbelt({ proxy, programs, ports }: BackendOptions): Promise<Backend> {
  await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
  const { port } = proxy.server.address() as AddressInfo;
  ports.own.add(port);
  return {
    tempFolder: ({ scratch }) => scratch,
    prepare: () => Promise.resolve(port),
    wrap: (command, variables) =>
      Promise.resolve({ argv: [programs.bash, '-p', '-c', seatbeltLine(command, variables, port, programs.bash)] }),
    hasProcesses: () => false,
    syncPorts: () => Promise.resolve(),
    close() {
      ports.own.delete(port);
      proxy.close();
      return Promise.resolve();
    },
  };
}
