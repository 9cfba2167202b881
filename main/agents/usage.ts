import type { Usage } from '../../shared/session.ts';

/** The use between two readings of running totals. A total that fell was reset, and counts from zero. */
export function usageSince(before: Usage, now: Usage): Usage {
  const rise = (key: keyof Usage): number => (now[key] >= before[key] ? now[key] - before[key] : now[key]);
  return { inputTokens: rise('inputTokens'), outputTokens: rise('outputTokens'), costUsd: rise('costUsd') };
}
