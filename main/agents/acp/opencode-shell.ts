import { parse, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { ProblemError } from '../../../shared/problem.ts';
import type { Environment } from '../../process/run-program.ts';

/** Names OpenCode's shell in the variable that outranks the user's and the repository's files, and keeps the rest of it. */
export function openCodeShell(shell: string, env: Environment): Environment {
  const errors: ParseError[] = [];
  const given: unknown = parse(env.OPENCODE_CONFIG_CONTENT || '{}', errors, { allowTrailingComma: true });
  const config = z.record(z.string(), z.unknown()).safeParse(given).data;
  if (!config || errors.length > 0)
    throw new ProblemError({
      message: 'OPENCODE_CONFIG_CONTENT is not a JSON object, so the sandbox cannot be added to it.',
      hint: 'Correct the variable, or switch the sandbox off for this session.',
      lasting: true,
    });
  // OpenCode starts formatters and language servers without its shell, from folders that commands can write.
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, shell, formatter: false, lsp: false }) };
}
