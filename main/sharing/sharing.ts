import type { Push } from '../../shared/contract.ts';
import { type Problem, ProblemError, problemOf } from '../../shared/problem.ts';
import { type Destination, DESTINATIONS, type DestinationStatus, type SharingStatus } from '../../shared/sharing.ts';
import { type Clock, Coalescer } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import { Serial } from '../common/serial.ts';
import type { Network } from '../process/network.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Store } from '../store/store.ts';
import type { Tokens } from '../settings/tokens.ts';
import { Dispatcher } from './outbox/dispatcher.ts';
import type { HubListener } from './hub/context.ts';
import type { Endpoint } from './outbox/endpoint.ts';
import { Relay } from './relay/relay.ts';

const STATUS_EVERY_MS = 300;

interface Dependencies {
  store: Store;
  settings: SettingsFile;
  tokens: Tokens;
  network: Network;
  connectHub: (url: string, key: string, listener: HubListener) => Promise<Endpoint>;
  clock: Clock;
  log: Log;
  push: (push: Push) => void;
}

interface Active {
  url: string;
  token?: string;
  endpoint?: Endpoint;
  dispatcher?: Dispatcher;
  problem?: Problem;
}

/** The relay and the hub. Each is off until Settings name its address. */
export class Sharing {
  readonly #deps: Dependencies;
  readonly #active = new Map<Destination, Active>();
  /** Known for a destination that is off too, so that its token can be removed. */
  readonly #withToken = new Set<Destination>();
  readonly #serial = new Serial();
  readonly #announce: Coalescer;
  #closed = false;

  constructor(deps: Dependencies) {
    this.#deps = deps;
    this.#announce = new Coalescer(
      deps.clock,
      STATUS_EVERY_MS,
      () =>
        void this.status().then(
          (status) => deps.push({ kind: 'sharing', status }),
          () => undefined,
        ),
    );
    deps.store.events.on('records', (lanes) => {
      for (const { dispatcher } of this.#active.values()) dispatcher?.wake(lanes);
      this.#changed();
    });
  }

  /** Matches the settings and the tokens. Facts that are stored after this call are reported accordingly. */
  apply(): Promise<void> {
    const { store, settings, log } = this.#deps;
    const configured = store.commit((tx) =>
      DESTINATIONS.forEach((name) => tx.reporter.configure(name, !!settings.values[name].url)),
    );
    configured.catch(() => undefined);
    return this.#serial
      .run(async () => {
        for (const name of DESTINATIONS) await this.#connect(name);
        this.#changed();
      })
      .catch((error) => log.error('Could not set up sharing', error));
  }

  /** An empty token removes it. */
  async setToken(name: Destination, token: string): Promise<void> {
    await this.#deps.tokens.set(name, token);
    await this.apply();
  }

  async testRelay(): Promise<void> {
    const { settings, tokens, store, network, clock } = this.#deps;
    const { url } = settings.values.relay;
    if (!url) throw new ProblemError({ message: 'The relay has no address.', hint: 'Enter one first.' });
    await new Relay({ url, token: await tokens.get('relay'), store, network, clock }).ping();
    await this.tryNow();
  }

  async tryNow(): Promise<void> {
    for (const { dispatcher } of this.#active.values()) await dispatcher?.tryNow();
    this.#changed();
  }

  async settlePoisoned(seq: number | 'all', how: 'retry' | 'discard'): Promise<void> {
    const { outbox } = this.#deps.store.tables;
    await (how === 'retry' ? outbox.retryPoisoned(seq) : outbox.discardPoisoned(seq));
    await this.tryNow();
  }

  async abandon(name: Destination): Promise<void> {
    await this.#deps.store.tables.reporter.abandon(name);
    this.#changed();
  }

  async status(): Promise<SharingStatus> {
    const { store, tokens } = this.#deps;
    const statusOf = async (name: Destination): Promise<DestinationStatus> => {
      const active = this.#active.get(name);
      const broken = active?.problem ?? active?.endpoint?.problem;
      const state = !active ? 'off' : broken || active.dispatcher?.paused ? 'paused' : 'working';
      return {
        ...(await store.tables.reporter.backlog(name)),
        state,
        hasToken: this.#withToken.has(name),
        problem: broken ?? active?.dispatcher?.problem,
      };
    };
    const [relay, hub] = await Promise.all([statusOf('relay'), statusOf('hub')]);
    return { relay, hub, keyStore: this.#active.size > 0 ? await tokens.hasKeyStore() : undefined };
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#announce.cancel();
    await this.#serial.run(() => Promise.resolve(DESTINATIONS.forEach((name) => this.#disconnect(name))));
  }

  #changed(): void {
    if (!this.#closed) this.#announce.request();
  }

  #disconnect(name: Destination): void {
    this.#active.get(name)?.dispatcher?.stop();
    this.#active.get(name)?.endpoint?.close?.();
    this.#active.delete(name);
  }

  async #connect(name: Destination): Promise<void> {
    const { settings, tokens, store, network, clock, log, connectHub } = this.#deps;
    const { url } = settings.values[name];
    const token = url ? await tokens.get(name) : undefined;
    if (await tokens.has(name)) this.#withToken.add(name);
    else this.#withToken.delete(name);
    const before = this.#active.get(name);
    if (this.#closed || (before?.url === url && before?.token === token)) return;
    this.#disconnect(name);
    if (!url) return;
    const active: Active = { url, token };
    this.#active.set(name, active);
    try {
      if (!token)
        throw new ProblemError({
          message: `The ${name} has no ${name === 'hub' ? 'API key' : 'token'} yet.`,
          hint: 'Enter it above. Until then, records wait here.',
        });
      const listener: HubListener = {
        changed: () => this.#changed(),
        reachable: () => void active.dispatcher?.tryNow().catch(() => undefined),
        rotateKey: (key) =>
          void this.setToken(name, key).catch((error) => log.error("Could not store the hub's new key", error)),
      };
      active.endpoint =
        name === 'relay' ? new Relay({ url, token, store, network, clock }) : await connectHub(url, token, listener);
      active.dispatcher = new Dispatcher(name, active.endpoint, {
        store,
        clock,
        log,
        onChange: () => this.#changed(),
      });
      await active.dispatcher.tryNow();
    } catch (error) {
      active.problem = problemOf(error);
    }
  }
}
