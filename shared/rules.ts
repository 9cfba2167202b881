import type { Risk } from './action.ts';
import { tidyCommand, tidyPath, unwrapRule } from './pasted-rules.ts';
import type { Place } from './sandbox.ts';

// Node and the window both have it, but this folder is checked without the types of either.
declare const URL: { parse(text: string): { hostname: string } | null };

export const RULE_LISTS = ['deny', 'ask', 'allow'] as const;
export type RuleList = (typeof RULE_LISTS)[number];

/** What a rule is about. Without a pattern, it is about every call of that kind. */
export type RuleSubject =
  /** `only` narrows what the rule allows to what its tool does. A deny or ask rule ignores it. */
  | { kind: 'command'; pattern?: string; only?: 'powershell' }
  | { kind: 'read' | 'write'; pattern?: string; only?: 'names' | 'search' | 'notebooks' }
  | { kind: 'domain'; pattern?: string }
  /** A command that leaves the sandbox. */
  | { kind: 'outside'; pattern?: string }
  /** A connection from inside the sandbox. The host is canonical, and can start with `*.`. */
  | { kind: 'network'; host?: string; port?: number }
  | { kind: 'mcp'; server: string; tool?: string }
  /** The pattern names a sub-agent, a skill, or one of the tool's parameters as `name:value`. */
  | { kind: 'tool'; name: string; pattern?: string };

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
  /** With the sandbox on: where it would run. */
  place?: Place;
}

export const MAX_RULE_CHARS = 2000;

const SUBJECTS = new Map<string, Exclude<RuleSubject, { kind: 'mcp' | 'tool' }>>([
  ['bash', { kind: 'command' }],
  ['powershell', { kind: 'command', only: 'powershell' }],
  ['read', { kind: 'read' }],
  ['grep', { kind: 'read', only: 'search' }],
  ['glob', { kind: 'read', only: 'names' }],
  ['edit', { kind: 'write' }],
  ['write', { kind: 'write' }],
  ['multiedit', { kind: 'write' }],
  ['notebookedit', { kind: 'write', only: 'notebooks' }],
  ['webfetch', { kind: 'domain' }],
  ['network', { kind: 'network' }],
  ['outside', { kind: 'outside' }],
]);

export type ParsedRule = RuleSubject | { kind: 'invalid'; fault: string };
const invalid = (fault: string): ParsedRule => ({ kind: 'invalid', fault });

/** The one spelling of a host: lower case, punycode, no brackets, and `localhost` for 127.0.0.1 and ::1. */
export function canonicalHost(written: string): string | undefined {
  const bare = written.replace(/^\[(.*)\]$/, '$1');
  if (/[\s/\\?#@%]/.test(bare)) return undefined;
  const host = URL.parse(`http://${bare.includes(':') ? `[${bare}]` : bare}`)?.hostname.replace(/^\[|[\].]$/g, '');
  if (!host || !/^([\w-]+(\.[\w-]+)*|[\da-f:]+)$/.test(host)) return undefined;
  // IPv6 can hold an IPv4 address, as in ::ffff:7f00:1.
  const [, high, low] = /^::ffff:(\w+):(\w+)$/.exec(host) ?? [];
  if (high && low) return canonicalHost(`0x${high}${low.padStart(4, '0')}`);
  return host === '127.0.0.1' || host === '::1' ? 'localhost' : host;
}

export const isAddress = (host: string): boolean => /^[\d.]+$|:/.test(host);

/** Whether a canonical host is this computer. */
export const isLoopback = (host: string): boolean => /(^|\.)localhost$|^(127\.[\d.]+|0\.0\.0\.0|::)$/.test(host);

export const DEFAULT_PORTS: ReadonlyMap<string, number> = new Map(
  Object.entries({ http: 80, https: 443, ws: 80, wss: 443 }),
);

const NETWORK_FORMS = 'write it as Network(example.com), Network(*.example.com) or Network(localhost:5432)';

function parseNetwork(pattern: string): ParsedRule {
  const plain = pattern.replace(/^(["'])(.*)\1$/s, '$2').replace(/^(domain|host):\s*(?!\d+$)/i, '');
  const [, scheme, authority = plain] = /^([a-z][\w+.-]*):\/\/([^/?#]*)\S*$/i.exec(plain) ?? [];
  // Without brackets, the last group of an IPv6 address is no port.
  const [, name = authority, portText = '*'] = /^(\[.*\]|[^:]*):(\d+|\*)\/?$/.exec(authority) ?? [];
  const port = portText === '*' ? undefined : Number(portText);
  if (port !== undefined && (port < 1 || port > 65_535)) return invalid('a port is a number from 1 to 65535');
  if (name === '*') return { kind: 'network', port };
  const wildcard = name.startsWith('*.') ? '*.' : '';
  const host = canonicalHost(name.slice(wildcard.length).replace(/\/$/, ''));
  // A lone number would be read as an IPv4 address, where a port was meant.
  if (!host || /^\d+$/.test(name) || (wildcard && isAddress(host))) return invalid(NETWORK_FORMS);
  if (port !== undefined || !scheme || !isLoopback(host)) return { kind: 'network', host: wildcard + host, port };
  // The address of one local service must not stand for all the others.
  const usual = DEFAULT_PORTS.get(scheme.toLowerCase());
  return usual
    ? { kind: 'network', host: wildcard + host, port: usual }
    : invalid('name its port, as in Network(localhost:5432)');
}

const SECOND_RULE = /\)["'`]?[,;\s]+["'`]?(Bash|PowerShell|Read|Edit|Write|WebFetch|Network|Outside|Agent|Skill)\(/;
const PARAMETER = /^\w+\s*:./s;
const SHELL_PARAMETER = /^(run_in_background|dangerouslyDisableSandbox)\s*:./;
/** Claude Code ignores a rule that names what a tool acts on as a parameter. */
const MAIN_PARAMETER = /^(command|file_path|notebook_path|path|file):(?!\*$)/;
const ONLY_FORBIDS = 'only a deny or ask rule can';

function parseDomain(pattern: string): ParsedRule {
  const written = /^domain\s*:\s*([^\s/:@,|"']+?)\.?$/i.exec(pattern)?.[1]?.toLowerCase();
  if (!written) return invalid('write it as WebFetch(domain:example.com)');
  if (written === '*') return { kind: 'domain' };
  // An address holds its host in punycode.
  const labels = written.split('.').map((label) => (/^[ -~]*$/.test(label) ? label : (canonicalHost(label) ?? label)));
  return { kind: 'domain', pattern: labels.join('.') };
}

function parseTool(name: string, pattern: string | undefined, list: RuleList): ParsedRule {
  if (name === 'Tool' && pattern) return { kind: 'tool', name: pattern };
  if (name.includes('*') && (pattern || list === 'allow')) return invalid(`${ONLY_FORBIDS} name tools with a *`);
  if (!pattern)
    return /^[A-Z*]/.test(name)
      ? { kind: 'tool', name }
      : invalid(`write Bash(${name} *) for the command, or Tool(${name}) for a tool of that name`);
  if (/^(Agent|Task|Skill)$/i.test(name)) return { kind: 'tool', name, pattern: pattern === '*' ? undefined : pattern };
  // In `Shell(rm:*)`, a command was meant.
  if (!PARAMETER.test(pattern) || pattern.endsWith(':*'))
    return invalid(`only Bash, Read, Edit, WebFetch, Agent, Skill, Network and Outside take a pattern, not ${name}`);
  return list === 'allow' ? invalid(`${ONLY_FORBIDS} name a parameter`) : { kind: 'tool', name, pattern };
}

function parsePattern(subject: Exclude<RuleSubject, { kind: 'mcp' | 'tool' }>, pattern: string): ParsedRule {
  if (subject.kind === 'network') return parseNetwork(pattern);
  if (subject.kind === 'domain') return parseDomain(pattern);
  const parameter = MAIN_PARAMETER.exec(pattern)?.[0];
  if (parameter) return invalid(`leave out ${parameter}`);
  if (pattern.startsWith('^') && subject.kind === 'command')
    return invalid('it is no regular expression, and * stands for anything');
  if (subject.kind === 'command' || subject.kind === 'outside') return { ...subject, pattern: tidyCommand(pattern) };
  if (pattern.startsWith('!')) return invalid('a rule cannot make an exception to another');
  return { ...subject, pattern: tidyPath(pattern) };
}

/** Reads a rule in the syntax of Claude Code's permission rules. Some forms are valid only in a list that forbids. */
export function parseListedRule({ text: written, list }: Pick<RuleRef, 'text' | 'list'>): ParsedRule {
  if (written.trim().length > MAX_RULE_CHARS) return invalid(`it is longer than ${MAX_RULE_CHARS} characters`);
  const text = unwrapRule(written);
  if (SECOND_RULE.test(text) || /^mcp__[^(]*,/i.test(text))
    return invalid('it holds several rules; give each its own entry');
  const [, server, tool] = /^mcp__([^\s()]+?)(?:__([^\s()]*))?$/i.exec(text) ?? [];
  if (server) return { kind: 'mcp', server, tool: tool === '*' || tool === '' ? undefined : tool };

  const [, name, inner] = /^([A-Za-z*][\w*]*)\s*(?:\((.*)\))?$/s.exec(text) ?? [];
  if (!name)
    return invalid(
      /^\w+\s*\([^)]*$/.test(text) ? 'its closing ) is missing' : 'write it as Tool(pattern), such as Bash(npm test *)',
    );
  const pattern = inner?.trim();
  if (pattern === '') return invalid(`its brackets are empty; ${name} alone means every call`);
  const subject = SUBJECTS.get(name.toLowerCase());
  if (!subject) return parseTool(name, pattern, list);
  if (pattern === undefined || pattern === '*') return { ...subject };
  if (subject.kind === 'command' && SHELL_PARAMETER.test(pattern))
    return list === 'allow' ? invalid(`${ONLY_FORBIDS} name a parameter`) : { kind: 'tool', name: 'Bash', pattern };
  return parsePattern(subject, pattern);
}

export const parseRule = (text: string): ParsedRule => parseListedRule({ text, list: 'allow' });

export function faultOfListedRule(rule: Pick<RuleRef, 'text' | 'list'>): string | undefined {
  const parsed = parseListedRule(rule);
  return parsed.kind === 'invalid' ? `${rule.text.slice(0, 200)} is not a valid rule: ${parsed.fault}.` : undefined;
}

export const faultOfRule = (text: string): string | undefined => faultOfListedRule({ text, list: 'allow' });

/** Names one rule of one list and scope, for its hit count. */
export const keyOfRule = ({ text, list, scope }: RuleRef): string =>
  JSON.stringify([scope.kind === 'all' ? '' : scope.kind === 'repo' ? scope.path : scope.sessionId, list, text]);

export const ALL_EDITS = 'Edit(./**)';

const TEST_WORD =
  /\b(tests?|spec|check|verify|pytest|vitest|jest|mocha|rspec|tox|nox|ctest|playwright|cypress|unittest|nextest|\w+Test)\b/;

export const runsTests = (rule: string): boolean => /^(bash|powershell)\(/i.test(rule) && TEST_WORD.test(rule);

/** One name for a fixed set of rules, which docs/gate.md describes. */
export const ROUTINE = 'Routine';

/** The rule that allows `gh` whatever only reads, and lets it out of the sandbox for that. */
export const READ_GITHUB = 'ReadGitHub';
