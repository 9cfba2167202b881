import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, type Problem, ProblemError, problemOf } from '../../shared/problem.ts';
import type { SandboxStatus } from '../../shared/sandbox.ts';
import type { Session } from '../../shared/session.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Clock } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import { isWithin, realPathOrSelf } from '../common/paths.ts';
import type { Network, Route } from '../process/network.ts';
import { ownerVariable } from '../process/process-tree.ts';
import type { Environment } from '../process/run-program.ts';
import { homeOf } from '../process/user-environment.ts';
import type { PortPolicy, Programs } from './backend.ts';
import { type Boundary, boundaryOf, locate } from './boundary.ts';
import type { ExposedFolders } from './exposed-folders.ts';
import { FROM_FOLDER } from './folder-environments.ts';
import { gitFoldersOf, type RunGit } from './git-folders.ts';
import { diagnose, findPrograms } from './requirements.ts';
import type { SandboxHost } from './sandbox-host.ts';
import type { SandboxOptions, SessionSandbox } from './session-sandbox.ts';
import { removeFolder, Storage } from './storage.ts';
import { removeTempLinks, TempLinks } from './temp-links.ts';

interface Dependencies {
  /** The app's own environment, and the user's as a terminal would have it. */
  appEnv: NodeJS.ProcessEnv;
  environment: () => Promise<Environment>;
  platform: NodeJS.Platform;
  dataFolder: string;
  settings: () => Settings;
  reservedPorts: PortPolicy['reserved'];
  git: RunGit;
  clock: Clock;
  log: Log;
  onStatus: (status: SandboxStatus) => void;
  /** Absent on the command line, which opens no session. */
  sessions?: { network: Network; exposed: ExposedFolders; report: (problem: Problem) => void };
}

type Scope = Pick<Session, 'id' | 'repoPath' | 'folder'>;

/** Knows whether the sandbox works on this computer, and opens one for a session. */
export class Sandboxes {
  status: SandboxStatus = { state: 'checking' };
  readonly #deps: Dependencies;
  readonly #storage: Storage;
  readonly #tempLinks: TempLinks;
  readonly #ports: PortPolicy;
  #tested?: Promise<Programs>;
  #swept?: Promise<void>;

  constructor(deps: Dependencies) {
    this.#deps = deps;
    this.#storage = new Storage(deps.appEnv, deps.dataFolder);
    this.#tempLinks = new TempLinks(this.#storage.own);
    this.#ports = { own: new Set(), reserved: deps.reservedPorts };
  }

  /** Runs the self-test, unless it has passed. What was missing may have been installed since it failed. */
  async check(): Promise<SandboxStatus> {
    await this.#programs().catch(() => undefined);
    return this.status;
  }

  /** Rejects with the reason when a session in this folder cannot be contained. */
  async require(folder: string): Promise<void> {
    await this.#programs();
    if (isWithin(folder, realPathOrSelf(homeOf(this.#deps.appEnv))))
      throw new ProblemError({
        message: 'The sandbox cannot protect your home folder from a session that works in it.',
        hint: "Launch the agent in a project's folder.",
      });
  }

  async open(
    { id, repoPath, folder }: Scope,
    env: Environment,
    host: SandboxHost,
    stopped?: AbortSignal,
  ): Promise<SessionSandbox> {
    const { settings, clock, sessions } = this.#deps;
    if (env[FROM_FOLDER])
      throw new ProblemError({
        message: 'The sandbox was switched on while the agent was starting.',
        hint: 'Switch it on again once the session is idle.',
      });
    await this.require(folder);
    const places = { folder, own: this.#storage.session(id), caches: this.#storage.caches(repoPath) };
    await this.#storage.markUsed([places.own, places.caches], clock.now());
    const programs = await this.#programs();
    let onClosed: (() => void) | undefined;
    let sandbox: SessionSandbox;
    try {
      onClosed = sessions?.exposed.open([folder, ...locate(settings().sandbox.writable, env)]);
      sandbox = await this.#open({ ...places, host, env, programs, onClosed, settings: () => settings().sandbox });
    } catch (error) {
      onClosed?.();
      throw new ProblemError({
        message: 'The sandbox could not be started.',
        hint: 'Check that the disk has room, then try again.',
        detail: messageOf(error),
      });
    }
    if (sessions) await sandbox.loadEnvironment(sessions.report, stopped);
    return sandbox;
  }

  /** The boundary that a session has, or would have with the sandbox on. */
  async boundaryFor({ id, repoPath, folder }: Scope): Promise<Boundary> {
    const { environment, settings, dataFolder, git } = this.#deps;
    const env = await environment();
    const places = {
      folder,
      git: await gitFoldersOf(folder, homeOf(env), git),
      scratch: realPathOrSelf(join(this.#storage.session(id), 'tmp')),
      caches: realPathOrSelf(this.#storage.caches(repoPath)),
    };
    return boundaryOf(places, {
      env,
      settings: settings().sandbox,
      dataFolder,
      storage: realPathOrSelf(this.#storage.root),
    });
  }

  /** The paths in a boundary that are read-only now. Nothing is taken back by looking. */
  async protectedPaths(boundary: Boundary): Promise<string[]> {
    const { PlantGuard } = await import('./guard/plant-guard.ts');
    return PlantGuard.lockedIn(boundary, this.#deps.git);
  }

  /** Removes the scratch folder of a session that is deleted. */
  forget(sessionId: string): Promise<void> {
    return removeFolder(this.#storage.session(sessionId));
  }

  /** Resolves once no self-test runs, so that quitting leaves nothing of one. */
  async settled(): Promise<void> {
    await Promise.allSettled([this.#tested, this.#swept]);
  }

  #programs(): Promise<Programs> {
    this.#tested ??= this.#selfTest().then(
      (programs) => {
        this.#publish({ state: 'ready' });
        return programs;
      },
      (error) => {
        this.#tested = undefined;
        this.#publish({ state: 'unavailable', problem: problemOf(error) });
        throw error;
      },
    );
    return this.#tested;
  }

  #publish(status: SandboxStatus): void {
    this.status = status;
    this.#deps.onStatus(status);
  }

  async #selfTest(): Promise<Programs> {
    const { environment, platform, dataFolder } = this.#deps;
    const env = await environment();
    const programs = await findPrograms(env, platform);
    await (this.#swept ??= this.#sweep());
    const root = this.#storage.session(`self-test-${randomUUID()}`);
    try {
      const { selfTest } = await import('./self-test.ts');
      await mkdir(root, { recursive: true, mode: 0o700 });
      await selfTest(await realpath(root), env, (folder, home, host) =>
        this.#open({
          folder,
          host,
          programs,
          own: join(root, 'own'),
          caches: join(root, 'caches'),
          storage: join(root, 'storage'),
          env: { PATH: env.PATH ?? '', HOME: home, ...ownerVariable(dataFolder) },
          settings: () => ({ enabled: true, writable: [], hidden: [], env: [] }),
        }),
      );
      return programs;
    } catch (error) {
      throw new ProblemError(await diagnose(messageOf(error)));
    } finally {
      await removeFolder(root).catch(() => undefined);
    }
  }

  async #open(
    given: Pick<SandboxOptions, 'host' | 'folder' | 'own' | 'caches' | 'env' | 'settings' | 'programs' | 'onClosed'> & {
      storage?: string;
    },
  ): Promise<SessionSandbox> {
    const { dataFolder, git, clock, log, sessions } = this.#deps;
    const route = (url: URL): Promise<Route> => sessions?.network.route(url, given.env) ?? Promise.resolve({});
    const { SessionSandbox } = await import('./session-sandbox.ts');
    const shared = { storage: this.#storage.root, ports: this.#ports, tempLinks: this.#tempLinks };
    return SessionSandbox.open({ ...shared, ...given, routeTo: route, dataFolder, git, clock, log });
  }

  /** Removes what a run that was killed has left, and storage that has long been unused. */
  async #sweep(): Promise<void> {
    const { dataFolder, clock, log } = this.#deps;
    try {
      removeTempLinks(realPathOrSelf(this.#storage.own));
      await rm(join(dataFolder, 'sandbox'), { recursive: true, force: true });
      await this.#storage.removeUnused(clock.now());
    } catch (error) {
      log.warn("Could not tidy the sandbox's storage", error);
    }
  }
}
