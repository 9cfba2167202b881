import { z } from 'zod';
import { forkPoint, id, images, seq, text, undoRequest } from '../inputs.ts';
import type { Workplace } from '../task.ts';
import { returns } from './signature.ts';

const queued = z.object({ sessionId: id, id });

/** The calls that steer a conversation: its plan, its queue, and going back in it. */
export const conversationCalls = {
  changePlanning: returns().given(z.object({ sessionId: id, on: z.boolean() })),
  changeEffort: returns().given(z.object({ sessionId: id, effort: id })),

  queueMessage: returns().given(z.object({ sessionId: id, text: text.min(1), images: images.optional() })),
  /** Holds the message back, and returns its whole text. */
  editQueued: returns<string>().given(queued),
  /** Ends the edit. Without `text`, the message stays as it was. */
  saveQueued: returns().given(queued.extend({ text: text.min(1).optional() })),
  withdrawQueued: returns().given(queued),
  sendQueued: returns().given(queued),

  /** Makes the agent forget the message at `seq` and all after it. `files` is an undo to do first. */
  rewind: returns().given(z.object({ sessionId: id, seq, files: undoRequest.optional() })),
  /** Makes a worktree with the files as that turn left them. `launch` then starts the fork in it. */
  forkWorktree: returns<Workplace>().given(forkPoint.extend({ branch: id })),
};
