import type { Action } from '../../shared/action.ts';
import type { Capabilities } from '../../shared/agent.ts';
import type { Explanation, RuleSubject } from '../../shared/rules.ts';
import type { Session } from '../../shared/session.ts';
import type { SettingsState } from '../../shared/settings.ts';
import type { Environment } from '../process/run-program.ts';
import type { Git } from '../repos/git.ts';
import { holdToReading } from './plan-hold.ts';
import { judge, type PolicyContext, type Ruling, type SandboxFacts } from './policy/judge.ts';
import type { RuleSource } from './rule-sets.ts';
import { WorkspaceFiles } from './policy/workspace-files.ts';

interface Dependencies {
  rules: RuleSource;
  git: Git;
  environment: () => Promise<Environment>;
  settings: () => SettingsState;
  home: string;
  dataFolder: string;
}

type SessionScope = Pick<Session, 'id' | 'repoPath' | 'folder' | 'mode' | 'planning'>;

const ACTION_OF_RULE: Record<RuleSubject['kind'], Action['kind']> = {
  command: 'shell',
  outside: 'shell',
  network: 'network',
  read: 'read',
  write: 'write',
  domain: 'url',
  mcp: 'mcp',
  tool: 'other',
};

const COVER_NAMES = { 'built-in': 'the built-in list', sandbox: 'the sandbox' };

/** Applies the policy to a call, as things stand now. It decides, and leaves recording and asking to the gate. */
export class PolicyEvaluator {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** The same policy, under other rules. */
  withRules(rules: RuleSource): PolicyEvaluator {
    return new PolicyEvaluator({ ...this.#deps, rules });
  }

  async judge(
    action: Action,
    { id: sessionId, repoPath, folder, mode, planning }: SessionScope,
    { forceAskReason, sandbox }: Pick<PolicyContext, 'forceAskReason' | 'sandbox'> = {},
  ): Promise<Ruling> {
    const { rules, git, environment, settings, home, dataFolder } = this.#deps;
    const context: PolicyContext = {
      workspace: new WorkspaceFiles({ folder, home, repoPath, dataFolder, env: await environment() }, git),
      rules: rules.inSettings(repoPath),
      grants: rules.grantsOf(sessionId),
      settingsBroken: settings().problem !== undefined,
      git,
      environment,
      sessionId,
      repoPath,
      dataFolder,
      mode,
      forceAskReason,
      sandbox,
    };
    const ruling = await judge(action, context);
    return planning ? holdToReading(action, ruling, context) : ruling;
  }

  /** What would happen to a command in a new session, in the system's usual shell. Nothing is run or recorded. */
  async explain(
    command: string,
    repoPath: string,
    mode: Session['mode'],
    sandbox?: SandboxFacts,
  ): Promise<Explanation> {
    const ruling = await this.judge(
      { kind: 'shell', command, cwd: repoPath, dialect: process.platform === 'win32' ? 'powershell' : undefined },
      { id: '', repoPath, folder: repoPath, mode },
      { sandbox },
    );
    const parts = ruling.coverage.map(({ part, by }) => ({
      text:
        part.kind === 'command'
          ? [...part.invocation.assignments, ...part.invocation.words].map(({ text }) => text).join(' ')
          : command.slice(part.span?.start, part.span?.end),
      coveredBy: Array.isArray(by) ? by.map(({ text }) => text).join(', ') : by && COVER_NAMES[by],
    }));
    const { risk, place, outside } = ruling;
    const why = [outside, ruling.kind === 'decided' ? ruling.reason : ruling.why].filter(Boolean).join(' ');
    if (ruling.kind !== 'decided') return { outcome: ruling.kind, why, risk, parts, place };
    return { outcome: ruling.outcome === 'allowed' ? 'allowed' : 'denied', why, risk, parts, place };
  }

  /** The deny rules about kinds of call that this agent can make without submitting them. */
  unenforceableRules(
    { repoPath, mode, sandbox }: SessionScope & Pick<Session, 'sandbox'>,
    { neverSubmits }: Capabilities,
  ): string[] {
    const denials = this.#deps.rules.inSettings(repoPath).deny.flatMap((index) => index.rules);
    const kindOf = (subject: RuleSubject): Action['kind'] =>
      subject.kind === 'tool' && subject.name === 'WebSearch' ? 'url' : ACTION_OF_RULE[subject.kind];
    const escapes = (subject: RuleSubject): boolean => {
      // Without the sandbox, no connection of a command is seen, and there is nothing to leave.
      if (!sandbox && subject.kind === 'network') return true;
      if (!sandbox && subject.kind === 'outside') return false;
      return mode === 'reviewer' || neverSubmits.includes(kindOf(subject));
    };
    return [...new Set(denials.filter(({ subject }) => escapes(subject)).map(({ text }) => text))];
  }
}
