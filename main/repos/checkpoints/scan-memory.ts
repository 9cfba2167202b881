import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { RawPath } from './raw-path.ts';

const stored = z.object({
  top: z.string(),
  latest: z.string().optional(),
  usual: z.number().optional(),
  permissions: z.array(z.tuple([z.string(), z.number()])),
  external: z.array(z.tuple([z.string(), z.object({ id: z.string(), stamp: z.string() })])),
});

/** What the last scan of a working tree learnt and git's index cannot hold. */
export interface ScanMemory {
  top: string;
  /** The last snapshot, whose objects the index names. */
  latest?: string;
  usual?: number;
  permissions: Map<RawPath, number>;
  /** `stamp` tells whether the file is still the one that got this id. */
  external: Map<RawPath, { id: string; stamp: string }>;
}

export const emptyMemory = (top: string): ScanMemory => ({ top, permissions: new Map(), external: new Map() });

export async function readMemory(folder: string): Promise<ScanMemory | undefined> {
  try {
    const { permissions, external, ...rest } = stored.parse(
      JSON.parse(await readFile(join(folder, 'scan.json'), 'utf8')),
    );
    return { ...rest, permissions: new Map(permissions), external: new Map(external) };
  } catch {
    return undefined;
  }
}

export async function writeMemory(folder: string, { permissions, external, ...rest }: ScanMemory): Promise<void> {
  await writeFile(
    join(folder, 'scan.new'),
    JSON.stringify({ ...rest, permissions: [...permissions], external: [...external] }),
  );
  await rename(join(folder, 'scan.new'), join(folder, 'scan.json'));
}
