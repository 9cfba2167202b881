// `npm run soak` kills the real app and its real agents at random moments. KILLS and SEED change how often and when,
// and SANDBOX=1 contains the agents.
import * as fc from 'fast-check';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as until } from 'node:timers/promises';
import { expect, query, test } from '../support/app.ts';
import { CLIS } from '../support/clis.ts';
import { isAlive } from '../support/machine.ts';
import { say } from '../support/model.ts';

const KILLS = Number(process.env.KILLS ?? 100);
const SANDBOX = !!process.env.SANDBOX;
const AGENTS = [CLIS.claude, CLIS.codex, CLIS.copilot, ...(SANDBOX ? [] : [CLIS.copilotOverAcp])];
const moment = fc.record({
  afterMs: fc.noBias(fc.integer({ min: 0, max: 2500 })),
  victim: fc.noBias(fc.constantFrom('app', 'app', 'agents', 'both')),
});

/** Runs in the page: keeps one session busy, and reports only what the app has confirmed. */
async function work({ target, label }) {
  const { call, onPush } = window.gatehouse;
  const { value } = await call('launch', { target });
  let [count, state, lastReply] = [0, '', undefined];
  async function send() {
    const text = `prompt-${label}-${count++}`;
    if ((await call('send', { sessionId: value.sessionId, text })).ok) void window.confirmed('prompt', text);
  }
  onPush(async (push) => {
    if (push.kind === 'request-opened') {
      const allow = Number(/\d+/.exec(push.request.call.action.command)[0]) % 3 > 0;
      const answered = await call('answer', {
        requestId: push.request.id,
        answer: allow ? { kind: 'allow', scope: 'once' } : { kind: 'deny' },
      });
      if (answered.value) void window.confirmed(allow ? 'allowed' : 'denied', push.request.id);
    }
    for (const item of push.kind === 'items' ? push.items : []) {
      if (item.kind === 'reply') lastReply = item.text;
      if (item.kind === 'turn' && item.outcome === 'completed' && lastReply) void window.confirmed('reply', lastReply);
    }
    if (
      push.kind === 'session' &&
      push.session.id === value.sessionId &&
      state !== (state = push.session.state) &&
      state === 'idle'
    )
      void send();
  });
  await call('watch', value.sessionId);
  await send();
  return value.sessionId;
}

test(
  `${KILLS} kills lose nothing and leave nothing`,
  { tag: '@provokes-errors' },
  async ({ machine, model, start }) => {
    for (const cli of AGENTS.slice(1)) cli.install(machine, model.url);
    // In the sandbox, calls with an odd number ask, and the others run contained.
    const odd = [1, 3, 5, 7, 9].map((digit) => `Bash(echo call-*${digit})`);
    machine.settings({
      ...CLIS.copilotOverAcp.settings,
      ...(SANDBOX && { sandbox: { enabled: true }, rules: { ask: odd } }),
    });
    const repos = AGENTS.map(({ id }) => machine.repo(id));
    const sessionIds = [];
    const confirmed = { prompt: new Set(), reply: new Set(), allowed: new Set(), denied: new Set() };
    let [serial, left] = [0, []];

    const moments = await fc.sample(moment, { numRuns: KILLS, seed: Number(process.env.SEED ?? 20261) });
    for (const [round, { afterMs, victim }] of moments.entries()) {
      const which = round % AGENTS.length;
      const firstCall = Promise.withResolvers();
      model.otherwise(() => {
        firstCall.resolve(null);
        return ++serial % 4 ? [AGENTS[which].shell(`echo call-${serial} >> ran.log`)] : [say(`reply-${serial}.`)];
      });
      const app = await start();
      await expect.poll(() => left.filter(isAlive), 'processes of the last run').toEqual([]);
      await app.page.exposeFunction('confirmed', (kind, what) => confirmed[kind].add(what));
      const target = sessionIds[which]
        ? { kind: 'resume', sessionId: sessionIds[which] }
        : { kind: 'new', repoPath: repos[which], agentId: AGENTS[which].id };
      sessionIds[which] = await app.page.evaluate(work, { target, label: round });
      // One kill in five comes while the agent is still starting.
      if (round % 5) await firstCall.promise;
      await until(afterMs / (round % 5 ? 2 : 5));
      if (victim !== 'app') machine.kill(machine.agentProcesses());
      if (victim === 'agents') await app.electronApp.close();
      else await app.crash();
      left = machine.agentProcesses();
    }
    await (await start()).electronApp.close();

    const items = query(machine, 'SELECT preview FROM items').map(([json]) => JSON.parse(json));
    const audit = query(machine, "SELECT id, outcome, summary FROM audit WHERE kind = 'call'");
    const ran = repos.flatMap((repo) =>
      existsSync(join(repo, 'ran.log')) ? readFileSync(join(repo, 'ran.log'), 'utf8').trim().split('\n') : [],
    );
    const texts = new Set(items.map(({ text }) => text));
    const faults = {
      lostMessages: [...confirmed.prompt, ...confirmed.reply].filter((text) => !texts.has(text)),
      lostDecisions: ['allowed', 'denied'].flatMap((outcome) =>
        [...confirmed[outcome]].filter((id) => !audit.some((row) => row[0] === id && row[1] === outcome)),
      ),
      ranWithoutAllow: ran.filter(
        (call) => !audit.some(([, outcome, summary]) => outcome === 'allowed' && summary.includes(`${call} `)),
      ),
      ranTwice: ran.filter((call, index) => ran.indexOf(call) !== index),
      stillOpen: query(
        machine,
        'SELECT preview FROM items WHERE unfinished UNION SELECT id FROM audit WHERE outcome IS NULL',
      ),
      processesLeft: machine.agentProcesses(),
    };
    const counts = Object.entries(confirmed).map(([kind, seen]) => `${seen.size} ${kind}`);
    console.log(`${KILLS} kills; confirmed: ${counts.join(', ')}; ${ran.length} commands ran`);
    expect(faults).toEqual({
      lostMessages: [],
      lostDecisions: [],
      ranWithoutAllow: [],
      ranTwice: [],
      stillOpen: [],
      processesLeft: [],
    });
    expect(Math.min(ran.length, ...Object.values(confirmed).map(({ size }) => size))).toBeGreaterThan(KILLS / 5);
    if (SANDBOX) expect(query(machine, "SELECT id FROM sessions WHERE details ->> 'sandbox' IS NOT 1")).toEqual([]);
    expect(query(machine, 'PRAGMA integrity_check')).toEqual([['ok']]);
  },
);
