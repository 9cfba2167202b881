import type { OneShot } from '../adapter.ts';
import { locateCli } from '../locate.ts';
import { PROGRAM, spawnClaude } from './launch.ts';
import { totalsOf } from './stream.ts';
import { assistantMessage, envelope, resultMessage } from './wire.ts';

const ANSWER_TOOL = 'StructuredOutput';
const ALONE = [
  '--tools',
  '',
  '--safe-mode',
  '--strict-mcp-config',
  '--no-session-persistence',
  '--permission-mode',
  'dontAsk',
  '--max-turns',
  '3',
];

export async function askOnce(question: OneShot): Promise<unknown> {
  const { instructions, input, schema, model = 'haiku', folder, signal } = question;
  const args = [
    ...ALONE,
    '--json-schema',
    JSON.stringify(schema),
    '--system-prompt',
    instructions.replaceAll('\n', ' '),
    `--model=${model}`,
  ];
  const claude = await spawnClaude(await locateCli(PROGRAM, question), folder, args);
  const answer = Promise.withResolvers<unknown>();
  claude.listen((raw) => {
    const message = envelope.parse(raw);
    if (message.type === 'assistant') {
      const used = assistantMessage
        .parse(message)
        .message.content.find((block) => block.type === 'tool_use' && block.name !== ANSWER_TOOL);
      if (used) answer.reject(new Error('The reviewer tried to use a tool, which voids its verdict.'));
    } else if (message.type === 'result') {
      const result = resultMessage.parse(message);
      question.onUsage(totalsOf(result));
      if (result.is_error && result.result) answer.reject(new Error(result.result));
      else answer.resolve(message.structured_output);
    }
  });
  // Without `client_composed`, an `@path` in the text would send that file to the model.
  claude.write({ type: 'user', client_composed: true, message: { role: 'user', content: input } });
  return claude.useUntil(answer.promise, signal);
}
