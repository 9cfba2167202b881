import { createHash } from 'node:crypto';
import type { Capabilities } from '../../../shared/agent.ts';
import type { LaunchCheck } from '../../../shared/audit.ts';
import type { LaunchOutcome, StartupEntry } from '../../../shared/launch.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Mode, Session } from '../../../shared/session.ts';
import type { Settings } from '../../../shared/settings.ts';
import { plural } from '../../../shared/text.ts';
import { overlap } from './working-folder.ts';

/** Everything that the checks look at. */
export interface LaunchFacts {
  /** The real path. */
  folder: string;
  exists: boolean;
  covered: boolean;
  /** A problem is git's reason for refusing the folder. */
  isGit: boolean | Problem;
  mode: Mode;
  capabilities: Capabilities;
  hubRunId?: string;
  running: Session[];
  alongside: string[];
  settings: Settings;
}

export interface CheckResult {
  check: LaunchCheck;
  passed: boolean;
  reason: string;
  /** Ends the launch. */
  problem?: Problem;
  /** Ends the launch with a question for the person. */
  question?: LaunchOutcome;
}

const pass = (check: LaunchCheck, reason: string): CheckResult => ({ check, passed: true, reason });
const refuse = (check: LaunchCheck, message: string, hint: string): CheckResult => ({
  check,
  passed: false,
  reason: message,
  problem: { message, hint },
});

function location({ folder, exists, covered }: LaunchFacts): CheckResult {
  if (!exists)
    return refuse(
      'location',
      `${folder} is not there any more.`,
      'If it was moved, add the folder again from its new place.',
    );
  if (!covered)
    return refuse(
      'location',
      `${folder} is outside the folders that you added.`,
      'Add that folder, then launch again.',
    );
  return pass('location', `${folder} is within your folders.`);
}

function git({ folder, isGit, settings }: LaunchFacts): CheckResult {
  if (typeof isGit === 'object') {
    if (!settings.requireGit) return pass('git', `${isGit.message} requireGit is off.`);
    return refuse('git', isGit.message, isGit.hint ?? `Launch again once \`git status\` works in ${folder}.`);
  }
  if (isGit) return pass('git', 'It is a git repository.');
  if (!settings.requireGit) return pass('git', 'It is not a git repository, and requireGit is off.');
  return refuse(
    'git',
    `${folder} is not a git repository.`,
    'Run `git init` there, or turn off "Require a git repository" in Settings.',
  );
}

function capacity({ running, settings: { maxConcurrent } }: LaunchFacts): CheckResult {
  if (running.length < maxConcurrent)
    return pass('capacity', `${running.length} of ${maxConcurrent} sessions were running.`);
  return refuse(
    'capacity',
    `The limit of ${plural(maxConcurrent, 'running session')} has been reached.`,
    'Stop a session, or raise the limit in Settings.',
  );
}

function duplicate({ folder, running, alongside }: LaunchFacts): CheckResult {
  const sessionIds = running.filter((session) => overlap(session.folder, folder)).map((session) => session.id);
  if (sessionIds.length === 0) return pass('duplicate', 'No other session runs in this folder.');
  if (sessionIds.every((id) => alongside.includes(id)))
    return pass('duplicate', 'You asked for another session in this folder.');
  return {
    check: 'duplicate',
    passed: false,
    reason: 'A session already runs in this folder.',
    question: { kind: 'busy', folder, sessionIds },
  };
}

/** Why a mode cannot be had. The session then runs in Ask. */
export function whyModeUnavailable(
  { mode, hubRunId }: Pick<Session, 'mode' | 'hubRunId'>,
  settings: Settings,
  { ownReviewer }: Capabilities,
): string | undefined {
  if (mode === 'reviewer' && !ownReviewer) return 'This agent has no reviewer of its own, so this session asks you.';

  if (mode === 'unattended' && hubRunId && !settings.hub.allowUnattended)
    return 'Unattended mode is not allowed from the hub, so this session asks you.';
  return mode === 'unattended' && !settings.allowUnattended
    ? 'Unattended mode is not allowed in Settings, so this session asks you.'
    : undefined;
}

function mode(facts: LaunchFacts): CheckResult {
  const obstacle = whyModeUnavailable(facts, facts.settings, facts.capabilities);
  return obstacle ? { check: 'mode', passed: false, reason: obstacle } : pass('mode', `The mode is ${facts.mode}.`);
}

export const runChecks = (facts: LaunchFacts): CheckResult[] =>
  [location, git, capacity, duplicate, mode].map((check) => check(facts));

export const fingerprintOf = (entries: StartupEntry[]): string =>
  createHash('sha256').update(JSON.stringify(entries)).digest('hex');
