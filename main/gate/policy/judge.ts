import type { Action } from '../../../shared/action.ts';
import type { PolicyContext, Ruling } from './ruling.ts';
import { judgeCommand } from './sandboxed/commands.ts';
import { judgeTool } from './sandboxed/tools.ts';
import { judgeUnsandboxed } from './unsandboxed.ts';

export type { Coverage, PolicyContext, Ruling, SandboxFacts } from './ruling.ts';

/** Takes a call through the steps of the gate. The first that has an answer decides. */
export function judge(action: Action, context: PolicyContext): Promise<Ruling> {
  const { sandbox } = context;
  if (!sandbox) return judgeUnsandboxed(action, context);
  const sandboxed = { ...context, sandbox, workspace: context.workspace.seenFrom({ boundary: sandbox.boundary }) };
  return action.kind === 'shell' ? judgeCommand(action, sandboxed) : judgeTool(action, sandboxed);
}
