import type { Settings } from '../../shared/settings.ts';

/** The ports in the relay's and the hub's addresses. A server that took one would be sent their records and tokens. */
export function servicePorts({ relay, hub }: Settings): number[] {
  return [relay.url, hub.url].flatMap((text = '') => {
    const url = URL.parse(text.includes('://') ? text : `https://${text}`);
    if (!url) return [];
    return Number(url.port) || (url.protocol === 'https:' || url.protocol === 'wss:' ? 443 : 80);
  });
}
