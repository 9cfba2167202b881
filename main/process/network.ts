// How this computer reaches the network: through which proxy, and trusting which authorities.
import type { Agent } from 'node:https';
import { messageOf, type Problem } from '../../shared/problem.ts';
import type { Trusted } from './certificates.ts';
import type { Environment } from './run-program.ts';

const THIS_COMPUTER = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const UNTRUSTED = /self.signed|unable to (verify|get)|certificate/i;
/** For a proxy's answer to CONNECT, and for a connection that is kept for the next request. */
const IDLE_LIMIT_MS = 30_000;

/** Answers as a proxy script does: `PROXY host:port; DIRECT`. */
export type SystemProxy = (url: string) => Promise<string>;

export interface Route {
  /** Absent for a direct connection. */
  proxy?: URL;
  /** The variable that names the proxy, if it is not the system's. */
  variable?: string;
  /** A proxy is named that cannot be used, so the connection is direct. */
  unusable?: boolean;
}

function proxyAt(written: string): Route {
  const proxy = URL.parse(written.includes('://') ? written : `http://${written}`);
  return proxy && /^https?:$/.test(proxy.protocol) ? { proxy } : { unusable: true };
}

function routeIn(answer: string): Route {
  const choices = answer.split(';').map((choice) => choice.trim().split(/\s+/));
  const [kind, address] = choices.find(([each = '']) => /^(PROXY|HTTPS|DIRECT|)$/.test(each)) ?? ['SOCKS'];
  if (kind === 'SOCKS') return { unusable: true };
  return address ? proxyAt(`${kind === 'HTTPS' ? 'https' : 'http'}://${address}`) : {};
}

/** The user's variables come first, as in their terminal, and then the system's settings. */
export async function routeTo(url: URL, env: Environment, system?: SystemProxy): Promise<Route> {
  if (THIS_COMPUTER.test(url.hostname)) return {};
  const secure = url.protocol === 'https:' || url.protocol === 'wss:';
  const variable = [...(secure ? ['HTTPS_PROXY'] : []), 'HTTP_PROXY', 'ALL_PROXY']
    .flatMap((name) => [name, name.toLowerCase()])
    .find((name) => env[name]?.trim());
  const route = variable
    ? { ...proxyAt(env[variable]?.trim() ?? ''), variable }
    : routeIn((await system?.(`${secure ? 'https' : 'http'}://${url.host}/`)) ?? '');
  if (!route.proxy) return route;
  const { resolveParentProxy, shouldBypassParentProxy } =
    await import('@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js');
  const { href } = route.proxy;
  const parent = resolveParentProxy({ http: href, https: href, noProxy: env.NO_PROXY ?? env.no_proxy ?? '' });
  return parent && shouldBypassParentProxy(parent, url.hostname) ? {} : route;
}

/** Why a connection failed. `otherwise` is the hint where neither a proxy nor a certificate is to blame. */
export function unreachable(host: string, error: unknown, otherwise: string): Problem {
  const { code, statusCode } = error as { code?: string; statusCode?: number };
  // Node names the proxy by its whole address.
  const detail = (messageOf(error) || code)?.replace(/\/\/[^\s/]*@/g, '//');
  let hint = otherwise;
  if (UNTRUSTED.test(detail ?? ''))
    hint =
      "Its certificate is not trusted. Add your company's authority to the system, or name its file in `NODE_EXTRA_CA_CERTS`, then restart Gatehouse.";
  if (code === 'ERR_PROXY_TUNNEL') hint = `The proxy did not let the connection through. ${otherwise}`;
  if (statusCode === 407)
    hint = 'The proxy wants a password. Set `HTTPS_PROXY` to `http://name:password@host:port`, then restart Gatehouse.';
  return { message: `${host} cannot be reached.`, hint, detail };
}

export class Network {
  readonly #environment: () => Promise<Environment>;
  readonly #system?: SystemProxy;
  readonly #agents = new Map<string, Agent>();
  #trusted?: Promise<Trusted>;

  constructor(environment: () => Promise<Environment>, system?: SystemProxy) {
    this.#environment = environment;
    this.#system = system;
  }

  /** It is asked for each connection, since a laptop moves between networks. */
  async route(url: URL, env?: Environment): Promise<Route> {
    const route = await routeTo(url, env ?? (await this.#environment()), this.#system);
    if (route.proxy?.protocol === 'https:') await this.trust();
    return route;
  }

  trust(): Promise<Trusted> {
    return (this.#trusted ??= this.#environment().then(async (env) =>
      (await import('./certificates.ts')).trustCertificates(env),
    ));
  }

  /** For a request or a WebSocket to this address. A plain one is only ever to this computer, and needs none. */
  async agentFor(url: URL): Promise<Agent | undefined> {
    if (url.protocol !== 'https:' && url.protocol !== 'wss:') return undefined;
    const [{ proxy }, https] = await Promise.all([this.route(url), import('node:https'), this.trust()]);
    const key = proxy?.href ?? '';
    const proxyEnv = proxy && { HTTPS_PROXY: proxy.href };
    const agent = this.#agents.get(key) ?? new https.Agent({ keepAlive: true, timeout: IDLE_LIMIT_MS, proxyEnv });
    this.#agents.set(key, agent);
    return agent;
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }
}
