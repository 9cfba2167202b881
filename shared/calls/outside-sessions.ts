import { z } from 'zod';
import { id, path } from '../inputs.ts';
import { returns } from './signature.ts';

/** A conversation that was begun in an agent's own CLI. */
export interface OutsideSummary {
  agentId: string;
  /** The CLI's own. */
  id: string;
  title: string;
  updatedAt: number;
  branch?: string;
  running: boolean;
}

/** The calls that bring a session in from a terminal, or hand one to it. */
export const outsideSessionCalls = {
  /** Newest first, without those that a session here has had. */
  outsideSessions: returns<OutsideSummary[]>().given(z.object({ repoPath: path, agentId: id })),
  /** Returns the id of a stopped session, which `launch` can resume. */
  importSession: returns<string>().given(z.object({ repoPath: path, agentId: id, id })),
  resumeCommand: returns<string>().given(id),
  /** Stops the session, so that its CLI can be started in a terminal. */
  handToTerminal: returns().given(id),
};
