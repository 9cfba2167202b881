// Planning, queueing, rewinding and forking, as both processes see them.

/** The items of a transcript from `from` up to, but not including, `to`. */
export interface Stretch {
  from: number;
  to: number;
}

export const isWithinAny = (stretches: Stretch[] | undefined, seq: number): boolean =>
  stretches?.some(({ from, to }) => from <= seq && seq < to) ?? false;

/** What had been rewound by the time of this item. */
export const rewoundBefore = (rewound: Stretch[] | undefined, seq: number): Stretch[] =>
  rewound?.filter(({ to }) => to <= seq) ?? [];

/** A message that waits for the end of a turn. Its whole text and its images are stored apart. */
export interface QueuedMessage {
  id: string;
  preview: string;
  images?: number;
  /** While it is being edited, neither it nor any after it is sent. */
  editing?: boolean;
}

export const MOST_QUEUED = 50;

/** The end of a turn in a session. */
export interface ForkPoint {
  sessionId: string;
  seq: number;
}

/** The key under which the answer to a plan holds the person's own version of it. */
export const EDITED_PLAN = 'plan';
