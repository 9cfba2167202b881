// `npm run dev`, after its set-up. Unlike the scripts in the folder above, these need Node 24 and the dependencies.
// It does the job of `electron-vite dev`, which starts a new app before the old one has released the instance lock.
import { resolveConfig } from 'electron-vite';
import { mergeConfig } from 'vite';
import { giveUp, say } from '../shell.mjs';
import { appEnvironment, prepareDesktop } from '../start-app.mjs';
import { installPackages } from '../system-packages.mjs';
import { AppProcess } from './app-process.mjs';
import { claimPort, pageOrigin, servePage } from './page-server.mjs';
import { bundleFolder, createProfile, dataFolder } from './profile.mjs';
import { watchBundles } from './watch-bundles.mjs';

// Read before Vite sets NODE_ENV, which agents must not inherit.
const env = appEnvironment();
const { binary, flags } = await prepareDesktop(() => process.execPath, installPackages);
const httpServer = await claimPort();
const app = new AppProcess(
  { binary, args: [...flags, bundleFolder, ...process.argv.slice(2)], cwd: env.INIT_CWD ?? process.cwd(), env },
  quit,
);
let quitting = false;

function quit() {
  quitting = true;
  void app.stop().then(() => process.exit(0));
}
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, quit);

const { config } = await resolveConfig({ clearScreen: false }, 'serve', 'development');
const { main, preload, renderer } = config ?? {};
if (!main || !preload || !renderer) giveUp('electron.vite.config.ts must describe main, preload and renderer.');

createProfile();
say(`the data folder is ${dataFolder}`);
await servePage(httpServer, renderer);
const mainForDev = mergeConfig(main, { define: { DEV_PAGE_ORIGIN: JSON.stringify(pageOrigin) } });
await watchBundles({ main: mainForDev, preload }, () => {
  if (quitting) return;
  say('main and preload are built: starting the app');
  app.restart();
});
