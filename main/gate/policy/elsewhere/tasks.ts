// Whether a task of the repository's reaches another machine, as far as its name tells.
import { Options } from '../shell/options.ts';
import { valuedFlagsOf } from '../shell/valued-flags.ts';
import type { Word } from '../shell/words.ts';
import { isSubcommand, verbOf, wordsIn } from './verbs.ts';

const STAYS_HERE = /^(test|lint|check|build|assemble|compile|bundle|dry)$/;
const REACHES_OUT = /^((re|un)?deploy|(un)?publish|release|push|upload|promote|provision|destroy|teardown)$/;
const SHARED_PLACE = /^(prod|production|staging|remote)$/;

/** A task's name says little, so only those count that plainly reach out. `make clean` and `npm rm` do not. */
export function taskSends(name: string): boolean {
  const words = isSubcommand(name) ? wordsIn(name) : [];
  if (STAYS_HERE.test(words[0] ?? '') && !words.includes('deploy')) return false;
  const changes = words.some((word) => verbOf(word) === 'changes' || verbOf(word) === 'destroys');
  return words.some((word) => REACHES_OUT.test(word) || (changes && SHARED_PLACE.test(word)));
}

export function runnerSends(program: string, args: Word[]): boolean {
  const valued = `${valuedFlagsOf(program)} -p -c --package --configuration --profile --features`;
  const { texts } = new Options(args, valued);
  const [first = '', second = ''] = texts;
  if (/^(owner|access|team|org|hook|dist-tag)$/.test(first)) return verbOf(second) !== 'reads';
  if (/^(make|just|task|rake|gradlew?|mvnw?|mise)$/.test(program)) return texts.some(taskSends);
  // After these, the words name packages or tests.
  if (/^(test|t|i|install|add|remove|view|info|why|ls|build|check|nextest|bench)$/.test(first)) return false;
  return (first === 'run' ? [second] : texts).some(taskSends);
}
