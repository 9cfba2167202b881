// OpenCode asks for access to a folder outside the repository, besides asking about the call that uses it.
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { text } from '../schemas.ts';

const forCommand = z.object({ directories: z.array(text) });
const forFile = z.object({ filepath: text, parentDir: text });

/** True if a command only asks for its folders, which in the sandbox it cannot be given. */
export const isCommandsFolderRequest = (request: ToolCallUpdate, announced: ToolCallUpdate | undefined): boolean =>
  request.kind === 'other' && announced?.kind === 'execute' && forCommand.safeParse(request.rawInput).success;

/** A file tool's request for a folder, as one for the file alone. The folder /tmp lies outside, and a file in it inside. */
export function narrowedToFile(
  request: ToolCallUpdate,
  announced: ToolCallUpdate | undefined,
): ToolCallUpdate | undefined {
  const path = request.kind === 'other' ? forFile.safeParse(request.rawInput).data?.filepath : undefined;
  const kind = announced?.kind;
  if (path === undefined || (kind !== 'read' && kind !== 'edit')) return undefined;
  return { toolCallId: request.toolCallId, kind, locations: [{ path }] };
}
