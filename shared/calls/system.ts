import { nothing } from '../inputs.ts';
import { returns } from './signature.ts';

/** The calls about the computer that the app runs on. `main/desktop/` answers them. */
export const systemCalls = {
  /** Asks where to save, and returns that place. */
  exportDiagnostics: returns<string | undefined>().given(nothing),
};
