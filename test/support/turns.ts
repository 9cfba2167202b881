import { type AppWindow, expect } from './app.ts';

/** Waits until the transcript shows this many finished turns. */
export const finishedTurns = (app: AppWindow, count: number) =>
  expect(app.transcript.getByText(/^Finished in/)).toHaveCount(count);
