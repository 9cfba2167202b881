// Where a command says that it connects to.
import { canonicalHost, isLoopback } from '../../../../shared/rules.ts';

const ADDRESS = /\b[a-z][a-z\d+]{1,20}:\/\/([^\s/"'`?#]{1,300})/gi;

/** For a URL, `user@host`, `host:port` or `host:path`. */
export function isThisComputer(destination: string): boolean {
  const authority =
    destination
      .slice(0, 400)
      .replace(/^[\w+]+:\/\//, '')
      .split(/[/?#]/, 1)[0] ?? '';
  const host = authority.slice(authority.lastIndexOf('@') + 1).replace(/^(\[.*\]|[^:]*):.*$/, '$1');
  // `:3000/items` is httpie's short form.
  return /^:\d+$/.test(authority) || isLoopback(canonicalHost(host) ?? '');
}

export const addressesIn = (text: string): string[] => [...text.matchAll(ADDRESS)].map(([, host = '']) => host);

/** True only if there is a destination, and each is this computer. */
export const staysHere = (destinations: string[]): boolean =>
  destinations.length > 0 && destinations.every(isThisComputer);

/** `db.example.com:5432/shop` or `10.0.0.7`. With one dot, it is more likely a file. */
export const looksLikeHost = (text: string): boolean => /^[\w-]{1,63}(\.[\w-]{1,63}){2,8}(:\d+)?(\/|$)/.test(text);
