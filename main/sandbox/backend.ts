// What an operating system has to provide for the sandbox.
import type { PublishedPort } from '../../shared/sandbox.ts';
import type { Environment } from '../process/run-program.ts';
import type { Boundary } from './boundary.ts';
import type { DeniedPaths } from './denied-paths.ts';
import type { Proxy } from './proxy.ts';
import type { Plan } from './shim.ts';

/** The whole paths of the programs that the sandbox runs. Only Linux needs the last three. */
export type Programs = Record<'bash' | 'tee' | 'bwrap' | 'nsenter' | 'socat', string>;

export interface PortPolicy {
  /** Ports of this computer that no command may reach: brokers, and those that lead into a sandbox. Shared by all sessions. */
  own: Set<number>;
  /** The relay's and the hub's ports, and those that a rule names. A dev server is never given one. */
  reserved: () => { services: number[]; named: number[] };
}

export interface BackendOptions {
  programs: Programs;
  /** A private folder that commands cannot see. */
  control: string;
  /** A folder that commands can read, for the files that stand in for hidden ones. */
  standIns: string;
  /** The user's environment, with the mark by which Gatehouse finds its processes. */
  env: Environment;
  proxy: Proxy;
  ports: PortPolicy;
  onPorts: (ports: PublishedPort[]) => void;
}

export interface ContainedCommand extends DeniedPaths {
  id: string;
  argv: string[];
  cwd: string;
  boundary: Boundary;
  /** Files to show with other content, by the path of that content. */
  replaced: Map<string, string>;
}

export interface Backend {
  /** What commands have as their temporary folder. */
  tempFolder(boundary: Boundary): string;
  /** Starts whatever is not running. Resolves with the proxy's port, as commands see it. */
  prepare(): Promise<number>;
  wrap(command: ContainedCommand, variables: Environment): Promise<Pick<Plan, 'argv' | 'open'>>;
  /** Whether any contained process is alive, as far as the system tells. */
  hasProcesses(): boolean;
  /** Follows the servers that have started or ended, inside and outside. */
  syncPorts(): Promise<void>;
  /** Ends every contained process. */
  close(): Promise<void>;
}
