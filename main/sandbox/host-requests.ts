import type { Duplex } from 'node:stream';
import { type Blocked, hostAndPort } from '../../shared/sandbox.ts';

export interface Destination {
  host: string;
  port: number;
}

/** `withdrawn`: nobody answered. */
export type HostAnswer = 'allowed' | 'denied' | 'withdrawn';

interface Asked {
  answer: Promise<HostAnswer>;
  withdraw: AbortController;
  waiting: Set<Duplex>;
}

/** One command's connections. It asks about each host once, however many connections it opens or retries. */
export class HostRequests {
  readonly refused: (Blocked & { kind: 'host' })[] = [];
  readonly #ask: (destination: Destination, signal: AbortSignal) => Promise<HostAnswer>;
  readonly #asked = new Map<string, Asked>();
  #commandEnded = false;

  constructor(ask: (destination: Destination, signal: AbortSignal) => Promise<HostAnswer>) {
    this.#ask = ask;
  }

  /** An answer holds only while `restrictions`, the user's deny and ask rules, stay the same. */
  async mayConnect({ host, port }: Destination, socket: Duplex, restrictions: string): Promise<boolean> {
    const key = `${hostAndPort({ host, port })} ${restrictions}`;
    const asked = this.#asked.get(key) ?? this.#open(key, { host, port });
    const giveUp = (): void => {
      asked.waiting.delete(socket);
      this.#withdrawUnwanted();
    };
    asked.waiting.add(socket);
    socket.once('close', giveUp);
    const answer = await asked.answer;
    socket.off('close', giveUp);
    asked.waiting.delete(socket);
    return answer === 'allowed';
  }

  /** From now on, a question lasts only while a connection waits for it. A server that the command started can still ask. */
  commandEnded(): void {
    this.#commandEnded = true;
    this.#withdrawUnwanted();
  }

  #open(key: string, destination: Destination): Asked {
    const withdraw = new AbortController();
    const answer = this.#ask(destination, withdraw.signal).then((given) => {
      if (given === 'denied') this.refused.push({ kind: 'host', ...destination });
      if (given === 'withdrawn') this.#asked.delete(key);
      return given;
    });
    const asked = { answer, withdraw, waiting: new Set<Duplex>() };
    this.#asked.set(key, asked);
    return asked;
  }

  #withdrawUnwanted(): void {
    if (!this.#commandEnded) return;
    for (const { waiting, withdraw } of this.#asked.values()) if (waiting.size === 0) withdraw.abort();
  }
}
