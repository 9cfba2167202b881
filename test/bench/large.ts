// Stalls while 5 MB goes through the app and onto the screen.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, tool } from '../support/model.ts';
import { alone } from './figures.ts';
import { pause, repeat, withApp } from './rig/app.ts';
import { emptyProfile } from './rig/profiles.ts';
import { installReplay, record, spoken } from './rig/replay.ts';
import { code, END, markdown } from './rig/texts.ts';

const [BYTES, LONGEST_MS] = [5_000_000, 100];
const WORDS = { task: 'longest task in the window', window: 'longest gap in the window', main: 'longest gap in main' };
const CODE = `${code(BYTES)}\n${END}`;

/** Pages through a list in ten jumps, down to its last row. */
async function scrollThrough(app, list: string, row: string) {
  await app.tool('until', `${list} ${row}`);
  await app.page.run(async (selector) => {
    for (let step = 0; step <= 13; step++) {
      const box = [...document.querySelectorAll(selector)].at(-1);
      box.scrollTop = (box.scrollHeight * step) / 10;
      for (let frame = 0; frame < 4; frame++) await window.bench.painted();
    }
  }, list);
  await app.tool('inView', `${list} ${row}`, END);
}

/** Replies without a blank line, by the piece that they repeat. */
const SHAPES = {
  list: '- Renew the `deadline` of one **job**\n',
  table: '| 1 | 2 | 3 |\n| - | - | - |\n',
  'short lines': 'a\n',
  'line of marks': '*a* [b](c) `d` [ _',
};
const repeated = (piece: string) => [...Array(1000).fill(piece.repeat(BYTES / 1000 / piece.length)), `\n\n${END}`];

async function readReply(app) {
  await app.tool('until', '.turn-end');
  await scrollThrough(app, '.transcript', '.item-reply');
}

const CASES = {
  reply: readReply,
  ...Object.fromEntries(Object.keys(SHAPES).map((shape) => [shape, readReply])),
  async 'tool result'(app) {
    await app.tool('until', '.turn-end');
    await app.tool('click', '.show-all');
    await scrollThrough(app, '[aria-label="Output"]', '.text-row');
  },
  async diff(app, file: string) {
    await scrollThrough(app, 'dialog [aria-label="Diff"]', '.diff-row');
    writeFileSync(file, CODE);
    await app.tool('click', 'dialog button[aria-disabled="false"]', 'Allow once');
    await app.tool('click', '.turn-link');
    await app.tool('click', '.diff-gap');
    await scrollThrough(app, '.changes [aria-label^="Diff of"]', '.diff-row');
    await app.tool('click', '[aria-label="Close Changes"]');
    rmSync(file);
  },
};

export async function measure() {
  const recorded = await record({
    reply: () => [spoken(markdown(BYTES, 1000))],
    ...Object.fromEntries(Object.entries(SHAPES).map(([shape, piece]) => [shape, () => [spoken(repeated(piece))]])),
    'tool result': () => [[bash('echo PLACE$((0))')]],
    diff: (repo) => [[tool('Write', { file_path: join(repo, 'large.js'), content: CODE })]],
  });
  // Claude Code cuts a command's output short, so the 5 MB is put in its place.
  recorded['tool result'] = recorded['tool result'].map((line) =>
    line.replace('PLACE0', JSON.stringify(CODE).slice(1, -1)),
  );
  const { machine, repos } = await emptyProfile();
  await installReplay(machine, recorded.hello, (name) => recorded[name]);

  const all = await repeat(async (run) => {
    const stalls = {};
    for (const [name, view] of Object.entries(CASES)) {
      await withApp(
        machine,
        async (app) => {
          // A replayed command never starts in the sandbox, which the app would take for an escape.
          const sandbox = name !== 'tool result';
          const id = await app.launch(
            { kind: 'new', repoPath: repos[run % repos.length], sandbox },
            `Large ${name} ${run}`,
          );
          const longest = await app.watchStalls();
          await app.send(id, name);
          if (name === 'tool result') await app.tool('click', 'dialog button[aria-disabled="false"]', 'Allow once');
          await view(app, join(repos[run % repos.length], 'large.js'));
          await pause(500);
          for (const [where, ms] of Object.entries(await longest())) stalls[`5 MB ${name}: ${WORDS[where]}`] = ms;
          await app.tool('call', 'deleteSession', id);
        },
        { inspect: true },
      );
    }
    return stalls;
  });
  return Object.entries(all).map(([what, values]) =>
    alone(what, 'ms', values, what.endsWith(WORDS.window) ? undefined : LONGEST_MS),
  );
}
