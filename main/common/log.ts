export type Log = Record<'debug' | 'info' | 'warn' | 'error', (message: string, ...details: unknown[]) => void>;
