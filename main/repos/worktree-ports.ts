import { once } from 'node:events';
import { createServer } from 'node:net';
import { ProblemError } from '../../shared/problem.ts';
import { Serial } from '../common/serial.ts';
import type { Environment } from '../process/run-program.ts';
import type { Worktrees } from './worktrees.ts';

const FIRST_PORT = 4100;
const LAST_PORT = 9990;
/** Leaves room for a project's other servers, at `PORT + 1` and so on. */
const STEP = 10;

/** On macOS a port can be bound on one address while a server has it on another, so each is tried. */
export async function isPortFree(port: number): Promise<boolean> {
  for (const address of ['127.0.0.1', '::1', ...(process.platform === 'linux' ? [] : ['0.0.0.0', '::'])]) {
    const server = createServer((socket) => socket.destroy());
    try {
      await once(server.listen(port, address), 'listening');
      await once(server.close(), 'close');
    } catch (error) {
      // Any other error means that this computer has no such address.
      if (['EADDRINUSE', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    }
  }
  return true;
}

/** Gives each worktree a port when it first needs one. It keeps that port for good. */
export class WorktreePorts {
  readonly #worktrees: Worktrees;
  readonly #serial = new Serial();

  constructor(worktrees: Worktrees) {
    this.#worktrees = worktrees;
  }

  /** Nothing outside a worktree, where a project keeps its usual port. */
  async of(folder: string, { another = false } = {}): Promise<number | undefined> {
    if (!this.#worktrees.at(folder)) return undefined;
    return this.#serial.run(async () => {
      const worktree = this.#worktrees.at(folder);
      if (!worktree || (worktree.port && !another)) return worktree?.port;
      const port = await this.#unused();
      await this.#worktrees.amend(worktree.path, { port });
      return port;
    });
  }

  async variables(folder: string): Promise<Environment> {
    const port = await this.of(folder);
    return port ? { PORT: String(port), GATEHOUSE_PORT: String(port) } : {};
  }

  async #unused(): Promise<number> {
    const given = new Set(this.#worktrees.all().map(({ port }) => port));
    for (let port = FIRST_PORT; port <= LAST_PORT; port += STEP)
      if (!given.has(port) && (await isPortFree(port))) return port;
    throw new ProblemError({
      message: `No port from ${FIRST_PORT} to ${LAST_PORT} is free for this worktree.`,
      hint: 'Remove the worktrees that you are done with.',
    });
  }
}
