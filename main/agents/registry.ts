import type { AgentStatus, Detection } from '../../shared/agent.ts';
import { type Problem, ProblemError, problemOf } from '../../shared/problem.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Log } from '../common/log.ts';
import type { Redactor } from '../common/redactor.ts';
import type { Environment } from '../process/run-program.ts';
import type { Spawner } from '../process/spawner.ts';
import type { UserEnvironment } from '../process/user-environment.ts';
import type { Adapter, AgentEnvironment } from './adapter.ts';
import { CliMissing } from './locate.ts';
import { ownerVariable } from '../process/process-tree.ts';

interface Dependencies {
  adapters: (settings: Settings) => Adapter[];
  settings: () => Settings;
  environment: Pick<UserEnvironment, 'get' | 'forget' | 'problem'>;
  /** Adds a folder's own direnv or mise environment. */
  inFolder?: (folder: string, user: Environment, stopped?: AbortSignal) => Promise<Environment>;
  spawner: Spawner;
  log: Log;
  redactor: Redactor;
  dataFolder: string;
  onChange: (agents: AgentStatus[]) => void;
}

/** The agents on offer, and what is known of each one's CLI. */
export class AgentRegistry {
  readonly #deps: Dependencies;
  readonly #known = new Map<string, Detection>();
  readonly #detecting = new Map<string, Promise<Detection>>();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  all(): AgentStatus[] {
    return this.#adapters().map(({ id, name, capabilities }) => ({
      id,
      name,
      capabilities,
      ...(this.#known.get(id) ?? { state: 'checking', models: [] }),
    }));
  }

  adapter(id: string): Adapter {
    const adapters = this.#adapters();
    const adapter = adapters.find((candidate) => candidate.id === id);
    if (adapter) return adapter;
    const hint = `Choose one of these in Settings: ${adapters.map((known) => known.id).join(', ')}.`;
    throw new ProblemError({ message: `There is no agent called "${id}".`, hint });
  }

  /** `folder` is where a session starts. Its environment is the repository's code, so no reviewer or trial is given it. */
  async environment(id: string, folder?: string, stopped?: AbortSignal): Promise<AgentEnvironment> {
    const { environment, inFolder, settings, spawner, log, redactor, dataFolder } = this.#deps;
    const own = settings().agents[id];
    const user = await environment.get();
    const there = folder && inFolder ? await inFolder(folder, user, stopped) : user;
    const env = { ...there, ...own?.env, ...ownerVariable(dataFolder) };
    redactor.learnEnvironment({ ...env, ...settings().acpAgents[id]?.env });
    return { env, configuredPath: own?.path, spawner, log };
  }

  /** Looks at every CLI afresh, as a new terminal would. */
  async detectAll(): Promise<void> {
    if (this.#detecting.size > 0) this.#deps.environment.forget();
    this.#known.clear();
    this.#deps.onChange(this.all());
    await Promise.all(this.#adapters().map((adapter) => this.detect(adapter)));
  }

  /** What is known of the agent's CLI, after a first look if there has been none. */
  detection(adapter: Adapter): Promise<Detection> {
    return this.#detecting.get(adapter.id) ?? this.detect(adapter);
  }

  /** Rejects with the reason when the agent's CLI cannot be run. A signed-out one may try, and says so itself. */
  async requireRunnable(adapter: Adapter): Promise<void> {
    const runnable = ({ state }: Detection): boolean => state === 'ready' || state === 'signed-out';
    const earlier = this.#detecting.get(adapter.id);
    if (earlier && runnable(await earlier)) return;
    // It may have been installed since the last look.
    if (earlier) this.#deps.environment.forget();
    const detection = await this.detect(adapter);
    if (!runnable(detection) && detection.problem) throw new ProblemError(detection.problem);
  }

  /** Resolves once no CLI is being looked at, so that quitting leaves none running. */
  async settled(): Promise<void> {
    await Promise.all(this.#detecting.values());
  }

  #adapters(): Adapter[] {
    return this.#deps.adapters(this.#deps.settings());
  }

  /** It may well be installed, if the shell did not give its PATH. */
  async #whyMissing(missing: Problem): Promise<Problem> {
    const shell = await this.#deps.environment.problem();
    if (!shell) return missing;
    return {
      ...missing,
      hint: `${shell.message} If it is installed, choose its file in Settings. ${shell.hint ?? ''}`,
    };
  }

  /** Looks at one CLI afresh. */
  async detect(adapter: Adapter): Promise<Detection> {
    const detecting = this.environment(adapter.id)
      .then((environment) => adapter.detect(environment))
      .catch(async (error): Promise<Detection> => ({
        state: error instanceof CliMissing ? 'missing' : 'unusable',
        models: [],
        problem: error instanceof CliMissing ? await this.#whyMissing(error.problem) : problemOf(error),
      }));
    this.#detecting.set(adapter.id, detecting);
    const detection = await detecting;
    if (this.#detecting.get(adapter.id) === detecting) {
      this.#known.set(adapter.id, detection);
      this.#deps.onChange(this.all());
    }
    return detection;
  }
}
