import { ProblemError } from '../../../shared/problem.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The address of one route of a relay or a hub. A token never travels unencrypted, except to this machine. */
export function secureAddress(given: string, route: string, scheme: 'http' | 'ws'): URL {
  const typed = given.trim();
  const url = URL.parse(typed.includes('://') ? typed.replace(/^(http|ws)/i, scheme) : `${scheme}s://${typed}`);
  const hint = `Use an address that starts with \`${scheme}s://\`. Plain \`${scheme}://\` is for this computer alone.`;
  if (!url || url.username || url.password || !url.protocol.startsWith(scheme))
    throw new ProblemError({ message: 'That is not an address that Gatehouse can use.', hint });
  if (url.protocol !== `${scheme}s:` && !LOOPBACK.test(url.hostname))
    throw new ProblemError({ message: `${url.origin} is not encrypted.`, hint });
  if (!url.pathname.endsWith(route)) url.pathname = url.pathname.replace(/\/+$/, '') + route;
  return url;
}
