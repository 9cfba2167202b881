export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
type Write = (message: string, ...details: unknown[]) => void;
export type Log = Record<(typeof LOG_LEVELS)[number], Write>;

export const logOf = (writerFor: (level: keyof Log) => Write): Log =>
  Object.fromEntries(LOG_LEVELS.map((level) => [level, writerFor(level)])) as Log;

export const prefixed = (log: Log, prefix: string): Log =>
  logOf(
    (level) =>
      (message, ...details) =>
        log[level](`${prefix} ${message}`, ...details),
  );
