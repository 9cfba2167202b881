// Opening a review of many files, against one of few.
import { writeFiles } from '../support/machine.ts';
import { alone, ratio } from './figures.ts';
import { pause, repeat, withApp } from './rig/app.ts';
import { emptyProfile } from './rig/profiles.ts';
import { installReplay, record, spoken } from './rig/replay.ts';

const filesOf = (count: number, middle: string) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, file) => [
      `src/${file % 20}/file-${file}.js`,
      Array.from({ length: 60 }, (_, line) => `const value${line} = ${line === 30 ? middle : file};\n`).join(''),
    ]),
  );

export async function measure() {
  const { machine } = await emptyProfile();
  await installReplay(machine, (await record({ reply: () => [spoken('Hello')] })).hello, () => []);
  const repos = [10, 1000].map((count) => {
    const repo = machine.repo(`review-${count}`, filesOf(count, 'before'));
    writeFiles(repo, filesOf(count, 'after'));
    return [count, repo] as const;
  });

  const all = await repeat(async (run) => {
    const figures = {};
    for (const [count, repoPath] of repos) {
      await withApp(
        machine,
        async (app) => {
          await app.launch({ kind: 'new', repoPath }, `Review ${count} ${run}`);
          await pause(2500);
          const longest = await app.watchStalls();
          figures[`open ${count}`] = await app.page.run(async () => {
            const { until, appears, now } = window.bench;
            const button = await until('.page-header button', 'Changes');
            const shown = appears('const value30');
            const started = now();
            button.click();
            return (await shown) - started;
          });
          await app.page.run(async () => {
            const box = document.querySelector('.review-scroll');
            for (let step = 1; step <= 10; step++) {
              box.scrollTop = (box.scrollHeight * step) / 10;
              await new Promise((resolve) => setTimeout(resolve, 300));
            }
          });
          const { task, main } = await longest();
          Object.assign(figures, { [`task ${count}`]: task, [`main ${count}`]: main });
          await app.tool('click', '[aria-label="Close Changes"]');
        },
        { inspect: true },
      );
    }
    return figures;
  });
  return [
    ratio('Opening a review of 1,000 files, against one of 10', 'ms', all['open 1000'], all['open 10'], 2),
    alone('Longest task in the window while it opens and is scrolled', 'ms', all['task 1000'], 100),
    alone('Longest gap in main meanwhile', 'ms', all['main 1000'], 100),
  ];
}
