import { isWithinAny, rewoundBefore } from '../../shared/conversation.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Store } from '../store/store.ts';
import { recordRewind } from './record/forgetting.ts';
import { RECENT_MESSAGES } from './record/recorded-session.ts';
import { AT_WORK } from './run/runner.ts';
import type { Supervisor } from './supervisor.ts';

/** Makes the agent forget the message at `seq` and all after it. `first` runs once nothing is known to stand in the way. */
export async function rewind(
  { supervisor, store }: { supervisor: Supervisor; store: Store },
  id: string,
  seq: number,
  first?: () => Promise<void>,
): Promise<void> {
  const item = await supervisor.wholeItem(id, seq);
  const { rewound } = supervisor.session(id);
  if (item.kind !== 'prompt' || isWithinAny(rewound, seq))
    throw new ProblemError({
      message: 'The conversation cannot be rewound to that point.',
      hint: 'Choose a message that the agent still knows.',
    });
  if ((await supervisor.isRunning(id)) && !supervisor.runner(id)?.isAtRest) throw new ProblemError(AT_WORK);
  if (first && supervisor.session(id).background)
    throw new ProblemError({
      message: 'Work in the background could change the files again as they are put back.',
      hint: 'Stop it first, above the message.',
    });
  const forgotten = rewoundBefore(rewound, seq);
  const [memory, messages] = await Promise.all([
    store.reader.history.memoryBefore(id, seq, forgotten),
    store.tables.items.lastMessages(id, RECENT_MESSAGES, [...forgotten, { from: seq, to: Number.MAX_SAFE_INTEGER }]),
  ]);
  await first?.();
  await supervisor.changeMemory(id, (record) => recordRewind(record, seq, memory, messages));
}
