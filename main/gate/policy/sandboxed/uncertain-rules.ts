// Which deny or ask rule might match a command that cannot be fully understood.
import type { Place } from '../../../../shared/sandbox.ts';
import type { Call } from '../objections.ts';
import { mightForbidCommand, mightForbidRead } from '../rules/matching.ts';
import type { Rule, RuleIndex, RuleSet } from '../rules/rule-index.ts';
import { isChange } from './file-access.ts';

/** Code in a trap, an alias or arithmetic is not analysed, but its words are somewhere in the line. */
function spelledIn(line: string): (rule: Rule) => boolean {
  const text = line.replace(/["'\\]/g, '');
  const words = new Set(text.split(/[^\w.+-]+/));
  return ({ command }) =>
    (command?.lead ?? []).every((word) => (/^[\w.+-]+$/.test(word) ? words.has(word) : text.includes(word)));
}

function forCommands(index: RuleIndex, { parts, kinds, unclear, unseen, line = '' }: Call): Rule | undefined {
  const byWords = parts.flatMap((part) => kinds.map((kind) => mightForbidCommand(index, part, kind))).find(Boolean);
  if (byWords || !unclear) return byWords;
  const rules = index.rules.filter(({ subject }) => kinds.some((kind) => kind === subject.kind));
  return unseen === 'commands' ? rules[0] : rules.find(spelledIn(line));
}

function forFiles(index: RuleIndex, { parts, unseen }: Call): Rule | undefined {
  const byReads = parts.map((part) => mightForbidRead(index, part)).find(Boolean);
  if (byReads) return byReads;
  const changesUnknown = parts.some(
    (part) => part.kind === 'command' && part.filesUnknown && part.files.some(isChange),
  );
  if (!unseen && !changesUnknown) return undefined;
  return index.rules.find(({ subject }) => subject.kind === 'read' || subject.kind === 'write');
}

export function findUncertainRule(call: Call, { deny, ask }: RuleSet, place: Place): Rule | undefined {
  // The sandbox itself holds a contained command to the deny rules for paths. It cannot ask.
  const unenforced = place === 'contained' ? ask : [...deny, ...ask];
  return [
    ...[...deny, ...ask].map((index) => forCommands(index, call)),
    ...unenforced.map((index) => forFiles(index, call)),
  ].find(Boolean);
}
