import {
  canonicalHost,
  parseRule,
  ROUTINE,
  type RuleList,
  type RuleRef,
  type RuleSubject,
} from '../../../../shared/rules.ts';
import { CommandPattern } from './command-pattern.ts';
import { keysOfPath, PathPattern } from './path-pattern.ts';
import { ROUTINE_RULES } from './routine.ts';

export interface Rule extends RuleRef {
  subject: RuleSubject;
  command?: CommandPattern;
  path?: PathPattern;
}

export type RuleSet = Record<RuleList, RuleIndex[]>;

/** The kinds of rule whose pattern is a command. */
export type CommandKind = 'command' | 'outside';

const LEAD_WORDS = 3;
/** Agents spell one server's name with dots, dashes or underscores. */
export const plainName = (name: string): string => name.replace(/[^\w*]/g, '_').toLowerCase();

/** One list of rules, filed so that a look-up does not get slower as the list grows. */
export class RuleIndex {
  readonly rules: Rule[] = [];
  readonly invalid: RuleRef[] = [];
  readonly #filed = new Map<string, Rule[]>();
  readonly #kinds = new Set<RuleSubject['kind']>();

  constructor(refs: RuleRef[], home: string) {
    for (const ref of refs) {
      for (const subject of (ref.text.trim() === ROUTINE ? ROUTINE_RULES : [ref.text]).map(parseRule)) {
        if (subject.kind === 'invalid') this.invalid.push(ref);
        else this.#file({ ...ref, subject }, home);
      }
    }
  }

  has(kind: RuleSubject['kind']): boolean {
    return this.#kinds.has(kind);
  }

  forCommand(words: string[], kind: CommandKind = 'command'): Rule[] {
    return this.#under(
      kind,
      Array.from({ length: Math.min(words.length, LEAD_WORDS) + 1 }, (_, count) => words.slice(0, count).join(' ')),
    );
  }

  /** Rules that can match a whole line, or a command whose later words are not known. */
  forProgram(program: string, kind: CommandKind = 'command'): Rule[] {
    return [...this.#under(`${kind}-program`, [program]), ...this.#under(kind, [''])];
  }

  forPath(kind: 'read' | 'write', path: string): Rule[] {
    return this.#kinds.has(kind) ? this.#under(kind, keysOfPath(path)) : [];
  }

  forHost(host: string, kind: 'domain' | 'network' = 'domain'): Rule[] {
    const labels = host.split('.');
    return this.#under(kind, [
      '',
      host,
      ...labels.slice(1).map((_, index) => ['*', ...labels.slice(index + 1)].join('.')),
    ]);
  }

  forName(kind: 'mcp' | 'tool', name: string): Rule[] {
    return this.#under(kind, [plainName(name), '']);
  }

  #under(kind: string, keys: string[]): Rule[] {
    return keys.flatMap((key) => this.#filed.get(`${kind} ${key}`) ?? []);
  }

  #file(rule: Rule, home: string): void {
    const { subject } = rule;
    const put = (kind: string, key: string): void => {
      const filed = this.#filed.get(`${kind} ${key}`) ?? [];
      filed.push(rule);
      this.#filed.set(`${kind} ${key}`, filed);
    };
    this.rules.push(rule);
    this.#kinds.add(subject.kind);
    if (subject.kind === 'mcp') return put('mcp', subject.server.includes('*') ? '' : plainName(subject.server));
    if (subject.kind === 'tool' && subject.pattern !== undefined && rule.list === 'allow') return;
    if (subject.kind === 'tool') return put('tool', plainName(subject.name));
    // In released settings these words alone name a tool, and they still do.
    if (/^(Network|Outside)$/i.test(rule.text.trim())) put('tool', plainName(rule.text.trim()));
    if (subject.kind === 'network') return put('network', subject.host ?? '');
    // A host that may not be fetched may not be connected to either. `WebFetch` alone is about the tool.
    if (subject.kind === 'domain' && rule.list !== 'allow' && /domain:/i.test(rule.text))
      put('network', subject.pattern?.replace(/[^*.].*/, (host) => canonicalHost(host) ?? host) ?? '');
    if (subject.pattern === undefined || subject.kind === 'domain') return put(subject.kind, subject.pattern ?? '');
    if (subject.kind === 'read' || subject.kind === 'write') {
      rule.path = new PathPattern(subject.pattern, home, rule.list !== 'allow');
      return put(subject.kind, rule.path.key);
    }
    rule.command = new CommandPattern(subject.pattern, home);
    put(subject.kind, rule.command.lead.slice(0, LEAD_WORDS).join(' '));
    const program = /^[^\s*]+?(?=\s|:\*$|$)/.exec(subject.pattern)?.[0];
    const forLines = rule.list !== 'allow' || subject.kind === 'outside' || /[|;&<>\n]/.test(subject.pattern);
    if (program && forLines) put(`${subject.kind}-program`, program);
  }
}

/** Rules that nobody has saved, to try what they would cover. */
export const trialIndex = (texts: string[], home: string): RuleIndex =>
  new RuleIndex(
    texts.map((text) => ({ text, list: 'allow', scope: { kind: 'all' } })),
    home,
  );

let routine: RuleIndex | undefined;

/** No rule of `Routine` names the home folder, so one index serves everybody. */
export const routineIndex = (home: string): RuleIndex => (routine ??= trialIndex([ROUTINE], home));
