import type { Billing } from '../../../shared/agent.ts';
import type { Vendor } from '../model-errors.ts';
import type { Account } from './wire.ts';

export const VENDOR: Vendor = {
  name: 'Claude Code',
  signIn: 'Run `claude auth login` in a terminal, or set `ANTHROPIC_API_KEY`',
};

/** Who pays, or `undefined` when nobody is signed in. An API key wins over a subscription. */
export function billingOf({ apiProvider, apiKeySource, tokenSource, subscriptionType }: Account): Billing | undefined {
  if (apiProvider && apiProvider !== 'firstParty') return { kind: 'provider', label: `Billed by ${apiProvider}` };
  if (tokenSource === 'ANTHROPIC_AUTH_TOKEN') return { kind: 'provider', label: 'Gateway token' };
  if (apiKeySource && apiKeySource !== 'none') return { kind: 'api-key', label: 'API key' };
  if (subscriptionType) return { kind: 'subscription', label: `${subscriptionType} subscription` };
  return tokenSource && tokenSource !== 'none' ? { kind: 'subscription', label: 'Subscription' } : undefined;
}
