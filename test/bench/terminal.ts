// What `yes` at full speed in the terminal costs an approval, and the app's memory.
import { delay } from './calls.ts';
import { alone, ratio } from './figures.ts';
import { pause, repeat, withApp } from './rig/app.ts';
import { withRealClaude } from './rig/replay.ts';

const FLOOD_MS = 15_000;

const throughApp = ({ machine, model, repo }, run: number) =>
  withApp(
    machine,
    async (app) => {
      const id = await app.launch({ kind: 'new', repoPath: repo }, `Run ${run}`);
      const seen = async (text: string) => (await Promise.all([app.tool('appears', text), app.send(id)]))[0];
      const ask = () =>
        delay(model, async () => {
          const paintedAt = await seen('Allow once');
          await app.tool('click', 'dialog button[aria-disabled="false"]', 'Allow once');
          await app.idle();
          return paintedAt;
        });
      await seen('Finished in');
      const tab = await app.tool('call', 'openTerminalTab', id);
      await app.tool('until', '.xterm-rows', '@');
      const quiet = await ask();

      await app.page.run((message) => window.gatehouse.terminal.send(message), {
        kind: 'input',
        id: tab,
        data: 'yes\r',
      });
      await app.tool('until', '.xterm-rows', 'yyyy');
      const stalls = await app.watchStalls();
      const flooded = await ask();
      const early = app.megabytes();
      await pause(FLOOD_MS);
      return { quiet, flooded, early, late: app.megabytes(), ...(await stalls()) };
    },
    { inspect: true },
  );

export const measure = () =>
  withRealClaude(async (world) => {
    const all = await repeat((run) => throughApp(world, run));
    return [
      ratio('Tool call to a painted modal during `yes`, against a quiet terminal', 'ms', all.flooded, all.quiet, 2),
      ratio('Memory after 15 s more of `yes`', 'MB', all.late, all.early, 1.1),
      alone('Longest task in the window during `yes`', 'ms', all.task, 100),
    ];
  });
