import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Push } from '../shared/contract.ts';
import type { Adapter } from './agents/adapter.ts';
import { acpAdapters } from './agents/acp/adapter.ts';
import { claudeAdapter } from './agents/claude/adapter.ts';
import { codexAdapter } from './agents/codex/adapter.ts';
import { copilotAdapter } from './agents/copilot/adapter.ts';
import { demoAdapter } from './agents/demo/adapter.ts';
import { AgentRegistry } from './agents/registry.ts';
import type { Clock } from './common/clock.ts';
import type { Log } from './common/log.ts';
import { homeOf, UserEnvironment } from './common/user-environment.ts';
import { Examiner } from './gate/examiner.ts';
import { Guardian } from './gate/guardian.ts';
import { PendingRequests } from './gate/pending.ts';
import { RuleBook } from './gate/rules/rule-book.ts';
import { Git } from './repos/git.ts';
import { RepoList } from './repos/repo-list.ts';
import { Feed } from './sessions/feed.ts';
import { Launcher } from './sessions/launcher.ts';
import { Supervisor } from './sessions/supervisor.ts';
import { SettingsFile } from './store/settings-file.ts';
import { Store } from './store/store.ts';

export interface CoreOptions {
  /** A real path. */
  dataFolder: string;
  storeWorker: string | URL;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  log: Log;
  push: (push: Push) => void;
}

/** Everything but the window. It needs no Electron, so tests run it in plain Node. */
export interface Core {
  home: string;
  store: Store;
  settings: SettingsFile;
  git: Git;
  repos: RepoList;
  agents: AgentRegistry;
  pending: PendingRequests;
  rules: RuleBook;
  examiner: Examiner;
  feed: Feed;
  supervisor: Supervisor;
  launcher: Launcher;
  close(): Promise<void>;
}

export async function openCore({ dataFolder, storeWorker, env, clock, log, push }: CoreOptions): Promise<Core> {
  const home = homeOf(env);
  const environment = new UserEnvironment(env, log);
  const store = new Store({ file: join(dataFolder, 'gatehouse.db') }, storeWorker);
  const settings = new SettingsFile({ file: join(dataFolder, 'settings.json'), store, clock, log });
  const git = new Git(() => environment.get());
  const hasSessions = (path: string): boolean => supervisor.all().some((session) => session.repoPath === path);
  const repos = new RepoList({ git, store, settings, home, hasSessions, clock, log, push });
  const demo = demoAdapter({ clock, git: (folder, args) => git.run(folder, args) });
  const agents = new AgentRegistry({
    adapters: ({ acpAgents }): Adapter[] => [
      claudeAdapter,
      codexAdapter,
      copilotAdapter,
      ...acpAdapters(acpAgents),
      demo,
    ],
    settings: () => settings.values,
    environment,
    log,
    onChange: (all) => push({ kind: 'agents', agents: all }),
  });
  const feed = new Feed(clock, push);
  const pending = new PendingRequests({
    opened: (request) => push({ kind: 'request-opened', request }),
    closed: ({ id }) => push({ kind: 'request-closed', id }),
  });
  const rules = new RuleBook(settings, store, home);
  const examiner = new Examiner({ rules, git, home, dataFolder, settings: () => settings.state });
  const guardian = new Guardian({ agents, clock, settings: () => settings.values });
  const supervisor = new Supervisor(
    {
      store,
      feed,
      pending,
      rules,
      examiner,
      guardian,
      clock,
      log,
      settings: () => settings.state,
      report: (problem) => push({ kind: 'problem', problem }),
      onTurnEnd: (session) => repos.refresh([session.repoPath]),
    },
    agents,
  );
  const launcher = new Launcher({ supervisor, agents, repos, examiner, store, clock, settings: () => settings.values });

  async function close(): Promise<void> {
    settings.close();
    repos.close();
    await Promise.all([supervisor.close(), agents.settled()]);
    await store.close();
  }

  try {
    await Promise.all([settings.open(), repos.open(), supervisor.open()]);
  } catch (error) {
    await close();
    throw error;
  }
  settings.onChange((state, before) => {
    push({ kind: 'settings', settings: state });
    supervisor.applySettings();
    if (!isDeepStrictEqual(state.values.roots, before.values.roots)) void repos.rescan();
    const agentsOf = ({ values }: typeof state): unknown => [values.agents, values.acpAgents];
    if (!isDeepStrictEqual(agentsOf(state), agentsOf(before))) void agents.detectAll();
  });
  return { home, store, settings, git, repos, agents, pending, rules, examiner, feed, supervisor, launcher, close };
}
