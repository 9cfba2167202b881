export const MAX_PROMPT_CHARS = 1_000_000;

/** The longest line that an agent may print. A longer one ends its session. */
export const MAX_LINE_BYTES = 64 * 1024 * 1024;

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;
export const MOST_IMAGES = 5;
export const MAX_IMAGE_BYTES = 5 * 2 ** 20;
export const MAX_TITLE_CHARS = 200;
export const MAX_TERM_CHARS = 500;

/** The time between two batches of a stream. The window chooses it by what drawing costs. */
export const FEED_PACE_MS = { least: 33, most: 250 } as const;
