import { app } from 'electron';
import { doctor } from '../cli/doctor/command.ts';
import { inScratchFolder } from '../common/scratch-folder.ts';
import { versions } from './doctor.ts';
import { systemProxy } from './system-proxy.ts';

/** `gatehouse doctor` in a packaged app. Electron becomes ready once this has resolved. */
export async function runDoctor(args: string[]): Promise<void> {
  const { platform, env } = process;
  // Without a display, Electron ends as it becomes ready. There is then no desktop with a proxy of its own either.
  if (platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY)
    return app.exit(await doctor(args, { versions: versions() }));
  app.dock?.hide();
  const moved = Promise.withResolvers<void>();
  void inScratchFolder((scratch) => {
    // Chromium's own files must not land among a running app's.
    app.setPath('userData', scratch);
    moved.resolve();
    return doctor(args, { versions: versions(), systemProxy });
  }).then((code) => app.exit(code), moved.reject);
  await moved.promise;
}
