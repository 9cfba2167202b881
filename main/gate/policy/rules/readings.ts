// A rule that forbids holds in every way that it can be read.
import { parseRule, type RuleSubject } from '../../../../shared/rules.ts';
import { fits } from './command-pattern.ts';

/** The tools whose calls come to the gate as commands, files, fetches and MCP calls. */
const TOOLS_BY_KIND = ['Bash', 'Read', 'Edit', 'Write', 'WebFetch', 'mcp__*'];

/** As in Claude Code, `private/**` forbids a folder of that name at any depth. */
const ONE_FOLDER = /^(?!\.{1,2}\/|~\/|\*\*\/|[A-Za-z]:\/)[^/]+\/(\*\*?(\/\*)?)?$/;

function pathReadings(pattern: string): string[] {
  const listed = pattern.includes('{') ? [] : pattern.split(/\s*[,|]\s*/).filter(Boolean);
  const all = [pattern, ...listed, pattern.replace(/\\(?![[\]{}?])/g, '/')];
  return [...all, ...all.filter((each) => ONE_FOLDER.test(each)).map((each) => `./**/${each}`)];
}

function commandReadings(pattern: string): string[] {
  const listed = [pattern, ...pattern.split(/(?<=\*),\s*(?=\w)/)];
  const all = [...listed, ...listed.map((each) => each.replaceAll('\\', '/'))];
  // Most disks find a program in any case, and PowerShell ignores the case of a cmdlet's arguments too.
  return [...all, ...all.map((each) => each.replace(/^[a-z]+-[a-z]+ .*|^\S+/is, (start) => start.toLowerCase()))];
}

export function forbiddenReadings(subject: RuleSubject): RuleSubject[] {
  if (subject.kind === 'tool' && subject.name.includes('*')) {
    const named = TOOLS_BY_KIND.filter((name) => fits(subject.name.split('*'), name)).map(parseRule);
    return [subject, ...named.filter((each) => each.kind !== 'invalid')];
  }
  const isPath = subject.kind === 'read' || subject.kind === 'write';
  if ((!isPath && subject.kind !== 'command') || subject.pattern === undefined) return [subject];
  const patterns = isPath ? pathReadings(subject.pattern) : commandReadings(subject.pattern);
  return [...new Set(patterns)].map((pattern) => ({ ...subject, pattern }));
}
