export const MAX_PROMPT_CHARS = 1_000_000;

/** The longest line that an agent may print. A longer one ends its session. */
export const MAX_LINE_BYTES = 64 * 1024 * 1024;
