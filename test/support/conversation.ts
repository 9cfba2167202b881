import { conversationActions } from '../../main/actions/conversation.ts';
import { until } from './core.ts';

/** The window's calls about a conversation, for one session. */
export function steer(core, session) {
  const actions = conversationActions(core);
  const sessionId = session.id;
  const turns = async (count: number) => {
    await until(async () => (await session.items('turn')).length >= count && session.current().state === 'idle');
    return session.items('turn');
  };
  const promptOf = async (text: string) => (await session.items('prompt')).findLast((item) => item.text === text);
  return {
    actions,
    /** Waits until the transcript has this many turns and the agent is idle, and returns them. */
    turns,
    promptOf,
    plan: (on: boolean) => actions.changePlanning({ sessionId, on }),
    /** Resolves with what names the message in other calls. */
    async queue(text: string, images = undefined) {
      await actions.queueMessage({ sessionId, text, images });
      return { sessionId, id: session.current().queue.at(-1).id };
    },
    rewindTo: async (text: string, files = undefined) =>
      actions.rewind({ sessionId, seq: (await promptOf(text)).seq, files }),
    /** Forks at the end of a turn, counted from 1. With `branch`, into a new worktree. */
    async fork(turn: number, branch = undefined) {
      const forks = { sessionId, seq: (await session.items('turn'))[turn - 1].seq };
      const made = branch && (await actions.forkWorktree({ ...forks, branch }));
      const alongside = core.supervisor.running().map(({ id }) => id);
      return core.launch(session.current().repoPath, { forks, worktree: made?.worktree.path, alongside });
    },
  };
}
