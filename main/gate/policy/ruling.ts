// What the policy is given, and what it answers.
import type { Risk } from '../../../shared/action.ts';
import type { Decision } from '../../../shared/audit.ts';
import type { RuleRef } from '../../../shared/rules.ts';
import type { Place } from '../../../shared/sandbox.ts';
import type { Mode } from '../../../shared/session.ts';
import type { Environment } from '../../process/run-program.ts';
import type { Git } from '../../repos/git.ts';
import type { Boundary } from '../../sandbox/boundary.ts';
import type { Part } from './parts.ts';
import type { RuleIndex, RuleSet } from './rules/rule-index.ts';
import type { WorkspaceFiles } from './workspace-files.ts';

/** What the policy needs to know of a session's sandbox. */
export interface SandboxFacts {
  boundary: Boundary;
  /** True while a command that was let out still runs. */
  outsideRunning: boolean;
}

export interface PolicyContext {
  workspace: WorkspaceFiles;
  git: Pick<Git, 'list'>;
  /** What a command gets when it runs outside the sandbox. */
  environment: () => Promise<Environment>;
  repoPath: string;
  dataFolder: string;
  mode: Mode;
  rules: RuleSet;
  grants: { texts: string[]; index: RuleIndex };
  sessionId: string;
  settingsBroken: boolean;
  forceAskReason?: string;
  /** Absent while the sandbox is off. */
  sandbox?: SandboxFacts;
}

export type SandboxedContext = PolicyContext & { sandbox: SandboxFacts };

/** A part of the call, and what allows it. */
export interface Coverage {
  part: Part;
  by?: RuleRef[] | 'built-in' | 'sandbox';
}

/** What is known of a call, whoever decides on it. */
export interface Findings {
  risk: Risk;
  coverage: Coverage[];
  /** With the sandbox on: where the call runs if it is allowed. Every command has one. */
  place?: Place;
  /** Why a command would run outside. */
  outside?: string;
}

export type Ruling = Findings &
  (
    | ({ kind: 'decided'; rules: RuleRef[] } & Omit<Decision, 'waitedMs'>)
    /** Without `proposals`, nothing but Allow once may let it through. */
    | { kind: 'person'; why: string; proposals?: string[]; routine?: boolean; rules: RuleRef[] }
    | { kind: 'guardian'; why: string; proposals: string[]; routine: boolean }
  );

export interface Offer {
  why: string;
  proposals: string[];
  routine: boolean;
}

const refOf = ({ text, list, scope }: RuleRef): RuleRef => ({ text, list, scope });

/** The rulings that one call can get in one mode. */
export class Rulings {
  readonly #findings: Findings;
  readonly #mode: Mode;

  constructor(findings: Findings, mode: Mode) {
    this.#findings = findings;
    this.#mode = mode;
  }

  decided(outcome: 'allowed' | 'denied', by: Decision['by'], reason: string, used: RuleRef[] = []): Ruling {
    const rules = [...new Set(used)].map(refOf);
    const who = [...new Set(rules.map(({ text }) => text.replace(/^exact:\w+ /, '')))].join(', ') || undefined;
    return { ...this.#findings, kind: 'decided', outcome, by, reason, rules, who };
  }

  /** For a call that nothing but a person's own answer may allow. */
  toPerson(why: string, used: RuleRef[] = []): Ruling {
    if (this.#mode !== 'unattended') return { ...this.#findings, kind: 'person', why, rules: used.map(refOf) };
    const risks = this.#findings.risk.reasons.map(({ text }) => text);
    const reason = ['This needs a person, and the session is unattended.', why, ...risks].join(' ');
    return this.decided('denied', 'unattended', reason, used);
  }

  /** For a call that no rule covers yet. */
  toReview(offer: Offer): Ruling {
    const asked = { ...this.#findings, ...offer };
    return this.#mode === 'guarded' ? { ...asked, kind: 'guardian' } : { ...asked, kind: 'person', rules: [] };
  }

  /** For a call whose every part is covered. `builtIn` is the reason if that took no rule. */
  covered(builtIn: string): Ruling {
    const used = this.#findings.coverage.flatMap(({ by }) => (Array.isArray(by) ? by : []));
    if (used.length === 0) return this.decided('allowed', 'built-in', builtIn);
    const by = used.some(({ scope }) => scope.kind === 'session') ? 'grant' : 'rule';
    return this.decided('allowed', by, 'Rules cover every part of it.', used);
  }

  /** For a call that stays inside the boundary. `naming` are the rules that name its hazards, if it has any. */
  contained(naming: RuleRef[]): Ruling {
    return naming.length > 0
      ? this.decided('allowed', 'rule', 'A rule names it exactly.', naming)
      : this.decided('allowed', 'sandbox', 'It stays inside the sandbox.');
  }

  granted(text: string, sessionId: string): Ruling {
    return this.decided('allowed', 'grant', 'You allowed this exact call for the session.', [
      { text, list: 'allow', scope: { kind: 'session', sessionId } },
    ]);
  }
}
