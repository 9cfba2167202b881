// direnv and mise, which give a folder its own environment. Each decides for itself what the person has allowed.
import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import { isWithin, realPathOrSelf } from '../common/paths.ts';
import { findProgram } from './find-program.ts';
import { type Environment, type ProgramResult, runProgram } from './run-program.ts';
import { type Changes, homeOf, withChanges } from './variables.ts';

/** A first `use flake` or `layout python` has real work to do. */
export const LOAD_LIMIT_MS = 60_000;
const MISE_FILE = /^(\.?(mise|rtx)(\.[\w.-]+)?\.toml|\.tool-versions)$/;
const MISE_FOLDERS = ['.mise', 'mise', join('.config', 'mise')].flatMap((name) => [name, join(name, 'conf.d')]);
const printed = z.record(z.string(), z.string().nullable());

export interface FolderTool {
  name: 'direnv' | 'mise';
  args: string[];
  /** For this run alone. */
  variables: Changes;
  /** The command that allows a folder, and the one that renews that. */
  allow: string;
  allowAgain: string;
  notAllowed: RegExp;
  /** Its files that hold in this folder, the nearest first. */
  files(folder: string, home: string): string[];
  /** True for a file that only sets values, and so runs and reads nothing else. */
  isPlain(text: string): boolean;
  /** When the person last allowed it. It runs nothing of the folder's. */
  allowedAt(found: FoundTool, folder: string, env: Environment): Promise<number>;
}

export interface FoundTool extends FolderTool {
  path: string;
  found: string[];
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const isFile = (path: string): boolean => attempt(() => statSync(path).isFile()) ?? false;
const changedAt = (path: string): number => attempt(() => lstatSync(path).mtimeMs) ?? 0;
const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
const entriesOf = (folder: string, names: RegExp): string[] =>
  (attempt(() => readdirSync(folder)) ?? []).filter((name) => names.test(name)).map((name) => join(folder, name));

export const textsOf = ({ found }: FoundTool): string[] =>
  found.map((file) => attempt(() => readFileSync(file, 'utf8')) ?? '');

const DIRENV: FolderTool = {
  name: 'direnv',
  args: ['export', 'json'],
  variables: { DIRENV_LOG_FORMAT: null },
  allow: 'direnv allow',
  allowAgain: 'direnv allow',
  notAllowed: /is blocked/,
  files: (folder) =>
    upFrom(folder)
      .map((each) => join(each, '.envrc'))
      .filter(isFile)
      .slice(0, 1),
  isPlain: (text) => text.split('\n').every((line) => /^\s*(#.*|(export|unset) [^$`;|&<>()\\]*)?\s*$/.test(line)),
  async allowedAt({ path }, folder, env) {
    const { stdout } = await runProgram(path, ['status'], { env, cwd: folder, timeoutMs: LOAD_LIMIT_MS });
    return changedAt(/^Found RC allowPath (.*)$/m.exec(stdout)?.[1] ?? '');
  },
};

const MISE: FolderTool = {
  name: 'mise',
  args: ['env', '--json'],
  // On a CI server, and when told to say yes, mise trusts every file. A launch is also no time to download tools.
  variables: { CI: null, CONTINUOUS_INTEGRATION: null, MISE_YES: null, MISE_OFFLINE: '1', MISE_AUTO_INSTALL: '0' },
  allow: 'mise trust',
  allowAgain: 'mise trust --untrust && mise trust',
  notAllowed: /not trusted/,
  // What lies in the home folder is the user's own, and their shell has loaded it.
  files: (folder, home) =>
    upFrom(folder)
      .filter((each) => !isWithin(each, home))
      .flatMap((each) => [
        ...[each, join(each, '.config')].flatMap((place) => entriesOf(place, MISE_FILE)),
        ...MISE_FOLDERS.flatMap((name) => entriesOf(join(each, name), /\.toml$/)),
      ])
      .filter(isFile),
  isPlain: (text) =>
    !/\{[{%]|(^|[\s.[{"'])(_|mise)["']?\s*[.=\]]|env_(file|path)|dotenv|path:|\[plugins|venv/m.test(text),
  allowedAt({ found: [nearest = ''] }, _, env) {
    const state = env.MISE_STATE_DIR ?? join(env.XDG_STATE_HOME ?? join(homeOf(env), '.local', 'state'), 'mise');
    const links = entriesOf(join(state, 'trusted-configs'), /./).filter((link) =>
      isWithin(realPathOrSelf(link), nearest),
    );
    return Promise.resolve(Math.max(0, ...links.map(changedAt)));
  },
};

/** The tools that are installed and have something to say here. direnv is last, as it can build on mise. */
export async function toolsFor(folder: string, env: Environment): Promise<FoundTool[]> {
  const tools: FoundTool[] = [];
  for (const tool of [MISE, DIRENV]) {
    const found = tool.files(folder, realPathOrSelf(homeOf(env)));
    const path = found.length > 0 && (await findProgram(tool.name, env));
    if (path) tools.push({ ...tool, path, found });
  }
  return tools;
}

/** What a tool's run changes. Rejects with what the person can do about one that failed. */
export async function changesOf(tool: FoundTool, folder: string, run: Promise<ProgramResult>): Promise<Changes> {
  const { code, stdout, stderr } = await run.catch((error) => ({ code: null, stdout: '', stderr: messageOf(error) }));
  const changes = code === 0 ? attempt(() => printed.parse(JSON.parse(stdout.trim() || '{}'))) : undefined;
  if (changes) return changes;
  const file = tool.found[0];
  if (tool.notAllowed.test(stderr))
    throw new ProblemError({
      message: `${file} was not loaded, since you have not allowed it in ${tool.name}.`,
      hint: `To use it, read it, run \`${tool.allow}\` in ${folder}, then stop and resume the session.`,
    });
  throw new ProblemError({
    message: `${tool.name} could not load ${file}, so the session goes without it.`,
    hint: `Check \`${[tool.name, ...tool.args].join(' ')}\` in ${folder}, then stop and resume the session.`,
    detail: stripVTControlCharacters(stderr).trim().slice(-1000) || undefined,
  });
}

/** Runs a tool with the user's rights. */
export const runTool = (
  { path, args, variables }: FoundTool,
  cwd: string,
  env: Environment,
  signal?: AbortSignal,
): Promise<ProgramResult> =>
  runProgram(path, args, { env: withChanges(env, variables), cwd, signal, timeoutMs: LOAD_LIMIT_MS });

/** Takes back what direnv has loaded, as leaving its folder in a terminal does. */
export async function leaveDirenv(env: Environment): Promise<Environment> {
  const tool = { ...DIRENV, path: 'direnv', found: [] };
  const { root } = parse(homeOf(env));
  return withChanges(env, await changesOf(tool, root, runTool(tool, root, env)).catch(() => ({})));
}
