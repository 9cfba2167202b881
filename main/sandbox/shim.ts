// The program that an agent runs in place of its shell. It asks the broker how to start each command.
import { quote } from 'shlex';
import { closingAbove } from '../process/inherited-files.ts';
import type { Environment } from '../process/run-program.ts';

export const UNAVAILABLE = 'Gatehouse: the sandbox is not available, so the command did not run.';

export interface ShimOptions {
  port: number;
  token: string;
  /** Where the broker writes each command's plan, and where its output is copied. */
  folder: string;
  programs: { bash: string; tee: string };
}

/** How the shim starts one command. */
export interface Plan {
  argv: string[];
  set?: Environment;
  unset?: string[];
  /** Files that the command gets open, by descriptor. */
  open?: Record<number, string>;
  /** True to copy its output to a log, in which the broker looks for what was blocked. */
  logged?: boolean;
}

/** The plan as bash, which the shim reads from a file that only the user can write. */
export function planScript({ argv, set = {}, unset = [], open = {} }: Plan, log: string | undefined): string {
  const redirections = Object.entries(open).map(([descriptor, path]) => `${descriptor}<${quote(path)}`);
  return [
    ...unset.map((name) => `unset -v ${quote(name)}`),
    ...Object.entries(set).map(([name, value]) => `export ${quote(`${name}=${value}`)}`),
    `_gh_log=${quote(log ?? '')}`,
    `_gh_run() { ${[...argv.map(quote), ...redirections].join(' ')} 5>&- 6>&- 9>&-; }`,
    '',
  ].join('\n');
}

export const refusalScript = (reason: string): string => `printf '%s\\n' ${quote(reason)} >&2\nexit 126\n`;

/**
 * It runs outside the sandbox, in a folder that commands can write. So `-p` keeps it from reading start-up files or
 * functions from the environment, and it names each program by its whole path. It must work in macOS's bash 3.2.
 */
export function shimScript({ port, token, folder, programs }: ShimOptions): string {
  return `#!${programs.bash} -p
${closingAbove(2)}
_gh_fail() { echo ${quote(UNAVAILABLE)} >&2; exit 126; }
{ command exec 9<>/dev/tcp/127.0.0.1/${port}; } 2>/dev/null || _gh_fail
_gh_env=()
for _gh_name in $(compgen -e); do _gh_env+=("$_gh_name=\${!_gh_name}"); done
printf '%s\\0' ${token} "\${0##*/}" "$PWD" $# \${#_gh_env[@]} "$@" "\${_gh_env[@]}" >&9
read -r _gh_id <&9 || _gh_fail
case $_gh_id in '' | *[!0-9a-f]*) _gh_fail ;; esac
. ${quote(folder)}/"$_gh_id.sh" || _gh_fail

_gh_copy() { ${quote(programs.tee)} -a "$_gh_log" 2>/dev/null; printf 'copied\\0' >&9 2>/dev/null; }
if [ -z "$_gh_log" ] || [ -t 1 ]; then
  _gh_copies=0; _gh_run
elif [ /dev/fd/1 -ef /dev/fd/2 ]; then
  _gh_copies=1; exec 5> >(_gh_copy); _gh_run >&5 2>&5
else
  _gh_copies=2; exec 5> >(_gh_copy); exec 6> >(exec >&2 5>&-; _gh_copy); _gh_run >&5 2>&6
fi
_gh_status=$?
exec 5>&- 6>&-
trap '' PIPE
printf 'exit %s %s\\0' $_gh_status $_gh_copies >&9 2>/dev/null
read -r -d '' _gh_note <&9 2>/dev/null
[ -z "$_gh_note" ] || printf '\\n%s\\n' "$_gh_note" >&2
exit $_gh_status
`;
}
