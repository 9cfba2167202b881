// The app's judgement without the app. It reads the settings and the repository, and writes to neither.
import { join, dirname, basename } from 'node:path';
import type { Action, RiskLevel } from '../../shared/action.ts';
import { ProblemError } from '../../shared/problem.ts';
import { faultOfRule, RULE_LISTS } from '../../shared/rules.ts';
import type { Mode } from '../../shared/session.ts';
import type { Settings } from '../../shared/settings.ts';
import { systemClock } from '../common/clock.ts';
import { logOf } from '../common/log.ts';
import { kindOfPath, realPathOrSelf } from '../common/paths.ts';
import { inScratchFolder } from '../common/scratch-folder.ts';
import { PolicyEvaluator } from '../gate/policy-evaluator.ts';
import type { Ruling } from '../gate/policy/judge.ts';
import { FixedRules, rulesIn } from '../gate/rule-sets.ts';
import type { Environment } from '../process/run-program.ts';
import { homeOf } from '../process/user-environment.ts';
import { Git } from '../repos/git.ts';
import { locateGit } from '../repos/git-location.ts';
import { type Boundary, exists } from '../sandbox/boundary.ts';
import { Sandboxes } from '../sandbox/sandboxes.ts';
import { dataFolderOf, usualAppData } from '../settings/data-location.ts';
import { readText } from '../settings/file-text.ts';
import { parseSettings } from '../settings/settings-text.ts';

export interface CheckAnswer {
  outcome: 'allow' | 'deny' | 'ask' | 'guardian';
  risk: RiskLevel;
  why: string;
  proposals: string[];
  contained: boolean;
}

export interface Checker {
  judge(action: Action): Promise<CheckAnswer>;
  fileAt(path: string): string;
}

type Warn = (message: string) => void;

async function readSettings(file: string, warn: Warn): Promise<Settings> {
  const { text, missing } = await readText(file);
  if (!missing && text.trim() === '')
    throw new ProblemError({ message: `${file} is empty.`, hint: 'Restore it, or write {} in it.' });
  const parsed = parseSettings(text);
  if (!parsed.ok) throw new ProblemError({ message: `${file}, line ${parsed.line}: ${parsed.fault}.` });
  for (const note of parsed.unknownKeys) warn(`${file}: ${note}`);
  const rules = RULE_LISTS.flatMap((list) => rulesIn(parsed.values, list));
  for (const fault of rules.flatMap((rule) => faultOfRule(rule.text) ?? [])) warn(`${file}: ${fault}`);
  return parsed.values;
}

function answerOf(ruling: Ruling): CheckAnswer {
  const { risk, place, outside } = ruling;
  const decided = ruling.kind === 'decided';
  const verdict = decided ? ruling.reason : ruling.why;
  const rule = decided && ruling.who && !verdict?.includes(ruling.who) ? `(${ruling.who})` : undefined;
  const denied = decided && ruling.outcome !== 'allowed';
  const sentences = [
    outside,
    verdict,
    rule,
    ...risk.reasons.map(({ text }) => text).filter((text) => !verdict?.includes(text)),
  ];
  return {
    outcome: decided ? (denied ? 'deny' : 'allow') : ruling.kind === 'person' ? 'ask' : 'guardian',
    risk: risk.level,
    why: [...new Set(sentences)].filter(Boolean).join(' '),
    proposals: decided ? [] : (ruling.proposals ?? []),
    contained: place === 'contained' && !denied,
  };
}

/** A session's file tools reach its scratch folder through /tmp, unless something real has that name. */
function inScratch(path: string, boundary: Boundary | undefined): string {
  const top = /^\/tmp\/[^/]+/.exec(path)?.[0];
  return boundary && top && !exists(top) ? join(boundary.scratch, path.slice('/tmp'.length)) : path;
}

export async function openChecker(
  given: string,
  wanted: Mode | undefined,
  env: Environment,
  warn: Warn,
): Promise<Checker> {
  if ((await kindOfPath(given)) !== 'folder') throw new ProblemError({ message: `${given} is not a folder.` });
  const home = homeOf(env);
  const dataFolder = realPathOrSelf(dataFolderOf(env, () => usualAppData(env)));
  const file = join(dataFolder, 'settings.json');
  const values = await readSettings(file, warn);
  const environment = (): Promise<Environment> => Promise.resolve(env);
  const git = new Git(environment);
  const folder = realPathOrSelf((await git.topLevel(given)) ?? given);
  // A worktree is held to its repository's rules.
  const common = locateGit(folder)?.common;
  const repoPath = common && basename(common) === '.git' ? dirname(common) : folder;
  const lowered = values.defaultMode === 'unattended' && !values.allowUnattended;
  const scope = { id: 'check', repoPath, folder, mode: wanted ?? (lowered ? 'ask' : values.defaultMode) };

  const sandboxesIn = (data: string, appEnv: Environment): Sandboxes =>
    new Sandboxes({
      appEnv,
      environment,
      platform: process.platform,
      dataFolder: data,
      settings: () => values,
      reservedPorts: () => ({ services: [], named: [] }),
      git: (where, args, input) => git.exec(where, args, { input }),
      clock: systemClock,
      log: logOf(() => () => {}),
      onStatus() {},
    });
  /** The self-test gets folders of its own, so that it disturbs no running app. */
  const canContain = (): Promise<boolean> =>
    inScratchFolder((scratch) =>
      sandboxesIn(join(realPathOrSelf(scratch), 'data'), { ...env, XDG_CACHE_HOME: scratch }).require(folder),
    ).then(
      () => true,
      (error: Error) => {
        warn(`Judging with the sandbox off. ${error.message}`);
        return false;
      },
    );
  const boundary =
    values.sandbox.enabled && (await canContain()) ? await sandboxesIn(dataFolder, env).boundaryFor(scope) : undefined;

  const rules = new FixedRules(values, home);
  const policy = new PolicyEvaluator({ rules, git, environment, home, dataFolder, settings: () => ({ file, values }) });
  const sandbox = boundary && { boundary, outsideRunning: false };
  return {
    judge: async (action) => answerOf(await policy.judge(action, scope, { sandbox })),
    fileAt: (path) => inScratch(path, boundary),
  };
}
