// Connects a sandbox to the session that it serves: its rules, its gate and its record.
import { relative } from 'node:path';
import type { Problem } from '../../../shared/problem.ts';
import { isWithin } from '../../common/paths.ts';
import { denyRulesFor } from '../../gate/policy/rules/denied-paths.ts';
import type { RuleSet } from '../../gate/policy/rules/rule-index.ts';
import type { RuleBook } from '../../gate/rule-book.ts';
import type { SessionGate } from '../../gate/session-gate.ts';
import { locateGit } from '../../repos/git-location.ts';
import type { DenyRules } from '../../sandbox/denied-paths.ts';
import type { TakenBack } from '../../sandbox/guard/take-back.ts';
import type { SandboxHost } from '../../sandbox/sandbox-host.ts';
import type { RecordedSession } from '../record/recorded-session.ts';

interface Restrictions {
  rules: RuleSet;
  denyRules: DenyRules;
  network: string;
}

function restrictionsOf(rules: RuleSet, folder: string): Restrictions {
  const network = [...rules.deny, ...rules.ask]
    .flatMap((index) => index.rules)
    .filter(({ subject }) => subject.kind === 'network')
    .map(({ list, text }) => `${list} ${text}`);
  // In a sub-folder, the rules that were written for the whole repository still hold.
  const folders = [...new Set([folder, locateGit(folder)?.top ?? folder])];
  return { rules, denyRules: denyRulesFor(rules.deny, folders), network: network.join() };
}

function takenBackNotice({ path, keptAt, failure }: TakenBack, folder: string): Problem {
  const name = isWithin(folder, path) ? relative(folder, path) : path;
  const found = `${name} was written while a contained command ran, and it could run code outside the sandbox.`;
  return failure === undefined
    ? { message: `${found} It was taken back.`, hint: `If you want it, copy it back from ${keptAt}.` }
    : {
        message: `${found} It could not be taken back.`,
        hint: 'Read it, or remove it, before you use git, an editor or an agent in this folder.',
        detail: failure,
      };
}

export function sandboxHostFor(record: RecordedSession, gate: SessionGate, ruleBook: RuleBook): SandboxHost {
  const { repoPath, folder } = record.session;
  let latest: Restrictions | undefined;
  const restrictions = (): Restrictions => {
    const rules = ruleBook.inSettings(repoPath);
    if (latest?.rules !== rules) latest = restrictionsOf(rules, folder);
    return latest;
  };
  return {
    denyRules: () => restrictions().denyRules,
    restrictions: () => restrictions().network,
    async askHost(destination, signal) {
      const verdict = await gate.connect({ kind: 'network', ...destination }, signal);
      if (verdict.allow) return 'allowed';
      return verdict.kind === 'void' ? 'withdrawn' : 'denied';
    },
    onBlocked: (callId, blocked) => record.timeline.amendCall(callId, { blocked }),
    onTakenBack(taken) {
      for (const each of taken)
        record.timeline.notice(each.failure === undefined ? 'warning' : 'error', takenBackNotice(each, folder));
    },
    onPorts: (ports) => record.journal.patch({ ports: ports.length > 0 ? ports : undefined }),
  };
}
