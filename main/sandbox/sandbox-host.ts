import type { Blocked, PublishedPort } from '../../shared/sandbox.ts';
import type { DenyRules } from './denied-paths.ts';
import type { TakenBack } from './guard/take-back.ts';
import type { Destination, HostAnswer } from './host-requests.ts';

/** What a sandbox needs of the session that it serves. */
export interface SandboxHost {
  denyRules(): DenyRules;
  /** Changes whenever a deny or ask rule does. */
  restrictions(): string;
  /** Never rejects. Aborting the signal withdraws the question. */
  askHost(destination: Destination & { command?: string }, signal: AbortSignal): Promise<HostAnswer>;
  onBlocked(callId: string, blocked: Blocked[]): void;
  onTakenBack(taken: TakenBack[]): void;
  onPorts(ports: PublishedPort[]): void;
}
