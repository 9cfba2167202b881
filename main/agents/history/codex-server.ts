import { Readable } from 'node:stream';
import { z } from 'zod';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import { withinLimit } from '../../common/clock.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import { homeOf } from '../../process/user-environment.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { PROGRAM, spawnCodex } from '../codex/account.ts';
import { envelope } from '../codex/wire.ts';
import { locateCli } from '../locate.ts';
import { maybeText } from '../schemas.ts';
import { jsonLines, Oversized, parseJson } from './json-lines.ts';

const ANSWER_LIMIT_MS = 60_000;
const PAGE_SIZE = 100;

const page = z.object({ data: z.array(z.unknown()), nextCursor: maybeText });

/** Codex puts the cursor after the data. */
function cursorAtEnd({ ending }: Oversized): string | undefined {
  const cursor = /"nextCursor":("(?:[^"\\]|\\.)*")/.exec(ending)?.[1];
  return cursor && z.string().safeParse(parseJson(cursor)).data;
}

/** Asks `codex app-server` one thing at a time. The adapter's client would parse an answer whole, however large. */
export class CodexServer {
  readonly #codex: AgentProcess;
  readonly #lines: AsyncGenerator<unknown, void>;
  #lastId = 0;

  static async start(environment: AgentEnvironment): Promise<CodexServer> {
    // Not in the repository, whose own settings could start programs.
    const codex = await spawnCodex(await locateCli(PROGRAM, environment), homeOf(environment.env));
    const server = new CodexServer(codex);
    try {
      await server.call('initialize', {
        clientInfo: { name: 'gatehouse', version: '1' },
        capabilities: { experimentalApi: true },
      });
    } catch (error) {
      await server.close();
      throw error;
    }
    codex.write({ method: 'initialized' });
    return server;
  }

  private constructor(codex: AgentProcess) {
    this.#codex = codex;
    this.#lines = jsonLines(codex.child.stdout ?? Readable.from([]));
  }

  /** Every element of a list, to its last page. One that is too large to read is `undefined`. */
  async *all(method: string, params: object): AsyncGenerator<unknown, void> {
    let limit = PAGE_SIZE;
    let cursor: string | null | undefined;
    for (;;) {
      const answer = await this.call(method, { ...params, cursor, limit });
      if (answer instanceof Oversized && limit > 1) {
        limit = Math.ceil(limit / 4);
        continue;
      }
      const { data, nextCursor } =
        answer instanceof Oversized ? { data: [undefined], nextCursor: cursorAtEnd(answer) } : page.parse(answer);
      yield* data;
      if (!nextCursor || nextCursor === cursor) return;
      cursor = nextCursor;
      limit = Math.min(PAGE_SIZE, limit * 2);
    }
  }

  async close(): Promise<void> {
    this.#codex.stop();
    this.#codex.child.stdout?.destroy();
    await this.#codex.ended;
  }

  async call(method: string, params: object): Promise<unknown> {
    this.#codex.write({ id: ++this.#lastId, method, params });
    try {
      return await withinLimit(this.#answer(), ANSWER_LIMIT_MS, 'It did not answer within a minute.');
    } catch (error) {
      throw new ProblemError({
        message: 'Codex could not read its saved sessions.',
        hint: 'Check that `codex resume` works in a terminal, then try again.',
        detail: messageOf(error),
      });
    }
  }

  async #answer(): Promise<unknown> {
    for (let line = await this.#lines.next(); !line.done; line = await this.#lines.next()) {
      if (line.value instanceof Oversized) return line.value;
      const message = envelope.safeParse(line.value).data;
      if (message?.id !== this.#lastId || message.method) continue;
      if (message.error) throw new Error(message.error.message);
      return message.result;
    }
    throw new Error((await this.#codex.ended)?.detail ?? 'It ended without an answer.');
  }
}
