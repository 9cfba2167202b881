import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { type Action, isHazard, type Risk } from '../../shared/action.ts';
import type { Decider } from '../../shared/audit.ts';
import type { Mode } from '../../shared/session.ts';
import type { SettingsState } from '../../shared/settings.ts';
import { isWithin, kindOfPath, realTarget } from '../common/paths.ts';
import { assessRisk } from './risk.ts';
import { isAgentSettings, isSecret } from './sensitive-paths.ts';

export interface Circumstances {
  folder: string;
  dataFolder: string;
  mode: Mode;
  settings: SettingsState;
  grants: ReadonlySet<string>;
  insistence?: string;
}

export type Ruling = { risk: Risk } & (
  | { kind: 'decided'; outcome: 'allowed' | 'denied'; by: Decider; reason: string }
  | { kind: 'person'; why: string; grantable: boolean }
);

/** Names one exact action, for Allow for session. */
export const grantFor = (action: Action): string => createHash('sha256').update(JSON.stringify(action)).digest('hex');

const pathsOf = (action: Action): string[] =>
  action.kind === 'read' ? action.paths : action.kind === 'write' ? action.files.map((file) => file.path) : [];

/** Why nothing but a person's own answer may allow this call. */
function needOfPerson(
  action: Action,
  targets: string[],
  { dataFolder, settings, insistence }: Circumstances,
): string | undefined {
  const command = action.kind === 'shell' ? action.command : '';
  if (settings.problem) return 'settings.json has a fault, so every call asks.';
  if (settings.values.rules.deny.length + settings.values.rules.ask.length > 0)
    return 'You have deny or ask rules, so every call asks.';
  if (targets.some((path) => isWithin(dataFolder, path)) || command.includes(dataFolder))
    return "It touches Gatehouse's own data.";
  const written = action.kind === 'write' ? targets : command.split(/[\s"'<>]+/).map((word) => `/${word}`);
  if (written.some(isAgentSettings)) return "It touches an agent's permission settings.";
  return insistence;
}

async function isHarmless(action: Action, real: string[], folder: string): Promise<boolean> {
  if (action.kind === 'other') return action.bookkeeping === true;
  if (action.kind !== 'read' || !real.every((path) => isWithin(folder, path) && !isSecret(basename(path))))
    return false;
  if (!action.search) return true;
  if (action.search.namesOnly) return !/^[/\\~]|^\w:|\.\./.test(action.search.pattern);
  // A search of a folder would read the secrets in it too.
  return (await Promise.all(real.map(kindOfPath))).every((kind) => kind === 'file');
}

/** The steps of the gate, in order. The first that has an answer decides. */
export async function judge(action: Action, circumstances: Circumstances): Promise<Ruling> {
  const { folder, mode, grants } = circumstances;
  const real = await Promise.all(pathsOf(action).map((path) => realTarget(path)));
  const targets = [...real, ...pathsOf(action).filter((path) => isSecret(path) || isAgentSettings(path))];
  const risk = assessRisk(action, targets, folder);
  const allow = (by: Decider, reason: string): Ruling => ({ risk, kind: 'decided', outcome: 'allowed', by, reason });

  const why =
    needOfPerson(action, targets, circumstances) ??
    (isHazard(risk.level) ? 'A risk this high always asks.' : undefined);
  if (why && mode !== 'unattended') return { risk, kind: 'person', why, grantable: false };
  if (why) {
    const reason = [
      'This needs a person, and the session is unattended.',
      why,
      ...risk.reasons.map(({ text }) => text),
    ].join(' ');
    return { risk, kind: 'decided', outcome: 'denied', by: 'unattended', reason };
  }
  if (await isHarmless(action, real, folder))
    return allow('built-in', action.kind === 'read' ? 'A read inside the repository.' : 'Bookkeeping.');
  if (grants.has(grantFor(action))) return allow('grant', 'Allowed for this session.');
  if (mode === 'unattended') return allow('unattended', 'The session is unattended.');
  return { risk, kind: 'person', why: 'Nothing that you have allowed covers this.', grantable: true };
}
