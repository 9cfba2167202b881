import {
  canonicalHost,
  parseListedRule,
  ROUTINE,
  type RuleList,
  type RuleRef,
  type RuleSubject,
} from '../../../../shared/rules.ts';
import { unwrapRule } from '../../../../shared/pasted-rules.ts';
import { DiskPaths } from '../disk-paths.ts';
import type { Places } from '../workspace-files.ts';
import { CommandPattern, fits } from './command-pattern.ts';
import { keysOfPath, PathPattern } from './path-pattern.ts';
import { forbiddenReadings } from './readings.ts';
import { ROUTINE_RULES } from './routine.ts';

export interface Rule extends RuleRef {
  subject: RuleSubject;
  command?: CommandPattern;
  path?: PathPattern;
  /** True when it is one of the rules that `Routine` stands for. */
  routine?: boolean;
}

export type RuleSet = Record<RuleList, RuleIndex[]>;

/** The kinds of rule whose pattern is a command. */
export type CommandKind = 'command' | 'outside';

const LEAD_WORDS = 3;
/** Agents spell one server's name with dots, dashes or underscores. */
export const plainName = (name: string): string => name.replace(/[^\w*]/g, '_').toLowerCase();

const hasInnerWildcard = (host = ''): boolean => host.replace(/^\*\./, '').includes('*');

/** A leading `*.` stands for any subdomain. Any other `*` stays between two dots. */
function matchesHost(pattern: string, host: string): boolean {
  const anyDepth = pattern.startsWith('*.');
  const wanted = pattern.split('.').slice(anyDepth ? 1 : 0);
  const labels = host.split('.');
  const extra = labels.length - wanted.length;
  return (
    (anyDepth ? extra > 0 : extra === 0) &&
    wanted.every((label, at) => fits(label.split('*'), labels[extra + at] ?? ''))
  );
}

/** One list of rules, filed so that a look-up does not get slower as the list grows. */
export class RuleIndex {
  readonly rules: Rule[] = [];
  readonly invalid: RuleRef[] = [];
  /** `Routine`, if the list holds it. */
  routine?: Rule;
  readonly paths: DiskPaths;
  readonly #filed = new Map<string, Rule[]>();
  readonly #kinds = new Set<RuleSubject['kind']>();

  constructor(refs: RuleRef[], home: string, platform?: NodeJS.Platform) {
    this.paths = new DiskPaths(platform);
    for (const ref of refs) {
      const routine = unwrapRule(ref.text) === ROUTINE;
      if (routine) this.routine = { ...ref, subject: { kind: 'tool', name: ROUTINE }, routine };
      for (const text of routine ? ROUTINE_RULES : [ref.text]) {
        const parsed = parseListedRule({ text, list: ref.list });
        if (parsed.kind === 'invalid') this.invalid.push(ref);
        else
          for (const subject of ref.list === 'allow' ? [parsed] : forbiddenReadings(parsed))
            this.#file({ ...ref, subject, routine }, home);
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
    return this.#kinds.has(kind) ? this.#under(kind, keysOfPath(path, this.paths)) : [];
  }

  forHost(host: string, kind: 'domain' | 'network' = 'domain'): Rule[] {
    const labels = host.split('.');
    const parents = labels.slice(1).map((_, index) => ['*', ...labels.slice(index + 1)].join('.'));
    return this.#under(kind, ['', host, ...parents]).filter(
      ({ subject }) =>
        subject.kind !== 'domain' || !hasInnerWildcard(subject.pattern) || matchesHost(subject.pattern ?? '', host),
    );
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
    if (subject.kind === 'tool')
      return put('tool', rule.list !== 'allow' && subject.name.includes('*') ? '' : plainName(subject.name));
    // In released settings these words alone name a tool, and they still do.
    if (/^(Network|Outside)$/i.test(rule.text.trim())) put('tool', plainName(rule.text.trim()));
    if (subject.kind === 'network') return put('network', subject.host ?? '');
    // A host that may not be fetched may not be connected to either. `WebFetch` alone is about the tool.
    const host = subject.kind === 'domain' && !hasInnerWildcard(subject.pattern) ? (subject.pattern ?? '') : '';
    if (subject.kind === 'domain' && rule.list !== 'allow' && /domain\s*:/i.test(rule.text))
      put(
        'network',
        host.replace(/[^*.].*/, (name) => canonicalHost(name) ?? name),
      );
    if (subject.pattern === undefined || subject.kind === 'domain') return put(subject.kind, host);
    if (subject.kind === 'read' || subject.kind === 'write') {
      rule.path = new PathPattern(subject.pattern, home, rule.list !== 'allow', this.paths);
      return put(subject.kind, rule.path.key);
    }
    rule.command = new CommandPattern(subject.pattern, home, subject.kind === 'command' && subject.only !== undefined);
    put(subject.kind, rule.command.lead.slice(0, LEAD_WORDS).join(' '));
    const program = /^[^\s*]+?(?=\s|:\*$|$)/.exec(subject.pattern)?.[0];
    const forLines = rule.list !== 'allow' || subject.kind === 'outside' || /[|;&<>\n]/.test(subject.pattern);
    if (program && forLines) put(`${subject.kind}-program`, program);
  }
}

/** Rules that nobody has saved, to try what they would cover. */
export const trialIndex = (texts: string[], { home, paths }: Places): RuleIndex =>
  new RuleIndex(
    texts.map((text) => ({ text, list: 'allow', scope: { kind: 'all' } })),
    home,
    paths.platform,
  );

let routine: RuleIndex | undefined;

/** No rule of `Routine` names the home folder, so one index serves everybody. */
export function routineIndex(places: Places): RuleIndex {
  if (routine?.paths.platform !== places.paths.platform) routine = trialIndex([ROUTINE], places);
  return routine;
}
