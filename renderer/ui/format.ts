import type { Usage } from '../../shared/session.ts';

export const isMac = navigator.userAgent.includes('Mac');
export const MOD = isMac ? '⌘' : 'Ctrl';
export const hasMod = (event: { metaKey: boolean; ctrlKey: boolean }): boolean =>
  isMac ? event.metaKey : event.ctrlKey;

export const baseName = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? path;

const inside = (path: string, folder: string): boolean =>
  path.startsWith(folder) && /^[/\\]/.test(path.slice(folder.length));

export const fromHome = (path: string, home: string): string =>
  path === home || inside(path, home) ? `~${path.slice(home.length)}` : path;

export const fromFolder = (path: string, folder: string): string =>
  inside(path, folder) ? path.slice(folder.length + 1) : path;

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Whole minutes, hours or days, for a label that is not redrawn every second. */
export function formatWait(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h` : `${Math.floor(hours / 24)} d`;
}

export const formatKeys = (accelerator: string): string =>
  accelerator.replace('CmdOrCtrl', MOD).replace('Shift', '⇧').replaceAll('+', ' ');

export const formatCount = (count: number): string =>
  count.toLocaleString('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export const formatCost = (usd: number): string => (usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`);

/** Empty when nothing was used. */
export function formatUsage({ inputTokens, outputTokens, costUsd }: Usage): string {
  if (inputTokens + outputTokens === 0) return '';
  const tokens = `${formatCount(inputTokens)} in · ${formatCount(outputTokens)} out`;
  return costUsd > 0 ? `${tokens} · ${formatCost(costUsd)}` : tokens;
}

export function formatWhen(at: number): string {
  const today = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString(
    undefined,
    today ? { timeStyle: 'short' } : { dateStyle: 'medium', timeStyle: 'short' },
  );
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
