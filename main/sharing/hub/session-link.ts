import { hostname } from 'node:os';
import { z } from 'zod';
import { problemOf } from '../../../shared/problem.ts';
import { faultOfField, type FieldValues } from '../../../shared/question.ts';
import type { Answer, PendingRequest } from '../../../shared/request.ts';
import type { Session } from '../../../shared/session.ts';
import { head } from '../../../shared/text.ts';
import type { Item } from '../../../shared/transcript.ts';
import { Coalescer } from '../../common/clock.ts';
import { withForwardSlashes } from '../../common/paths.ts';
import { previewOf } from '../../sessions/record/items.ts';
import { type HubContext, VIA_HUB } from './context.ts';
import { offersFor, toolNameOf, valueOfAnswer } from './offers.ts';
import { type Frame, HubSocket } from './socket.ts';

const DELTA_EVERY_MS = 300;
const LONGEST_MESSAGE = 65_536;
/** The hub has deleted, reaped or disconnected its session, or given it to another socket. */
const DISMISSED = [4002, 4003, 4010, 4011];

const incoming = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('user_message'),
    id: z.string(),
    content: z.string().max(1_000_000),
    attachments: z.array(z.unknown()).nullish(),
    images: z
      .array(z.object({ media_type: z.string(), data: z.base64() }))
      .max(5)
      .nullish(),
  }),
  z.object({ type: z.literal('permission_response'), request_id: z.string(), approved: z.boolean() }),
  z.object({ type: z.literal('question_response'), request_id: z.string(), answer: z.string() }),
  z.object({ type: z.literal('cancel') }),
  z.object({ type: z.literal('shutdown') }),
]);

export const cliKindOf = ({ agentId }: Pick<Session, 'agentId'>): string => (agentId === 'codex' ? 'codex' : 'claude');

/** The hub's one session for a folder, and the session of ours that it mirrors, if any. */
export class SessionLink {
  hubSessionId = '';
  readonly socket: HubSocket;
  readonly #context: HubContext;
  readonly #offered = new Map<string, FieldValues>();
  readonly #messagesSeen = new Set<string>();
  readonly #toolsShown = new Map<number, string>();
  readonly #deltas: Coalescer;
  #sessionId?: string;
  #replies = new Map<number, string>();
  #streamed = 0;
  #status = '';

  constructor(context: HubContext, about: Pick<Session, 'folder' | 'agentId'>, dismissed: () => void) {
    this.#context = context;
    this.#deltas = new Coalescer(context.clock, DELTA_EVERY_MS, () => this.#streamText());
    this.socket = new HubSocket({
      ...context,
      // With `git` here, the hub would fold all worktrees of a repository into one session.
      auth: {
        api_key: context.key,
        role: 'agent',
        hostname: hostname(),
        project_dir: withForwardSlashes(about.folder),
        cli_kind: cliKindOf(about),
      },
      longestRetryMs: 15_000,
      // The reply's system prompt and seed files are never read.
      onReady: (reply) => {
        this.hubSessionId = z.string().parse(reply.session_id);
        this.#catchUp();
        context.listener.reachable();
      },
      onFrame: (frame) => (frame.type === 'shutdown' ? dismissed() : this.#receive(frame)),
      onClose: (code) => DISMISSED.includes(code) && dismissed(),
    });
  }

  get sessionId(): string | undefined {
    return this.#sessionId;
  }

  mirror(sessionId: string | undefined): void {
    this.#sessionId = sessionId;
    this.#endTurn();
    this.#catchUp();
  }

  close(): void {
    this.#deltas.cancel();
    this.socket.close();
  }

  showState({ state }: Pick<Session, 'state'>): void {
    const status =
      state === 'waiting'
        ? 'tool_calling'
        : state === 'working' || state === 'stalled' || state === 'restarting'
          ? 'thinking'
          : 'idle';
    if (status !== this.#status) this.socket.offer(this.#frame('status', { state: (this.#status = status) }));
  }

  showItem(item: Item): void {
    if (item.kind === 'reply' && !item.subagent && this.#streamed < LONGEST_MESSAGE) {
      this.#replies.set(item.seq, item.text);
      this.#deltas.request();
    } else if (item.kind === 'tool') {
      const { call, status, output } = previewOf(item) as typeof item;
      const tool_id = String(item.seq);
      if (!this.#toolsShown.has(item.seq))
        this.socket.offer(this.#frame('tool_use', { tool: toolNameOf(call), tool_id, input: call.action }));
      const ended = status !== 'running' && status !== 'waiting' && status !== 'background';
      if (ended && this.#toolsShown.get(item.seq) !== status)
        this.socket.offer(
          this.#frame('tool_result', { tool_id, content: output ?? status, is_error: status !== 'done' }),
        );
      this.#toolsShown.set(item.seq, status);
    } else if (item.kind === 'notice' && item.level !== 'info') this.#say(item.message);
    else if (item.kind === 'turn') this.#endTurn();
  }

  offer(request: PendingRequest): void {
    const frames = offersFor(request);
    if (frames.length === 0) return this.#say('A request is waiting that can only be answered on the computer itself.');
    this.#offered.set(request.id, this.#offered.get(request.id) ?? {});
    for (const { type, ...fields } of frames) this.socket.send(this.#frame(type, fields));
  }

  withdraw(requestId: string): void {
    this.#offered.delete(requestId);
  }

  /** Resolves once the hub has the text. A long one goes as several messages. */
  async deliver(text: string, key: string, done: number, saveDone: (count: number) => Promise<void>): Promise<void> {
    for (let [rest, index] = [text, 0]; rest !== ''; index++) {
      const content = head(rest, LONGEST_MESSAGE);
      rest = rest.slice(content.length);
      if (index < done) continue;
      await this.socket.confirm(this.#frame('assistant_message', { content, turn_id: `${key}:${index}` }));
      if (rest !== '') await saveDone(index + 1);
    }
  }

  #frame(type: string, fields: object): Frame {
    return { type, session_id: this.hubSessionId, ...fields };
  }

  #say(message: string): void {
    this.socket.send(this.#frame('agent_log', { message: head(message, 1000) }));
  }

  #catchUp(): void {
    const { supervisor, pending } = this.#context;
    this.#status = '';
    this.showState(this.#sessionId ? supervisor.session(this.#sessionId) : { state: 'idle' });
    for (const request of pending.of(this.#sessionId ?? '')) this.offer(request);
  }

  /** The finished message replaces the streamed text, so none of that may come after it. */
  #endTurn(): void {
    this.#deltas.cancel();
    this.socket.dropOffers();
    this.#toolsShown.clear();
    this.#replies = new Map<number, string>();
    this.#streamed = 0;
    this.#status = '';
  }

  #streamText(): void {
    const content = head([...this.#replies.values()].join('').slice(this.#streamed), LONGEST_MESSAGE);
    this.#streamed += content.length;
    if (content) this.socket.offer(this.#frame('text_delta', { content }));
  }

  #receive(raw: Frame): void {
    const frame = incoming.safeParse(raw).data;
    const id = this.#sessionId;
    if (frame?.type === 'user_message') return this.#message(frame);
    if (!frame || !id) return;
    if (frame.type === 'cancel') return this.#context.supervisor.interrupt(id);
    if (frame.type === 'shutdown') return;
    const [requestId = '', index] = frame.request_id.split(':');
    const request = this.#offered.has(requestId)
      ? this.#context.pending.of(id).find((each) => each.id === requestId)
      : undefined;
    if (!request) return;
    const fields = request.kind === 'question' && request.question.kind === 'form' ? request.question.fields : [];
    const answer = (given: Answer): void => void this.#context.pending.answer(requestId, given, VIA_HUB);
    if (frame.type === 'permission_response')
      return answer(
        !frame.approved
          ? { kind: 'deny' }
          : request.kind === 'approval'
            ? { kind: 'allow', scope: 'once' }
            : { kind: 'reply', values: {} },
      );

    const field = fields[Number(index)];
    if (!field) return;
    const values = { ...this.#offered.get(requestId), [field.id]: valueOfAnswer(field, frame.answer) };
    const fault = faultOfField(field, values);
    if (fault) {
      this.#say(`${field.label}: ${fault}`);
      return this.offer(request);
    }
    this.#offered.set(requestId, values);
    if (fields.every((each) => Object.hasOwn(values, each.id))) answer({ kind: 'reply', values });
  }

  #message({ id, content, attachments, images }: z.infer<typeof incoming> & { type: 'user_message' }): void {
    const { supervisor, settings } = this.#context;
    if (this.#messagesSeen.has(id) || content.trim() === '') return;
    this.#messagesSeen.add(id);
    if (!this.#sessionId) return this.#say('No session is running in this folder.');
    const { mode } = supervisor.session(this.#sessionId);
    if ((mode === 'unattended' || mode === 'reviewer') && !settings.values.hub.allowUnattended)
      return this.#say('This session does not ask before it acts, and the computer does not allow that from the hub.');
    if (attachments?.length) this.#say('Gatehouse takes no files from the hub, so the message went without them.');
    const pictures = images?.map(({ media_type: mimeType, data }) => ({ mimeType, data }));
    supervisor
      .send(this.#sessionId, content, { images: pictures, literal: true, keepsDraft: true })
      .catch((error) => this.#say(problemOf(error).message));
  }
}
