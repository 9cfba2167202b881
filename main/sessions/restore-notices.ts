import { isLive, type Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { isWithin } from '../common/paths.ts';
import type { Restored } from '../repos/checkpoints/restores.ts';
import type { Supervisor } from './supervisor.ts';

const MOST_NAMED = 50;

export const sessionsSharing = (sessions: Session[], folder: string): Session[] =>
  sessions.filter((session) => isWithin(folder, session.folder) || isWithin(session.folder, folder));

function inWords({ undone: { kind, label, reverted }, reach, files }: Restored): { toAgent: string; toPerson: string } {
  if (reach === 'part') {
    const part = `${reverted === 'hunk' ? 'one hunk of' : 'the changes to'} ${JSON.stringify(label)}`;
    return { toAgent: `reverted ${part} while reviewing`, toPerson: `Reverted ${part}.` };
  }
  const what = kind === 'turn' ? `the turn ${JSON.stringify(label)}` : 'an earlier restore';
  return {
    toAgent: `restored the working tree ${reach === 'turn' ? 'by taking back' : 'to how it was before'} ${what}`,
    toPerson: `Restored ${plural(files.length, 'file')} to before ${what}.`,
  };
}

/** Tells the person of a restore, and leaves a note for every agent that works in its folder. */
export async function tellOfRestore(supervisor: Supervisor, restored: Restored): Promise<void> {
  const { place, files } = restored;
  const { toAgent, toPerson } = inWords(restored);
  const names = files.slice(0, MOST_NAMED).map(({ path, change }) => `${JSON.stringify(path)} (${change})`);
  const word = `[Gatehouse: the user ${toAgent}. This changed ${plural(files.length, 'file')}: ${names.join(', ')}. Other files and commits were not touched. Read a file again before you rely on it.]`;
  // An agent chose these names, and its CLI would read any file that follows an @ without asking.
  const inert = word.replaceAll('@', '\\u0040');
  const atWork = supervisor.all().filter(({ state, cutOff }) => isLive(state) || cutOff);
  for (const id of new Set([place.id, ...sessionsSharing(atWork, place.folder).map((each) => each.id)])) {
    await supervisor.change(id, {
      pendingNote: [supervisor.session(id).pendingNote, inert].filter(Boolean).join('\n'),
    });
    await supervisor.note(id, {
      message: toPerson,
      hint: 'The agent is told with your next message.',
    });
  }
}
