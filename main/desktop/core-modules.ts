// Most of main's code. It is loaded while the window's process starts, and not before.
export { builtInAdapters } from '../agents/built-in.ts';
export { openCore } from '../core.ts';
export { systemSpawner } from '../process/spawner.ts';
export { createHandlers } from './handlers.ts';
