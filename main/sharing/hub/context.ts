import type { Clock } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import type { PendingRequests } from '../../gate/pending.ts';
import type { Network } from '../../process/network.ts';
import type { Git } from '../../repos/git.ts';
import type { RepoList } from '../../repos/repo-list.ts';
import type { Launcher } from '../../sessions/launch/launcher.ts';
import type { Feed } from '../../sessions/record/feed.ts';
import type { Supervisor } from '../../sessions/supervisor.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Store } from '../../store/store.ts';

/** How the audit log says that an answer or a launch came from the hub. */
export const VIA_HUB = 'the hub';

export interface HubParts {
  supervisor: Supervisor;
  launcher: Launcher;
  pending: PendingRequests;
  repos: RepoList;
  settings: SettingsFile;
  git: Git;
  feed: Feed;
  store: Store;
  network: Network;
  version: string;
  clock: Clock;
  log: Log;
}

export interface HubListener {
  /** The connection has come up or gone down. */
  changed: () => void;
  /** The hub can take records again. */
  reachable: () => void;
  rotateKey: (key: string) => void;
}

export interface HubContext extends HubParts {
  address: URL;
  key: string;
  listener: HubListener;
}
