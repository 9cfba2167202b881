// The proxy and the certificates, and whether they lead to the relay and the hub. No token is sent.
import { once } from 'node:events';
import { connect } from 'node:net';
import type { Finding } from '../../../shared/doctor.ts';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import type { Settings } from '../../../shared/settings.ts';
import { type Network, unreachable } from '../../process/network.ts';
import { secureAddress } from '../../sharing/outbox/address.ts';
import { post } from '../../sharing/relay/post.ts';

const LIMIT_MS = 10_000;
/** Only its route is looked up. Nothing is sent there. */
const ANY_HOST = new URL('https://github.com');

async function knock({ hostname, port, protocol }: URL): Promise<void> {
  const socket = connect(Number(port) || (protocol === 'https:' ? 443 : 80), hostname.replace(/^\[|\]$/g, ''));
  await once(socket, 'connect', { signal: AbortSignal.timeout(LIMIT_MS) }).finally(() => socket.destroy());
}

export async function proxyFinding(network: Network): Promise<Finding> {
  const name = 'Proxy';
  const { proxy, variable, unusable } = await network.route(ANY_HOST);
  const source = variable ?? "the system's settings";
  if (unusable)
    return {
      name,
      state: 'warning',
      message: `The proxy in ${source} is not an HTTP proxy, so connections are direct.`,
      hint: 'Set `HTTPS_PROXY` to an address such as `http://proxy.example.com:8080`.',
    };
  if (!proxy) return { name, state: 'ok', message: 'None: connections are direct' };
  const message = `${proxy.origin}, from ${source}`;
  try {
    await knock(proxy);
    return { name, state: 'ok', message };
  } catch (error) {
    const hint = `Connect to your company's network, or correct ${source}.`;
    return { name, state: 'failed', message: `${message}, does not answer.`, hint, detail: messageOf(error) };
  }
}

export async function certificateFinding(network: Network): Promise<Finding> {
  const name = 'Certificates';
  const { files, problem } = await network.trust();
  if (problem) return { name, state: 'warning', ...problem };
  return { name, state: 'ok', message: ["The system's", ...new Set(files)].join(', and ') };
}

async function destinationFinding(name: string, url: string, network: Network): Promise<Finding> {
  let host = url;
  try {
    const address = secureAddress(url, '/', 'http');
    host = address.host;
    const agent = await network.agentFor(address);
    await post(address, '', { method: 'HEAD', agent, signal: AbortSignal.timeout(LIMIT_MS) });
    return { name, state: 'ok', message: `${host} answers` };
  } catch (error) {
    const problem =
      error instanceof ProblemError ? error.problem : unreachable(host, error, 'Check its address under Sharing.');
    return { name, state: 'failed', ...problem };
  }
}

export const destinationFindings = ({ relay, hub }: Settings, network: Network): Promise<Finding>[] =>
  Object.entries({ Relay: relay.url, Hub: hub.url }).flatMap(([name, url]) =>
    url ? destinationFinding(name, url, network) : [],
  );
