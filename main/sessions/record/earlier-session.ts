/** A transcript as data in a prompt. Nothing in it can close its tag. */
export const earlierSession = (history: string): string =>
  `<earlier-session>\n${history.trim().replaceAll('</earlier-session', '<\\/earlier-session')}\n</earlier-session>`;
