// The tree of a PowerShell script, as far as the gate reads the language.
import type { Span } from '../../../../shared/action.ts';

export type Expression = Span &
  /** `bare` text has no quotes, so outside Windows the shell matches it against files for a program. */
  (
    | { type: 'text'; value: string; bare?: boolean }
    | { type: 'template'; parts: Expression[]; bare?: boolean }
    | { type: 'variable'; name: string }
    | { type: 'list'; items: Expression[] }
    /** `( )`, `$( )` or `@( )`. */
    | { type: 'group'; body: Statement[] }
    | { type: 'block'; body: Statement[] }
    | { type: 'table'; entries: Statement[] }
    | { type: 'type'; name: string; operand?: Expression }
    /** With `args` it is a method's call. */
    | { type: 'member'; target: Expression; name: string; isStatic: boolean; args?: Expression[] }
    /** Precedence is left out, since no result is computed. */
    | { type: 'operation'; operators: string[]; operands: Expression[] }
  );

/** `-Name`, or `-Name:value`. */
export type Parameter = Span & { type: 'parameter'; name: string; value?: Expression };

export type Command = Span & {
  type: 'command';
  operator?: '&' | '.';
  name: Expression;
  args: (Expression | Parameter)[];
};

export interface Stage {
  body: Command | Expression;
  /** The files that its output goes to. */
  redirections: Expression[];
}

export type Statement =
  | { type: 'pipeline'; stages: Stage[] }
  | { type: 'chain'; pipelines: Statement[]; operators: string[] }
  | (Span & { type: 'assignment'; target: Expression; operator: string; value: Statement })
  /** `if`, `try`, `return` and the like: each branch may run, or stop half-way. */
  | { type: 'branches'; branches: Statement[][]; catches?: boolean }
  | { type: 'loop'; body: Statement[] }
  | { type: 'foreach'; variable: string; items: Statement; body: Statement[] }
  | { type: 'function'; body: Statement[] };

export const statementOf = (body: Expression): Statement => ({
  type: 'pipeline',
  stages: [{ body, redirections: [] }],
});
