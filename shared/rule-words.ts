// What a rule grants, as a phrase that can follow "Allow".
import { parseRule, READ_GITHUB, ROUTINE, type RuleSubject } from './rules.ts';

const NAMED_RULES = new Map([
  [
    ROUTINE,
    'routine work: edits, scratch files, setting up, building, testing and running the project, local git, and reading GitHub and documentation',
  ],
  [READ_GITHUB, 'reading GitHub with gh'],
]);

const FILE_WORDS = {
  read: 'reading',
  write: 'edits to',
  names: 'listing',
  search: 'searching',
  notebooks: 'notebook edits to',
};

const hasStar = (pattern: string): boolean => /(^|[^\\])\*/.test(pattern);
const isPathPattern = (pattern: string): boolean => /(^|[^\\])[*?[{]/.test(pattern);

function commandInWords(pattern: string | undefined): string {
  if (pattern === undefined) return 'any command';
  const [, stem = pattern, ending] = /^(.+)([ :])\*$/s.exec(pattern) ?? [];
  if (hasStar(stem)) return `commands that match ${pattern}`;
  const command = stem.replaceAll('\\*', '*');
  if (!ending) return `exactly ${command}`;
  return `${command}${ending === ':' ? ` and ${command}:…` : ''} with any arguments`;
}

function filesInWords({ kind, pattern, only }: RuleSubject & { kind: 'read' | 'write' }): string {
  const doing = FILE_WORDS[only ?? kind];
  if (pattern === undefined) return `${doing} any file`;
  const shown = (path: string): string => path.replace(/^(\.\/|\/(?=\/))/, '').replace(/\\([*?[\]{}])/g, '$1');
  const within = doing.replace(/ to$/, '');
  if (/^(\.?\/)?\*\*$|^\.\/?$/.test(pattern)) return `${within} anywhere in the repository`;
  const folder = /^(.*\/)(\*\*)?$/s.exec(pattern)?.[1];
  if (isPathPattern(folder ?? pattern)) return `${doing} files that match ${shown(pattern)}`;
  // One slash starts in the repository.
  const place = shown((folder ?? pattern).replace(/^\/(?!\/)/, './'));
  if (folder) return `${within} under ${place}`;
  return /^~|\//.test(pattern) ? `${doing} ${place}` : `${doing} anything named ${place}`;
}

function hostInWords(host: string | undefined): string {
  if (host === undefined) return 'any host';
  if (host.lastIndexOf('*') > 0 || /^\*[^.]/.test(host)) return `hosts that match ${host}`;
  return host.startsWith('*.') ? `subdomains of ${host.slice(2)}` : host;
}

function mcpInWords({ server, tool }: RuleSubject & { kind: 'mcp' }): string {
  const owner = server === '*' ? 'any MCP server' : hasStar(server) ? `MCP servers that match ${server}` : server;
  if (tool === undefined) return `every tool of ${owner}`;
  return hasStar(tool) ? `the tools of ${owner} that match ${tool}` : `the tool ${tool} of ${owner}`;
}

function toolInWords({ name, pattern }: RuleSubject & { kind: 'tool' }): string {
  if (pattern === undefined)
    return NAMED_RULES.get(name) ?? (name === 'WebSearch' ? 'web searches' : `the tool ${name}`);
  if (/^(Agent|Task)$/i.test(name)) return `${hasStar(pattern) ? 'sub-agents that match' : 'the sub-agent'} ${pattern}`;
  const [, skill = pattern, anyArguments] = /^(.+)([ :]\*)$/s.exec(pattern) ?? [];
  if (hasStar(skill)) return `skills that match ${pattern}`;
  return `the skill ${skill}${anyArguments ? ' with any arguments' : ''}`;
}

/** A short phrase for what an allow rule grants. A rule that is not valid is given back as it is. */
export function ruleInWords(text: string): string {
  const exact = /^exact:\w+ (.*)$/s.exec(text)?.[1];
  if (exact !== undefined) return `this exact call: ${exact}`;
  const rule = parseRule(text);
  switch (rule.kind) {
    case 'invalid':
      return text.trim();
    case 'command':
      return `${commandInWords(rule.pattern)}${rule.only ? ' in PowerShell' : ''}`;
    case 'outside':
      return `${commandInWords(rule.pattern)}, outside the sandbox`;
    case 'read':
    case 'write':
      return filesInWords(rule);
    case 'domain':
      return `fetching from ${hostInWords(rule.pattern)}`;
    case 'network':
      return `connections to ${hostInWords(rule.host)}${rule.port ? ` on port ${rule.port}` : ''}`;
    case 'mcp':
      return mcpInWords(rule);
    case 'tool':
      return toolInWords(rule);
  }
}
