import { isLive, type Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { isWithin } from '../common/paths.ts';
import type { Restored } from '../repos/checkpoints/restores.ts';
import type { Supervisor } from './supervisor.ts';

const MOST_NAMED = 50;

export const sessionsSharing = (sessions: Session[], folder: string): Session[] =>
  sessions.filter((session) => isWithin(folder, session.folder) || isWithin(session.folder, folder));

/** Tells the person of a restore, and leaves a note for every agent that works in its folder. */
export async function tellOfRestore(supervisor: Supervisor, { place, undone, reach, files }: Restored): Promise<void> {
  const what = undone.kind === 'turn' ? `the turn ${JSON.stringify(undone.label)}` : 'an earlier restore';
  const how = reach === 'turn' ? `by taking back ${what}` : `to how it was before ${what}`;
  const names = files.slice(0, MOST_NAMED).map(({ path, change }) => `${JSON.stringify(path)} (${change})`);
  const word = `[Gatehouse: the user restored the working tree ${how}. This changed ${plural(files.length, 'file')}: ${names.join(', ')}. Other files and commits were not touched. Read a file again before you rely on it.]`;
  // An agent chose these names, and its CLI would read any file that follows an @ without asking.
  const inert = word.replaceAll('@', '\\u0040');
  const atWork = supervisor.all().filter(({ state, cutOff }) => isLive(state) || cutOff);
  for (const id of new Set([place.id, ...sessionsSharing(atWork, place.folder).map((each) => each.id)])) {
    await supervisor.change(id, {
      pendingNote: [supervisor.session(id).pendingNote, inert].filter(Boolean).join('\n'),
    });
    await supervisor.note(id, {
      message: `Restored ${plural(files.length, 'file')} to before ${what}.`,
      hint: 'The agent is told with your next message.',
    });
  }
}
