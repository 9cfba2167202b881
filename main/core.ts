import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Push } from '../shared/contract.ts';
import type { Problem } from '../shared/problem.ts';
import { isLive } from '../shared/session.ts';
import type { Settings } from '../shared/settings.ts';
import type { TerminalOutput } from '../shared/terminal.ts';
import type { Adapter, AdapterTools } from './agents/adapter.ts';
import { ProcessTree } from './process/process-tree.ts';
import { AgentRegistry } from './agents/registry.ts';
import { Proofs } from './agents/trial/proofs.ts';
import type { Clock } from './common/clock.ts';
import type { Log } from './common/log.ts';
import { isWithin } from './common/paths.ts';
import type { Redactor } from './common/redactor.ts';
import { Network, type SystemProxy } from './process/network.ts';
import type { Spawner } from './process/spawner.ts';
import { homeOf, UserEnvironment } from './process/user-environment.ts';
import { PolicyEvaluator } from './gate/policy-evaluator.ts';
import { Guardian } from './gate/guardian.ts';
import { PendingRequests } from './gate/pending.ts';
import { RuleBook } from './gate/rule-book.ts';
import { Sharing } from './sharing/sharing.ts';
import { Checkpoints } from './repos/checkpoints/checkpoints.ts';
import { Commits } from './repos/commits.ts';
import { FileFinder } from './repos/file-finder.ts';
import { trustIn } from './repos/filter-trust.ts';
import { Git } from './repos/git.ts';
import { Gh } from './repos/github/gh.ts';
import { PullRequests } from './repos/github/pull-requests.ts';
import { Merges } from './repos/merges.ts';
import { Operations } from './repos/operations.ts';
import { RepoList } from './repos/repo-list.ts';
import { BranchOperations } from './repos/branch-operations.ts';
import { Reviews } from './repos/review/reviews.ts';
import { Updates } from './repos/updates.ts';
import { WorktreePorts } from './repos/worktree-ports.ts';
import { WorktreePulls } from './repos/worktree-pulls.ts';
import { WorktreeSources } from './repos/worktree-sources.ts';
import { Worktrees } from './repos/worktrees.ts';
import { ExposedFolders } from './sandbox/exposed-folders.ts';
import { FolderEnvironments } from './sandbox/folder-environments.ts';
import { servicePorts } from './sandbox/service-ports.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';
import { SandboxAccess } from './sessions/run/sandbox-access.ts';
import { Breaker } from './sessions/run/breaker.ts';
import { Feed } from './sessions/record/feed.ts';
import { CommandTabs, wantsSandbox } from './sessions/launch/command-tabs.ts';
import { Launcher } from './sessions/launch/launcher.ts';
import { RepoCommands } from './sessions/launch/repo-commands.ts';
import { SetUps } from './sessions/launch/set-ups.ts';
import { isMoveTrusted } from './sessions/launch/trust.ts';
import { tellOfRestore } from './sessions/restore-notices.ts';
import { WorkTracker } from './sessions/branches/work-tracker.ts';
import { Supervisor } from './sessions/supervisor.ts';
import { Backups } from './store/backups.ts';
import { StoreHealth } from './store/health.ts';
import { SearchIndex } from './store/search-index.ts';
import { SettingsFile } from './settings/settings-file.ts';
import type { Store } from './store/store.ts';
import { type Cipher, Tokens } from './settings/tokens.ts';
import type { StartHost } from './terminal/host-protocol.ts';
import { Terminals } from './terminal/terminals.ts';

const LEFTOVER_GRACE_MS = 500;

export interface CoreOptions {
  /** A real path. */
  dataFolder: string;
  /** The core closes it. */
  store: Store;
  env: NodeJS.ProcessEnv;
  adapters: (settings: Settings, tools: AdapterTools) => Adapter[];
  spawner: Spawner;
  clock: Clock;
  log: Log;
  redactor: Redactor;
  cipher?: Cipher;
  systemProxy?: SystemProxy;
  version: string;
  push: (push: Push) => void;
  terminal: { startHost: StartHost; onOutput: (output: TerminalOutput) => void };
}

/** Everything but the window. It needs no Electron, so tests run it in plain Node. */
export interface Core {
  home: string;
  clock: Clock;
  dataFolder: string;
  environment: UserEnvironment;
  network: Network;
  store: Store;
  search: SearchIndex;
  health: StoreHealth;
  backups: Backups;
  settings: SettingsFile;
  git: Git;
  operations: Operations;
  repos: RepoList;
  worktrees: Worktrees;
  sources: WorktreeSources;
  worktreePulls: WorktreePulls;
  checkpoints: Checkpoints;
  reviews: Reviews;
  branches: BranchOperations;
  commits: Commits;
  merges: Merges;
  updates: Updates;
  pulls: PullRequests;
  tracker: WorkTracker;
  files: FileFinder;
  agents: AgentRegistry;
  pending: PendingRequests;
  rules: RuleBook;
  policy: PolicyEvaluator;
  sandboxes: Sandboxes;
  sandboxAccess: SandboxAccess;
  feed: Feed;
  supervisor: Supervisor;
  launcher: Launcher;
  repoCommands: RepoCommands;
  commandTabs: CommandTabs;
  setUps: SetUps;
  sharing: Sharing;
  terminals: Terminals;
  close(): Promise<void>;
}

export async function openCore({
  dataFolder,
  store,
  env,
  adapters,
  spawner,
  clock,
  log,
  redactor,
  cipher,
  systemProxy,
  version,
  push,
  terminal,
}: CoreOptions): Promise<Core> {
  const home = homeOf(env);
  const environment = new UserEnvironment(env, log);
  const network = new Network(() => environment.get(), systemProxy);
  const told = new Set<string>();
  /** A person who leaves an `.envrc` blocked on purpose should not hear of it at every launch. */
  function reportOnce(problem: Problem): void {
    log.warn(problem.message);
    if (!told.has(problem.message)) push({ kind: 'problem', problem });
    told.add(problem.message);
  }
  const exposed = new ExposedFolders(join(dataFolder, 'sandboxed-folders.json'), clock);
  const folders = new FolderEnvironments({
    exposed,
    wantsSandbox: (folder) =>
      supervisor.all().some((session) => session.folder === folder && isLive(session.state) && wantsSandbox(session)),
    report: reportOnce,
  });
  const { file } = store;
  const backups = new Backups({ store, file, clock, log, report: (problem) => push({ kind: 'problem', problem }) });
  const health = new StoreHealth(store, clock, (problem) => {
    push({ kind: 'storage', problem });
    supervisor.pause(problem !== undefined);
  });
  let swept: Promise<unknown> | undefined;
  // Ends what the last run left behind. It must finish before any CLI starts, since new processes get the same mark.
  const sweep = (): Promise<unknown> =>
    (swept ??= ProcessTree.leftBy(dataFolder)
      .end(LEFTOVER_GRACE_MS)
      .then((count) => count > 0 && log.info(`Ended ${count} processes that the last run left.`)));
  const settings = new SettingsFile({ file: join(dataFolder, 'settings.json'), store, clock, log });
  const git = new Git(
    () => environment.get(),
    (filters) => trustIn(store, filters),
  );
  const operations = new Operations(store, (problem) => push({ kind: 'problem', problem }));
  const gh = new Gh(() => environment.get());
  const pulls = new PullRequests(gh);
  const branches = new BranchOperations(git, operations, gh);
  const commits = new Commits(git, operations);
  const merges = new Merges(git, operations);
  const updates = new Updates(git, operations, merges);
  const hasSessions = (path: string): boolean => supervisor.all().some((session) => session.repoPath === path);
  const onRefresh = (path: string): Promise<void> => worktrees.discover(path);
  const repos = new RepoList({ git, store, settings, home, hasSessions, onRefresh, clock, log, push });
  const worktrees: Worktrees = new Worktrees({
    git,
    operations,
    store,
    home,
    dataFolder,
    settings: () => settings.values,
    inUse: (path) => supervisor.running().some(({ folder }) => isWithin(path, folder)),
    isRepository: (path) => repos.originOf(path) !== undefined,
    onChange: (all) => push({ kind: 'worktrees', worktrees: all }),
  });
  const ports = new WorktreePorts(worktrees);
  const sources = new WorktreeSources(git, worktrees);
  const checkpoints = new Checkpoints({
    git,
    store,
    operations,
    clock,
    log,
    dataFolder,
    mostBytes: () => settings.values.checkpointMegabytes * 1e6,
    onChange: (sessionId) => push({ kind: 'checkpoints', sessionId }),
    async onRestored(restored) {
      await tellOfRestore(supervisor, restored);
      repos.refresh([supervisor.session(restored.place.id).repoPath]);
      tracker.filesChanged(restored.place.id);
    },
  });
  const search = new SearchIndex(store, clock);
  const agents = new AgentRegistry({
    adapters: (values) => adapters(values, { clock, git: (folder, args) => git.run(folder, args) }),
    spawner,
    settings: () => settings.values,
    environment: {
      get: () => sweep().then(() => environment.get()),
      forget: () => environment.forget(),
      problem: () => environment.problem(),
    },
    inFolder: (...place) => folders.outside(...place),
    log,
    redactor,
    dataFolder,
    onChange: (all) => push({ kind: 'agents', agents: all }),
  });
  const feed = new Feed(clock, push);
  const pending = new PendingRequests({
    opened: (request) => push({ kind: 'request-opened', request }),
    closed: ({ id }) => push({ kind: 'request-closed', id }),
  });
  const rules = new RuleBook(settings, store, home);
  const policy = new PolicyEvaluator({
    rules,
    git,
    environment: () => environment.get(),
    home,
    dataFolder,
    settings: () => settings.state,
  });
  const guardian = new Guardian({ agents, clock, settings: () => settings.values });
  const sandboxes = new Sandboxes({
    appEnv: env,
    environment: () => sweep().then(() => environment.get()),
    platform: process.platform,
    dataFolder,
    settings: () => settings.values,
    reservedPorts: () => ({ services: servicePorts(settings.values), named: rules.localPorts() }),
    git: (folder, args, input) => git.exec(folder, args, { input }),
    clock,
    log,
    onStatus: (status) => push({ kind: 'sandbox', status }),
    sessions: { network, exposed, report: reportOnce },
  });
  const proofs = new Proofs({ agents, store, log });
  const sandboxAccess = new SandboxAccess(sandboxes, proofs);
  const supervisor: Supervisor = new Supervisor({
    sandboxes,
    sandboxAccess,
    agents,
    breaker: new Breaker(),
    worktrees,
    ports,
    isMoveTrusted: (...move) => isMoveTrusted({ store, worktrees }, ...move),
    checkpoints,
    store,
    feed,
    pending,
    rules,
    policy,
    guardian,
    clock,
    log,
    settings: () => settings.state,
    report: (problem) => push({ kind: 'problem', problem }),
    onTurnEnd(session) {
      repos.refresh([session.repoPath]);
      tracker.filesChanged(session.id);
    },
  });
  const recordedBase = (folder: string): string | undefined => worktrees.at(folder)?.base;
  const tracker: WorkTracker = new WorkTracker({ supervisor, git, pulls, store, clock, log, recordedBase });
  const terminals = new Terminals({
    ...terminal,
    async environment(folder, isShell) {
      const user = await sweep().then(() => environment.get());
      return { ...(isShell ? user : await folders.outside(folder, user)), ...(await ports.variables(folder)) };
    },
    dataFolder,
    onChange: (panels) => push({ kind: 'terminals', panels }),
    report: (problem) => push({ kind: 'problem', problem }),
  });
  const commands = new RepoCommands(settings, worktrees, home);
  const tabs = new CommandTabs({ supervisor, commands, worktrees, ports, terminals, store });
  const setUps = new SetUps({ supervisor, commands, tabs, terminals, worktrees, clock, log });
  const launcher = new Launcher({
    setUps,
    supervisor,
    git,
    agents,
    repos,
    worktrees,
    policy,
    sandboxAccess,
    store,
    clock,
    settings: () => settings.values,
  });

  const sharing = new Sharing({
    store,
    settings,
    clock,
    log,
    push,
    network,
    tokens: new Tokens(join(dataFolder, 'tokens.json'), cipher, redactor),
    async connectHub(url, key, listener) {
      const { HubBridge } = await import('./sharing/hub/bridge.ts');
      return new HubBridge(
        { supervisor, launcher, pending, repos, settings, git, feed, store, network, version, clock, log },
        url,
        key,
        listener,
      );
    },
  });

  async function close(): Promise<void> {
    settings.close();
    repos.close();
    // Before the sessions, which an operation tells of its outcome.
    await Promise.all([operations.close(), tracker.close()]);
    await Promise.all([supervisor.close(), terminals.close(), agents.settled(), sandboxes.settled(), sweep()]);
    // After the sessions, which would take a trial that is cut short for one that failed.
    await Promise.all([proofs.close(), sharing.close(), checkpoints.settled()]);
    network.close();
    search.close();
    health.close();
    await backups.close();
    await store.close();
  }

  try {
    const [loss] = await Promise.all([
      store.settled(),
      settings.open(),
      repos.open(),
      worktrees.open(),
      supervisor.open().then(() => setUps.open()),
    ]);
    if (loss) push({ kind: 'problem', problem: loss });
    operations.recover(
      [
        commits.kind,
        merges.kind,
        branches.kind,
        updates.kind,
        worktrees.creation,
        worktrees.removal,
        checkpoints.restores.operation,
      ],
      sweep,
    );
    backups.start();
    void sharing.apply();
  } catch (error) {
    await close();
    throw error;
  }
  settings.onChange((state, before) => {
    push({ kind: 'settings', settings: state });
    supervisor.applySettings();
    void sharing.apply();
    if (!isDeepStrictEqual(state.values.roots, before.values.roots)) void repos.rescan();
    const agentsOf = ({ values }: typeof state): unknown => [values.agents, values.acpAgents];
    if (!isDeepStrictEqual(agentsOf(state), agentsOf(before))) void agents.detectAll();
  });
  return {
    home,
    clock,
    dataFolder,
    environment,
    network,
    store,
    search,
    health,
    backups,
    settings,
    git,
    operations,
    repos,
    worktrees,
    checkpoints,
    agents,
    pending,
    rules,
    policy,
    sandboxes,
    sandboxAccess,
    feed,
    supervisor,
    launcher,
    sources,
    worktreePulls: new WorktreePulls({ git, gh, sources, worktrees }),
    repoCommands: commands,
    commandTabs: tabs,
    setUps,
    sharing,
    branches,
    commits,
    merges,
    updates,
    pulls,
    tracker,
    reviews: new Reviews({ git, store, checkpoints, recordedBase }),
    terminals,
    files: new FileFinder(git, clock),
    close,
  };
}
