// `gatehouse doctor`. It needs no window, changes nothing, and can run beside the app.
import { release } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Finding, reportOf } from '../../../shared/doctor.ts';
import { messageOf } from '../../../shared/problem.ts';
import { settingsSchema, type SettingsState } from '../../../shared/settings.ts';
import { builtInAdapters } from '../../agents/built-in.ts';
import { AgentRegistry } from '../../agents/registry.ts';
import { systemClock as clock } from '../../common/clock.ts';
import { logOf } from '../../common/log.ts';
import { realPathOrSelf } from '../../common/paths.ts';
import { Redactor } from '../../common/redactor.ts';
import { inScratchFolder } from '../../common/scratch-folder.ts';
import { Network, type SystemProxy } from '../../process/network.ts';
import { systemSpawner } from '../../process/spawner.ts';
import { UserEnvironment } from '../../process/user-environment.ts';
import { Git } from '../../repos/git.ts';
import { Sandboxes } from '../../sandbox/sandboxes.ts';
import { dataFolderOf, usualAppData } from '../../settings/data-location.ts';
import { readText } from '../../settings/file-text.ts';
import { parseSettings } from '../../settings/settings-text.ts';
import { examine } from './examine.ts';
import { hasKeyStore } from './storage.ts';

const USAGE = 'Usage: gatehouse doctor [--json]';
const OPTIONS = { json: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } } as const;
const EXIT_CODES = { well: 0, failed: 1, error: 3 };

/** What the program that runs the command knows. */
export interface DoctorHost {
  versions: string;
  systemProxy?: SystemProxy;
}

const writeLine = (stream: NodeJS.WriteStream, line: string): Promise<unknown> =>
  new Promise((resolve) => stream.write(`${line}\n`, resolve));

async function readSettings(file: string): Promise<SettingsState> {
  const broken = (message: string): SettingsState => ({
    file,
    values: settingsSchema.parse({}),
    problem: { message, hint: 'Correct the file. Until then, every call asks.' },
  });
  try {
    const parsed = parseSettings((await readText(file)).text);
    return parsed.ok ? { file, ...parsed } : broken(`${file}, line ${parsed.line}: ${parsed.fault}.`);
  } catch (error) {
    return broken(messageOf(error));
  }
}

/** `scratch` stands in for the data folder, so that no running app is disturbed. */
async function findings(scratch: string, { versions, systemProxy }: DoctorHost): Promise<Finding[]> {
  const { env, platform, arch } = process;
  const dataFolder = dataFolderOf(env, () => usualAppData(env));
  const settings = await readSettings(join(dataFolder, 'settings.json'));
  const log = logOf(() => () => {});
  const redactor = new Redactor();
  const environment = new UserEnvironment(env, log);
  const git = new Git(() => environment.get());
  const shared = { dataFolder: join(scratch, 'data'), settings: () => settings.values, log };
  const agents = new AgentRegistry({
    ...shared,
    adapters: (values) => builtInAdapters(values, { clock, git: (folder, args) => git.run(folder, args) }),
    environment,
    spawner: systemSpawner,
    redactor,
    onChange() {},
  });
  const sandboxes = new Sandboxes({
    ...shared,
    appEnv: { ...env, XDG_CACHE_HOME: scratch },
    environment: () => environment.get(),
    platform,
    reservedPorts: () => ({ services: [], named: [] }),
    git: (folder, args, input) => git.exec(folder, args, { input }),
    clock,
    onStatus() {},
  });
  return examine({
    computer: { platform, arch, release: release() },
    versions,
    dataFolder,
    settings,
    environment,
    network: new Network(() => environment.get(), systemProxy),
    agents,
    redactor,
    checkSandbox: () => sandboxes.check(),
    hasKeyStore: async () => hasKeyStore(await environment.get(), platform),
  });
}

/** `args` are those after `doctor`. Resolves with the exit code, once everything is written. */
export async function doctor(args: string[], host: DoctorHost): Promise<number> {
  process.stdout.on('error', () => process.exit(EXIT_CODES.error));
  try {
    const { values } = parseArgs({ args, options: OPTIONS });
    if (values.help) return await writeLine(process.stdout, USAGE).then(() => EXIT_CODES.well);
    const all = await inScratchFolder((scratch) => findings(realPathOrSelf(scratch), host));
    await writeLine(process.stdout, values.json ? JSON.stringify(all) : reportOf(all));
    return all.some(({ state }) => state === 'failed') ? EXIT_CODES.failed : EXIT_CODES.well;
  } catch (error) {
    await writeLine(process.stderr, `gatehouse: ${messageOf(error)}\n${USAGE}`);
    return EXIT_CODES.error;
  }
}
