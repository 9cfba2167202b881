// On Linux, a process is handed every open file that was not marked otherwise: Chromium's sockets and caches in the main
// process, and the ptys of earlier tabs in the terminal's host. Through any of them, a contained program could reach out.
import { existsSync } from 'node:fs';

/** Bash, from version 3.2, that closes the descriptors above `last`. */
export const closingAbove = (last: number): string =>
  `for _gh_file in /dev/fd/*; do _gh_file=\${_gh_file##*/}; ((_gh_file > ${last})) && eval "exec $_gh_file>&-"; done`;

/** The same command, with only the descriptors up to `last`. Bash becomes it, and `-p` keeps bash from reading any file. */
export function withoutInheritedFiles(argv: string[], last = 2): string[] {
  if (process.platform !== 'linux') return argv;
  const bash = existsSync('/bin/bash') ? '/bin/bash' : 'bash';
  return [bash, '-p', '-c', `${closingAbove(last)}; exec -- "$@"`, 'gatehouse', ...argv];
}
