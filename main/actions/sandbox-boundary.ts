// Lists a session's boundary, and widens it by what a command was refused.
import { mkdir } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import { ProblemError } from '../../shared/problem.ts';
import type { RuleSubject } from '../../shared/rules.ts';
import { type Blocked, type BoundaryListing, hostAndPort } from '../../shared/sandbox.ts';
import { isWithin } from '../common/paths.ts';
import type { Core } from '../core.ts';
import type { RuleIndex } from '../gate/policy/rules/rule-index.ts';
import { type Access, accessAt, exists } from '../sandbox/boundary.ts';

function textsOf(indexes: RuleIndex[], ...kinds: RuleSubject['kind'][]): string[] {
  const rules = indexes.flatMap((index) => index.rules).filter(({ subject }) => kinds.includes(subject.kind));
  return [...new Set(rules.map(({ text }) => text))];
}

export async function listBoundary(
  { supervisor, sandboxes, rules, settings }: Core,
  id: string,
): Promise<BoundaryListing> {
  const session = supervisor.session(id);
  const running = supervisor.runner(id)?.gate.containment.sandbox;
  const boundary = running?.boundary ?? (await sandboxes.boundaryFor(session));
  // A region that says the same as the folder above it tells the person nothing.
  const regions = (wanted: Access): string[] =>
    boundary.regions
      .filter(({ path, access }) => access === wanted && accessAt(boundary, dirname(path)) !== wanted)
      .map(({ path }) => path)
      .filter((path) => path !== boundary.scratch && path !== boundary.caches && exists(path))
      .sort();
  const { allow, deny } = rules.inSettings(session.repoPath);
  return {
    writable: [...new Set([boundary.folder, ...regions('write')])],
    scratch: boundary.scratch,
    protected: (await sandboxes.protectedPaths(boundary)).sort(),
    hidden: regions('none'),
    denyRules: textsOf(deny, 'read', 'write'),
    allowRules: textsOf([...allow, rules.grantsOf(id).index], 'network', 'outside'),
    variables: settings.values.sandbox.env,
  };
}

function networkRule({ host, port }: Blocked & { kind: 'host' }): string {
  const isWeb = host !== 'localhost' && !host.includes(':') && (port === 80 || port === 443);
  return `Network(${isWeb ? host : hostAndPort({ host, port })})`;
}

export async function allowBlocked(
  { supervisor, rules, settings, policy, home }: Core,
  { sessionId, seq, index }: { sessionId: string; seq: number; index: number },
): Promise<void> {
  const session = supervisor.session(sessionId);
  const item = await supervisor.wholeItem(sessionId, seq);
  const blocked = item.kind === 'tool' ? item.blocked?.[index] : undefined;
  if (!blocked) throw new ProblemError({ message: 'The sandbox blocked nothing there.' });
  if (blocked.kind === 'host') {
    const ruling = await policy.judge({ kind: 'network', host: blocked.host, port: blocked.port }, session);
    if (ruling.kind === 'decided' && ruling.outcome === 'denied' && ruling.by === 'rule')
      throw new ProblemError({ message: `The deny rule ${ruling.who} comes first.`, hint: 'Remove it under Rules.' });
    return rules.add([{ text: networkRule(blocked), list: 'allow', scope: { kind: 'repo', path: session.repoPath } }]);
  }
  // Only a folder that exists can be mounted.
  await mkdir(blocked.path, { recursive: true });
  const written = isWithin(home, blocked.path) ? `~/${relative(home, blocked.path)}` : blocked.path;
  await settings.change(['sandbox', 'writable'], [...new Set([...settings.values.sandbox.writable, written])]);
}
