import { statSync } from 'node:fs';
import type { DiskPaths } from '../disk-paths.ts';
import type { Word } from './words.ts';

export function isFolder(path: string, paths: DiskPaths): boolean {
  if (paths.isRemote(path)) return false;
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

/** What the shell may hold at one point of a line: the folders that it could be in, and the variables set so far. */
export class Scope {
  cwds: string[];
  variables: Map<string, Word>;
  /** The folders that it is in if the latest `cd` succeeded. */
  entered?: string[];

  constructor(cwds: string[], variables = new Map<string, Word>()) {
    this.cwds = cwds;
    this.variables = variables;
  }

  copy(): Scope {
    return new Scope(this.cwds, new Map(this.variables));
  }

  /** Joins two branches: the shell may be in the folders of either, and a variable that differs is unknown. */
  merge(other: Scope): void {
    this.cwds = [...new Set([...this.cwds, ...other.cwds])];
    for (const name of new Set([...this.variables.keys(), ...other.variables.keys()])) {
      const mine = this.variables.get(name);
      const theirs = other.variables.get(name);
      const either = mine ?? theirs;
      if (either && mine !== theirs) this.variables.set(name, { text: `$${name}`, span: either.span, unknown: 'one' });
    }
  }

  /** Takes over a `NAME=value` word from the command that started this shell. */
  export({ text, span, unknown, variables }: Word): void {
    const equals = text.indexOf('=');
    if (!unknown) this.variables.set(text.slice(0, equals), { text: text.slice(equals + 1), span, variables });
  }

  forgetVariables(): void {
    for (const [name, { span }] of this.variables) this.variables.set(name, { text: `$${name}`, span, unknown: 'one' });
  }

  /** A `cd` to a folder that does not exist may fail, and then the shell stays where it was. */
  changeFolder(to: string, paths: DiskPaths, onDisk = (path: string): string => path): void {
    this.entered = [...new Set(this.cwds.map((cwd) => paths.resolve(cwd, to)))];
    const moved = this.cwds.flatMap((cwd) => {
      const target = paths.resolve(cwd, to);
      return isFolder(onDisk(target), paths) ? [target] : [target, cwd];
    });
    this.cwds = [...new Set(moved)];
  }
}
