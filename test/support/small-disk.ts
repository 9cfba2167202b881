import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Machine } from './machine.ts';

const BYTES = 3 * 2 ** 20;

/** Puts the machine's data folder on a disk of its own, which can really be filled. */
export function smallDisk(machine: Machine, skip: (condition: boolean, why: string) => void) {
  const { status } = spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${BYTES}`, 'tmpfs', machine.data]);
  skip(status !== 0, 'Mounting a small disk needs root.');
  onTestFinished(() => void execFileSync('umount', ['--lazy', machine.data]));
  machine.settings();
  const filler = join(machine.data, 'filler');
  return {
    fill(bytesLeft = 0) {
      expect(() => writeFileSync(filler, Buffer.alloc(BYTES + 1))).toThrow(/ENOSPC/);
      truncateSync(filler, statSync(filler).size - bytesLeft);
    },
    free: () => rmSync(filler),
  };
}
