import type * as acp from '@agentclientprotocol/sdk';
import { ProblemError } from '../../../shared/problem.ts';
import type { AgentProcess } from '../../process/agent-process.ts';

export type Agent = ReturnType<ReturnType<typeof acp.client>['connect']>['agent'];

export interface Listeners {
  onUpdate(update: acp.SessionUpdate): void;
  onPermission(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse>;
}

export const NEEDS_SIGN_IN = -32000;
export const codeOf = (error: unknown): unknown => (error instanceof Error && 'code' in error ? error.code : undefined);

/** Connects the SDK to the process and shakes hands. Gatehouse offers the agent no file or terminal access of its own. */
export async function connect(
  process: AgentProcess,
  name: string,
  listeners: Listeners,
): Promise<{ agent: Agent; hello: acp.InitializeResponse }> {
  const sdk = await import('@agentclientprotocol/sdk');
  const stream: acp.Stream = {
    writable: new WritableStream({ write: (message) => process.write(message) }),
    readable: new ReadableStream({
      start(controller) {
        process.listen((message) => {
          if (typeof message !== 'object' || !message || !('method' in message || 'id' in message))
            throw new Error('not JSON-RPC');
          controller.enqueue(message as acp.AnyMessage);
        });
        void process.ended.then(() => controller.close()).catch(() => undefined);
      },
    }),
  };
  const { agent } = sdk
    .client({ name: 'gatehouse' })
    .onRequest('session/request_permission', ({ params }) => listeners.onPermission(params))
    .onNotification('session/update', ({ params }) => listeners.onUpdate(params.update))
    .connect(stream);
  const hello = await agent.request('initialize', {
    protocolVersion: sdk.PROTOCOL_VERSION,
    clientInfo: { name: 'gatehouse', version: '1' },
    clientCapabilities: {},
  });
  if (hello.protocolVersion !== sdk.PROTOCOL_VERSION) {
    const message = `${name} speaks ACP version ${hello.protocolVersion}, and Gatehouse needs version ${sdk.PROTOCOL_VERSION}.`;
    throw new ProblemError({ message, hint: 'Update whichever is older.' });
  }
  return { agent, hello };
}

/** ACP's names for the settings that Gatehouse offers. */
export type Setting = 'model' | 'thought_level';

/** The choices of one of the agent's settings, if it has that. */
export function selectOption(
  setting: Setting,
  options: acp.SessionConfigOption[] | null | undefined,
): { id: string; current: string; choices: acp.SessionConfigSelectOption[] } | undefined {
  const option = options?.find(({ category, id }) => (category ?? id) === setting);
  if (option?.type !== 'select') return undefined;
  return {
    id: option.id,
    current: option.currentValue,
    choices: option.options.flatMap((entry) => ('options' in entry ? entry.options : [entry])),
  };
}

/** The mode that a session opened in, from either of the places where ACP can say it. */
export function modeOf({ modes, configOptions }: acp.NewSessionResponse): string | undefined {
  const option = configOptions?.find(({ category, id }) => (category ?? id) === 'mode');
  return option?.type === 'select' ? option.currentValue : modes?.currentModeId;
}
