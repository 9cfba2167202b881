import type { Risk } from './action.ts';
import type { Place } from './sandbox.ts';

// Node and the window both have it, but this folder is checked without the types of either.
declare const URL: { parse(text: string): { hostname: string } | null };

export const RULE_LISTS = ['deny', 'ask', 'allow'] as const;
export type RuleList = (typeof RULE_LISTS)[number];

/** What a rule is about. Without a pattern, it is about every call of that kind. */
export type RuleSubject =
  | { kind: 'command' | 'read' | 'write' | 'domain'; pattern?: string }
  /** A command that leaves the sandbox. */
  | { kind: 'outside'; pattern?: string }
  /** A connection from inside the sandbox. The host is canonical, and can start with `*.`. */
  | { kind: 'network'; host?: string; port?: number }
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
  /** With the sandbox on: where it would run. */
  place?: Place;
}

export const MAX_RULE_CHARS = 2000;

const KINDS: Record<string, Exclude<RuleSubject['kind'], 'mcp' | 'tool'>> = {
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
  network: 'network',
  outside: 'outside',
};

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
    if (pattern) return invalid(`only Bash, Read, Edit, WebFetch, Network and Outside take a pattern, not ${name}`);
    return /^[A-Z]/.test(name)
      ? { kind: 'tool', name }
      : invalid(`write Bash(${name} *) for the command, or Tool(${name}) for a tool of that name`);
  }
  if (pattern === undefined || pattern === '*') return { kind };
  if (kind === 'network') return parseNetwork(pattern);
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

/** The rule that lets `gh` out of the sandbox for whatever only reads. */
export const READ_GITHUB = 'ReadGitHub';
