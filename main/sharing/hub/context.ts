import type { Clock } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import type { Core } from '../../core.ts';
import type { HubCalls } from '../sharing.ts';

/** How the audit log names this end. */
export const VIA_HUB = 'the hub';

export interface HubParts extends Pick<
  Core,
  'supervisor' | 'launcher' | 'pending' | 'repos' | 'settings' | 'git' | 'feed' | 'store'
> {
  version: string;
  clock: Clock;
  log: Log;
}

export interface HubContext extends HubParts {
  address: URL;
  key: string;
  calls: HubCalls;
}
