import { expect, onTestFinished, vi } from 'vitest';

import type { Answer } from '../../shared/request.ts';
import { createMachine, type Machine } from './machine.ts';
import { openTestCore } from './open-core.ts';
import { storeProofs } from './proofs.ts';

export const ALLOW: Answer = { kind: 'allow', scope: 'once' };
export const ALLOW_FOR_SESSION: Answer = { kind: 'allow', scope: 'session' };
export const DENY: Answer = { kind: 'deny' };

export const until = <T>(condition: () => T | Promise<T>) =>
  vi.waitUntil(condition, { timeout: Number(process.env.PATIENCE_MS ?? 40_000), interval: 10 });

export function testMachine() {
  const machine = createMachine();
  onTestFinished(() => machine.remove());
  return machine;
}

/** The core, closed when the test ends, with ways to drive its sessions. `proven: false` leaves CLIs to their trial. */
export async function startCore(machine: Machine, { proven = true, ...options } = {}) {
  const core = await openTestCore(machine, options);
  onTestFinished(() => core.close());
  if (proven && machine.bin) await storeProofs(core.store, machine.bin);
  async function audit(kind?: string) {
    await Promise.all(core.supervisor.all().map(({ id }) => core.supervisor.flush(id)));
    const all = [];
    for (let page; (page = await core.store.tables.audit.after({ kind }, all.at(-1)?.position ?? 0)).length > 0;)
      all.push(...page);
    return all.map(({ entry }) => entry);
  }

  function drive(id: string) {
    const current = () => core.supervisor.session(id);
    const reaches = (state: string) => until(() => current().state === state);
    async function items(kind?: string) {
      const all = [];
      for (let page; (page = await core.supervisor.items(id, all.length)).length > 0;) all.push(...page);
      return kind ? all.filter((item) => item.kind === kind) : all;
    }
    const requests = (count = 1) => until(() => core.pending.of(id).length >= count && core.pending.of(id));
    return {
      id,
      current,
      reaches,
      items,
      requests,
      request: async () => (await requests())[0],
      send: (text: string) => core.supervisor.send(id, text),
      /** Answers the next request, and returns it. */
      async answer(answer: Answer) {
        const [request] = await requests();
        expect(core.pending.answer(request.id, answer)).toBe(true);
        return request;
      },
      /** Runs a turn in which nothing may ask. */
      async turn(text = 'Go') {
        await core.supervisor.send(id, text);
        await until(() => !['starting', 'working'].includes(current().state));
        expect(current()).toMatchObject({ state: 'idle' });
      },
      text: async () => (await items('reply')).map((item) => item.text).join(''),
      decisions: async () =>
        (await audit('call'))
          .filter((entry) => entry.sessionId === id)
          .map(({ decision }) => `${decision?.outcome} by ${decision?.by}`),
      async stop() {
        core.supervisor.stop(id);
        await core.supervisor.isRunning(id);
      },
      resume: () => core.launcher.launch({ target: { kind: 'resume', sessionId: id } }),
    };
  }

  const tryLaunch = (repoPath: string, { alongside, trust, ...target }: Record<string, never> | object = {}) =>
    core.launcher.launch({ target: { kind: 'new', repoPath, ...target }, alongside, trust });

  async function launch(repoPath: string, options = {}) {
    let outcome = await tryLaunch(repoPath, options);
    if (outcome.kind === 'untrusted') outcome = await tryLaunch(repoPath, { ...options, trust: outcome.fingerprint });
    if (outcome.kind !== 'started') throw new Error(`The launch ended as ${outcome.kind}.`);
    return drive(outcome.sessionId);
  }

  return { ...core, audit, drive, tryLaunch, launch };
}
