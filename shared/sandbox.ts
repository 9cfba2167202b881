import type { Problem } from './problem.ts';

/** Whether commands can be contained on this computer. */
export type SandboxStatus = { state: 'checking' | 'ready' } | { state: 'unavailable'; problem: Problem };

/** Where a command runs while the sandbox is on. */
export type Place = 'contained' | 'outside';

/** Something that the sandbox kept from a command, and that the person can allow for later ones. */
export type Blocked = { kind: 'host'; host: string; port: number } | { kind: 'folder'; path: string };

/** A server in the sandbox, and the port on this computer's loopback that leads to it. */
export interface PublishedPort {
  inside: number;
  host: number;
}

/** The boundary of one session, as the window lists it. Only paths that exist are named. */
export interface BoundaryListing {
  writable: string[];
  /** What commands see as `/tmp`. */
  scratch: string;
  /** Read-only, although they lie in a writable folder. */
  protected: string[];
  hidden: string[];
  /** The `Read` and `Edit` deny rules, which hold against scripts too. */
  denyRules: string[];
  /** The `Network` and `Outside` rules and session grants that allow a crossing. */
  allowRules: string[];
  /** The secret variables that commands get all the same. */
  variables: string[];
}

/** A first line with which a model asks to run a command outside. */
export const LEAVE_COMMENT = '# outside-sandbox:';

export const hostAndPort = ({ host, port }: { host: string; port: number }): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;
