import type { ToolPurpose } from '../../shared/action.ts';

/** Turns an agent's table of tools by purpose into a look-up by name. */
export function toolPurposes(table: Partial<Record<ToolPurpose, string[]>>): (tool: string) => ToolPurpose | undefined {
  const entries = Object.entries(table) as [ToolPurpose, string[]][];
  const byName = new Map(entries.flatMap(([purpose, tools]) => tools.map((tool) => [tool, purpose] as const)));
  return (tool) => byName.get(tool);
}
