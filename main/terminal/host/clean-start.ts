import { existsSync } from 'node:fs';
import type { Program } from '../host-protocol.ts';

const CLOSE_AND_RUN = 'for file in /proc/$$/fd/*; do n=${file##*/}; ((n > 2)) && exec {n}>&-; done; exec -- "$@"';

/**
 * On Linux, node-pty hands a program the ptys of all earlier tabs. One that runs in the sandbox could then type into
 * a shell outside it. So bash closes them and becomes the program. `-p` keeps it from reading any start-up file.
 */
export function withoutInheritedFiles(program: Program): Program {
  if (process.platform !== 'linux') return program;
  const bash = existsSync('/bin/bash') ? '/bin/bash' : 'bash';
  return { ...program, path: bash, args: ['-p', '-c', CLOSE_AND_RUN, 'gatehouse', program.path, ...program.args] };
}
