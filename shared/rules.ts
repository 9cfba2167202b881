import type { Risk } from './action.ts';

export const RULE_LISTS = ['deny', 'ask', 'allow'] as const;
export type RuleList = (typeof RULE_LISTS)[number];

/** What a rule is about. Without a pattern, it is about every call of that kind. */
export type RuleSubject =
  | { kind: 'command' | 'read' | 'write' | 'domain'; pattern?: string }
  | { kind: 'mcp'; server: string; tool?: string }
  | { kind: 'tool'; name: string };

export type RuleScope = { kind: 'all' } | { kind: 'repo'; path: string } | { kind: 'session'; sessionId: string };

export interface RuleRef {
  text: string;
  list: RuleList;
  scope: RuleScope;
}

export interface ListedRule extends RuleRef {
  hits: number;
  /** Why it is invalid. */
  fault?: string;
}

export interface ImportableRule extends RuleRef {
  file: string;
  /** Why it would not be imported. */
  skipped?: string;
}

/** What the gate would do with a command, part by part. */
export interface Explanation {
  outcome: 'allowed' | 'denied' | 'person' | 'guardian';
  why: string;
  risk: Risk;
  parts: { text: string; coveredBy?: string }[];
}

export const MAX_RULE_CHARS = 2000;

const KINDS: Record<string, 'command' | 'read' | 'write' | 'domain'> = {
  bash: 'command',
  powershell: 'command',
  read: 'read',
  grep: 'read',
  glob: 'read',
  edit: 'write',
  write: 'write',
  multiedit: 'write',
  notebookedit: 'write',
  webfetch: 'domain',
};

export type ParsedRule = RuleSubject | { kind: 'invalid'; fault: string };
const invalid = (fault: string): ParsedRule => ({ kind: 'invalid', fault });

/** Reads a rule in the syntax of Claude Code's permission rules. */
export function parseRule(written: string): ParsedRule {
  const text = written.trim();
  if (text.length > MAX_RULE_CHARS) return invalid(`it is longer than ${MAX_RULE_CHARS} characters`);
  const [, server, tool] = /^mcp__([^\s()]+?)(?:__([^\s()]+))?$/.exec(text) ?? [];
  if (server) return { kind: 'mcp', server, tool: tool === '*' ? undefined : tool };

  const [, name, inner] = /^([A-Za-z]\w*)\s*(?:\((.*)\))?$/s.exec(text) ?? [];
  if (!name)
    return invalid(
      /^\w+\s*\(/.test(text) ? 'its closing ) is missing' : 'write it as Tool(pattern), such as Bash(npm test *)',
    );
  const pattern = inner?.trim();
  if (pattern === '') return invalid(`its brackets are empty; ${name} alone means every call`);
  const kind = Object.hasOwn(KINDS, name.toLowerCase()) ? KINDS[name.toLowerCase()] : undefined;
  if (!kind) {
    if (name === 'Tool' && pattern) return { kind: 'tool', name: pattern };
    if (pattern) return invalid(`only Bash, Read, Edit and WebFetch take a pattern, not ${name}`);
    return /^[A-Z]/.test(name)
      ? { kind: 'tool', name }
      : invalid(`write Bash(${name} *) for the command, or Tool(${name}) for a tool of that name`);
  }
  if (pattern === undefined || pattern === '*') return { kind };
  if (kind !== 'domain') return { kind, pattern };
  const domain = /^domain:\s*(\*|(?:\*\.)?[^\s/*:@]+?)\.?$/i.exec(pattern)?.[1]?.toLowerCase();
  return domain
    ? { kind, pattern: domain === '*' ? undefined : domain }
    : invalid('write it as WebFetch(domain:example.com)');
}

export function faultOfRule(text: string): string | undefined {
  const parsed = parseRule(text);
  return parsed.kind === 'invalid' ? `${text.slice(0, 200)} is not a valid rule: ${parsed.fault}.` : undefined;
}

/** Names one rule of one list and scope, for its hit count. */
export const keyOfRule = ({ text, list, scope }: RuleRef): string =>
  JSON.stringify([scope.kind === 'all' ? '' : scope.kind === 'repo' ? scope.path : scope.sessionId, list, text]);

export const ALL_EDITS = 'Edit(./**)';

const TEST_WORD =
  /\b(tests?|spec|check|verify|pytest|vitest|jest|mocha|rspec|tox|nox|ctest|playwright|cypress|unittest|nextest|\w+Test)\b/;

export const runsTests = (rule: string): boolean => /^bash\(/i.test(rule) && TEST_WORD.test(rule);

/** One name for a fixed set of rules, which docs/gate.md describes. */
export const ROUTINE = 'Routine';
