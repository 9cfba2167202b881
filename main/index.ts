// Kept small, so that the rest is loaded from V8's cache instead of being compiled at each start.
import { app, dialog } from 'electron';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { problemOf } from '../shared/problem.ts';
import usage from '../shared/usage.json' with { type: 'json' };
import { argumentsOf, checkArguments, parseCommandLine } from './desktop/arguments.ts';
import { prepareDataFolder } from './desktop/data-folder.ts';

function giveUp(error: unknown): void {
  const { message, hint, detail } = problemOf(error);
  const text = [message, hint, detail].filter(Boolean).join('\n\n');
  console.error(text);
  dialog.showErrorBox('Gatehouse cannot start', text);
  app.exit(1);
}

async function load(): Promise<void> {
  const toCheck = checkArguments(process.argv, process.cwd(), !process.defaultApp);
  if (toCheck) return app.exit(await (await import('./cli/check.ts')).check(toCheck));
  const toDoctor = argumentsOf('doctor', process.argv, process.cwd(), !process.defaultApp);
  if (toDoctor) return (await import('./desktop/doctor-command.ts')).runDoctor(toDoctor);
  const { wants, ...commandLine } = parseCommandLine(process.argv, process.cwd(), !process.defaultApp);
  if (wants) {
    process.stdout.write(`${wants === 'help' ? usage.join('\n') : app.getVersion()}\n`, () => app.exit(0));
    return;
  }
  const dataFolder = prepareDataFolder();
  enableCompileCache(join(app.getPath('userData'), 'compiled'));
  const { start } = await import('./desktop/start.ts');
  start(commandLine, dataFolder, join(import.meta.dirname, '..')).catch(giveUp);
}

// Electron is not ready until this module is, which leaves `start` time to set up.
await load().catch(giveUp);
