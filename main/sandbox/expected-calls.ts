// Pairs the commands that the gate has allowed with those that reach the shim.
import { randomBytes } from 'node:crypto';
import type { Place } from '../../shared/sandbox.ts';
import { realPathOrSelf } from '../common/paths.ts';

const UNEXPECTED_KEPT = 50;

export interface CommandCall {
  id: string;
  command: string;
  cwd: string;
}

export interface ExpectedCall extends CommandCall {
  place: Place;
  /** Lets this one command out. An agent that wraps commands in text of its own puts it in that text. */
  ticket?: string;
  started: boolean;
}

/** A command as it reaches the shim. */
export interface Arrival {
  /** Only some agents say which call it belongs to. */
  callId?: string;
  text: string;
  cwd: string;
}

/** Agents quote a command, and add redirections to it. What survives that is its letters and digits. */
const lettersOf = (text: string): string => text.replaceAll('/dev/null', '').replace(/[^\p{L}\p{N}]/gu, '');

const resembles = ({ callId, text }: Arrival, { id, command }: CommandCall): boolean =>
  callId === undefined ? lettersOf(text).includes(lettersOf(command)) : callId === id;

/** Leaving takes an exact match. */
function holdsTicket({ callId, text, cwd }: Arrival, call: ExpectedCall): boolean {
  if (call.ticket === undefined) return false;
  if (callId !== undefined) return callId === call.id;
  return text.includes(call.ticket) || (text === call.command && realPathOrSelf(cwd) === realPathOrSelf(call.cwd));
}

export class ExpectedCalls {
  readonly #calls = new Map<string, ExpectedCall>();
  readonly #waiting = new Map<string, () => void>();
  /** Commands that an agent ran without asking. */
  #unexpected: Arrival[] = [];

  /** Returns the ticket of a command that may leave. */
  expect(call: CommandCall, place: Place): string | undefined {
    const ticket = place === 'outside' ? `gatehouse-${randomBytes(12).toString('hex')}` : undefined;
    this.#calls.set(call.id, { ...call, place, ticket, started: false });
    return ticket;
  }

  /** The call that a command belongs to. Each call is given out once, and so a ticket lets out one command. */
  claim(arrival: Arrival): ExpectedCall | undefined {
    const open = [...this.#calls.values()].filter(({ started }) => !started);
    const contained = open.filter(({ place }) => place === 'contained');
    const [likeliest] = contained
      .filter((call) => resembles(arrival, call))
      .sort((a, b) => b.command.length - a.command.length);
    // A hook of the user's can rewrite a command past recognition.
    const oldest = arrival.callId === undefined ? contained[0] : undefined;
    const call = open.find((each) => holdsTicket(arrival, each)) ?? likeliest ?? oldest;
    if (call) {
      call.started = true;
      this.#waiting.get(call.id)?.();
    } else {
      this.#unexpected = [...this.#unexpected, arrival].slice(-UNEXPECTED_KEPT);
    }
    return call;
  }

  placeOf(id: string): Place | undefined {
    return this.#calls.get(id)?.place;
  }

  /** Resolves once a call's command has reached the shim, which a background command does after its call has ended. */
  whenStarted(call: CommandCall): Promise<void> {
    if (!this.#calls.has(call.id)) {
      if (this.#unexpected.some((arrival) => resembles(arrival, call))) return Promise.resolve();
      this.expect(call, 'contained');
    }
    if (this.#calls.get(call.id)?.started) return Promise.resolve();
    return new Promise((resolve) => this.#waiting.set(call.id, resolve));
  }

  forget(id: string): void {
    this.#calls.delete(id);
    this.#waiting.delete(id);
  }

  /** A ticket that was not used must not wait for a later command. */
  revokeTickets(): void {
    for (const { id, place, started } of this.#calls.values()) if (place === 'outside' && !started) this.forget(id);
  }
}
