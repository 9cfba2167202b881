import { z } from 'zod';
import type { Finding } from '../doctor.ts';
import { id, nothing } from '../inputs.ts';
import { returns } from './signature.ts';

/** The calls about the computer that the app runs on. `main/desktop/` answers them. */
export const systemCalls = {
  /** Asks where to save, and returns that place. */
  exportDiagnostics: returns<string | undefined>().given(nothing),
  /** The list of `gatehouse doctor`. `afresh` asks the shell and every agent again. */
  examineComputer: returns<Finding[]>().given(z.object({ afresh: z.boolean() })),
  /** Asks for the file of this agent's CLI, and saves it as the agent's path. */
  chooseProgram: returns().given(id),
  zoom: returns().given(z.enum(['in', 'out', 'reset'])),
};
