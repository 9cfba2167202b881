import logger from 'electron-log/node';
import { join } from 'node:path';
import { formatWithOptions } from 'node:util';
import { head } from '../../shared/text.ts';
import { type Log, logOf } from '../common/log.ts';
import type { Redactor } from '../common/redactor.ts';

const ROTATE_AT_BYTES = 5 * 2 ** 20;
const LONGEST_ENTRY = 64_000;

export interface FileLog extends Log {
  file: string;
  setDebug(on: boolean): void;
}

/** Logs to `logs/main.log`, or at debug level to the file that `--log-file` names. A full file becomes `….old.log`. */
export function openLog(dataFolder: string, debugFile: string | undefined, redactor: Redactor): FileLog {
  const path = debugFile ?? join(dataFolder, 'logs', 'main.log');
  const { file, console } = logger.transports;
  file.setAppName('Gatehouse');
  file.resolvePathFn = () => path;
  file.maxSize = ROTATE_AT_BYTES;
  file.writeOptions = { ...file.writeOptions, mode: 0o600 };
  console.level = false;
  let debug = debugFile !== undefined;
  const log = logOf((level) => (message, ...details) => {
    if (level === 'debug' && !debug) return;
    // Cut twice, so that the last cut cannot leave half of a secret that would have been recognised whole.
    const text = head(
      formatWithOptions({ depth: 6, breakLength: Infinity }, '%s', message, ...details),
      2 * LONGEST_ENTRY,
    );
    logger[level]('%s', head(redactor.redact(text), LONGEST_ENTRY));
  });
  return {
    ...log,
    file: path,
    setDebug: (on) => {
      debug = on || debugFile !== undefined;
    },
  };
}
