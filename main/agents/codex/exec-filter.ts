// Holds what Codex asks of its exec-server to what the gate has decided.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ToolCall } from '../../../shared/action.ts';
import { isWithin, realTarget } from '../../common/paths.ts';
import type { SandboxEntrance } from '../../sandbox/entrance.ts';
import { fileChange, presentText } from '../file-change.ts';
import { type OpenCalls, terminalInputCall } from './calls.ts';
import type { RequestHandler } from './requests.ts';
import * as wire from './wire.ts';

/** Requests that start nothing, change nothing and read no file of the model's choosing. */
const HARMLESS =
  /^(initialized?|(environment|environmentConfig|capabilityRoots)\/\w+|process\/(read|signal|terminate|resize\w*)|fs\/(getMetadata\w*|canonicalize|readDirectory|walk|(un)?watch\w*|(read|write)Block|close))$/;
/** Codex looks for these by itself, above the working folder too. */
const INSTRUCTIONS = /^(AGENTS(\.override)?\.md|SKILL\.md|openai\.yaml)$/;

interface Parts {
  open: OpenCalls;
  requests: RequestHandler;
  folder: string;
  sandboxInUse: () => SandboxEntrance | undefined;
}

const decode = (base64: string): string => Buffer.from(base64, 'base64').toString();

export class ExecFilter {
  readonly #parts: Parts;
  /** The processes that Codex's own sandbox does not hold, by their ids. */
  readonly #rerouted = new Map<string, { callId: string; threadId?: string | null }>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Resolves with the parameters to pass on, or rejects with words for the model. */
  async pass(method: string, params: unknown): Promise<unknown> {
    const sandbox = this.#parts.sandboxInUse();
    if (method === 'process/start') return this.#start(params, sandbox);
    if (method === 'process/write') return this.#input(params);
    // Without our sandbox, Codex's own still confines its file access.
    if (sandbox && !HARMLESS.test(method)) await this.#checkFileAccess(method, params, sandbox);
    return params;
  }

  #start(params: unknown, sandbox: SandboxEntrance | undefined): unknown {
    const { open } = this.#parts;
    const start = wire.processStart.parse(params);
    const callId = start.metadata?.toolCallId ?? randomUUID();
    const allowed = open.commandsAllowed.delete(callId);
    if (!sandbox && !allowed) return params;
    this.#rerouted.set(start.processId, { callId, threadId: start.metadata?.threadId });
    open.inputGated.add(callId);
    // Codex would try an approved command in its own sandbox first, and run all of it again outside if that refused a part.
    if (!sandbox) return { ...start, sandbox: null };
    // The exec-server would take a snapshot by running the shell itself, outside.
    const argv = [sandbox.shell, '--call', callId, ...start.argv];
    return { ...start, argv, arg0: null, sandbox: null, shellSnapshot: undefined };
  }

  /** Codex asks about input only when it knows that the command has left its own sandbox. */
  async #input(params: unknown): Promise<unknown> {
    const { open, requests } = this.#parts;
    const write = wire.processWrite.parse(params);
    const command = this.#rerouted.get(write.processId);
    if (!command || open.inputAllowed.delete(command.callId)) return params;
    const verdict = await requests.approveUnasked(
      terminalInputCall(randomUUID(), decode(write.chunk)),
      command.threadId,
    );
    // After an error, Codex would give up the whole command.
    return verdict.allow ? params : { ...write, chunk: '' };
  }

  async #checkFileAccess(method: string, params: unknown, sandbox: SandboxEntrance): Promise<void> {
    const request = wire.fileRequest.safeParse(params).data;
    const reads = method === 'fs/readFile' || (method === 'fs/open' && (request?.mode ?? 'read') === 'read');
    if (!request || !(reads || /^fs\/(writeFile|open|remove|createDirectory)$/.test(method)))
      throw new Error(`Gatehouse does not allow ${method} while the sandbox is on.`);
    const path = fileURLToPath(request.path);
    const real = await realTarget(path);
    const patched = await Promise.all(
      [...this.#parts.open.patchesAllowed.values()].flat().map((each) => realTarget(each)),
    );
    if (patched.some((each) => (method === 'fs/createDirectory' ? isWithin(real, each) : each === real))) return;
    if (reads) return this.#checkRead(path, real, sandbox);
    const after = method === 'fs/remove' ? undefined : decode(request.dataBase64 ?? '');
    const files = [fileChange(path, await presentText(path), after)];
    await this.#require({ id: randomUUID(), tool: method, action: { kind: 'write', files } });
  }

  /** Codex reads an image, or a file that it means to patch, without asking. */
  async #checkRead(path: string, real: string, { scratch }: SandboxEntrance): Promise<void> {
    const folders = [await realTarget(this.#parts.folder), scratch];
    if (folders.some((folder) => isWithin(folder, real)) || INSTRUCTIONS.test(basename(real))) return;
    await this.#require({ id: randomUUID(), tool: 'fs/readFile', action: { kind: 'read', paths: [path] } });
  }

  async #require(call: ToolCall): Promise<void> {
    const verdict = await this.#parts.requests.approveUnasked(call);
    if (!verdict.allow) throw new Error(verdict.reason);
  }
}
