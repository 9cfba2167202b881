// Claude Code and Copilot refuse to write a file whose own name is a link. So while a file tool writes a file that lies
// directly in /tmp, a real file takes its link's place, and afterwards goes to the scratch folder.
import {
  closeSync,
  constants,
  fstatSync,
  lutimesSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { exists } from './boundary.ts';
import { targetOf, TEMP } from './temp-links.ts';

/** It follows no link at either end, since commands can write one end and other users the other. */
function replaceWithCopy(path: string, source: string): void {
  if (!exists(source)) return rmSync(path, { force: true });
  const file = openSync(source, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile() || stats.uid !== process.getuid?.()) throw new Error(`${source} is not a file of the user's.`);
    const content = readFileSync(file);
    rmSync(path, { force: true });
    writeFileSync(path, content, { flag: 'wx', mode: stats.mode & 0o777 });
    // An agent takes a newer time for a change that it has not read.
    lutimesSync(path, stats.atime, stats.mtime);
  } finally {
    closeSync(file);
  }
}

/** Returns the function that puts the link back. Any other path is left as it is. */
export function lendTempFile(path: string, scratch: string): () => void {
  const target = join(scratch, basename(path));
  if (dirname(path) !== TEMP || targetOf(path) !== target) return () => undefined;
  try {
    replaceWithCopy(path, target);
  } catch {
    // The link stays, and the agent follows it or says why not.
    return () => undefined;
  }
  return () => {
    try {
      if (targetOf(path) !== undefined) return;
      replaceWithCopy(target, path);
      rmSync(path, { force: true });
      symlinkSync(target, path);
    } catch {
      // The file stays in the real /tmp, so nothing that was written is lost.
    }
  };
}
