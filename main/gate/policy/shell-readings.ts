// A command as each shell that might run it would read it.
import type { ShellAction } from '../../../shared/action.ts';
import type { WorkspaceFiles } from './workspace-files.ts';
import type { Dialect, ShellLine } from './shell/line.ts';
import { parseShell } from './shell/parse.ts';

/** Without both of these, cmd finds no command that PowerShell does not, and counts for hazards and deny rules alone. */
const CMD_OPERATOR = /[&|<>]/;
const QUOTES_ELSEWHERE = /['`#^]|\\"|[\u2018-\u201E]/;

/** One line that does whatever any of the readings would. */
function united(powershell: ShellLine, bash: ShellLine, cmd: ShellLine, command: string): ShellLine {
  // The other shells find no program that is named like a cmdlet.
  const cmdlets = new Set(
    powershell.invocations.flatMap((each) => (each.cmdlet && each.spellings?.[0]?.[0]?.text.toLowerCase()) || []),
  );
  const isCmdlet = (name = ''): boolean => name.includes('-') && cmdlets.has(name.toLowerCase());
  const differs = /%\w+%/.test(command) || (CMD_OPERATOR.test(command) && QUOTES_ELSEWHERE.test(command));
  const counted = differs ? [powershell, bash, cmd] : [powershell, bash];
  const others = [
    ...bash.invocations,
    ...cmd.invocations.map((each) => (differs ? each : { ...each, coveredByWrapper: true })),
  ];
  return {
    invocations: [...powershell.invocations, ...others.filter(({ words }) => !isCmdlet(words[0]?.text))],
    redirections: counted.flatMap(({ redirections }) => redirections),
    unclear: counted.find(({ unclear }) => unclear)?.unclear,
    unseen: counted.some(({ unseen }) => unseen) ? 'commands' : undefined,
    cutShort: counted.some(({ cutShort }) => cutShort),
  };
}

export async function readLine(
  { command, cwd, dialect, shellUnknown }: ShellAction,
  workspace: WorkspaceFiles,
): Promise<ShellLine> {
  const { home, paths } = workspace;
  const view = workspace.viewOf(command);
  const bash = dialect ? undefined : parseShell(command, cwd, home, { view, paths });
  if (bash && !bash.startsOtherShell) return bash;
  const { WINDOWS_SHELLS: others } = await import('./windows/shells.ts');
  const read = (as?: Dialect): ShellLine => parseShell(command, cwd, home, { view, paths, others, dialect: as });
  return shellUnknown ? united(read('powershell'), read(), read('cmd'), command) : read(dialect);
}
