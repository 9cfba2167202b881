// How rules such as `Agent(Explore)`, `Skill(deploy *)` and `Agent(model:opus)` apply to a call of a tool.
import type { RuleSubject } from '../../../../shared/rules.ts';
import type { ToolInput } from '../tool-input.ts';
import { fits } from './command-pattern.ts';

const AGENT_PARAMETERS = ['subagent_type', 'agent_type'];
const SKILL_PARAMETERS = ['skill', 'name', 'command'];

const matches = (pattern: string, text: string): boolean => fits(pattern.toLowerCase().split('*'), text.toLowerCase());

const textOf = (input: ToolInput, names: string[]): string | undefined =>
  names.map((name) => input[name]).find((value) => typeof value === 'string');

function matchesSkill(written: string, input: ToolInput, forbids: boolean): boolean {
  const skill = textOf(input, SKILL_PARAMETERS)?.trim().replace(/^\//, '');
  if (skill === undefined) return false;
  const pattern = written.replace(/^\//, '');
  const stem = pattern.replace(/[ :]\*$/, '');
  const call = `${skill} ${textOf(input, ['args']) ?? ''}`.trim();
  // A plugin's skill is `plugin:skill`.
  const names = forbids ? [skill, skill.slice(skill.lastIndexOf(':') + 1)] : [skill];
  return matches(pattern, call) || names.some((name) => matches(stem, name));
}

function matchesParameter(pattern: string, input: ToolInput): boolean {
  const [, name = '', wanted = ''] = /^(\w+)\s*:\s*(.*)$/s.exec(pattern) ?? [];
  const value = Object.hasOwn(input, name) ? input[name] : undefined;
  return (
    (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') &&
    matches(wanted, String(value))
  );
}

export function matchesInput(
  { name, pattern }: RuleSubject & { kind: 'tool' },
  input: ToolInput,
  forbids: boolean,
): boolean {
  if (pattern === undefined || (forbids && matchesParameter(pattern, input))) return true;
  if (/^skill$/i.test(name)) return matchesSkill(pattern, input, forbids);
  return /^(agent|task)$/i.test(name) && matches(pattern, textOf(input, AGENT_PARAMETERS) ?? 'general-purpose');
}
