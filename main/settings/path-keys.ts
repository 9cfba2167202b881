import { resolve } from 'node:path';
import { expandHome, realTarget } from '../common/paths.ts';

/** The real path of a folder as it is written in the settings. */
export const placeOf = (written: string, home: string): Promise<string> =>
  realTarget(resolve(home, expandHome(written.trim(), home)));

/** The ways in which a setting whose keys are paths spells this folder. */
export async function keysFor(setting: object, folder: string, home: string): Promise<string[]> {
  const keys = Object.keys(setting);
  const places = await Promise.all(keys.map((key) => placeOf(key, home)));
  return keys.filter((_, index) => places[index] === folder);
}
