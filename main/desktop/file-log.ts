import logger from 'electron-log/node';
import { join } from 'node:path';
import type { Log } from '../common/log.ts';

/** Logs to `logs/main.log`, or at debug level to the file that `--log-file` names. */
export function openLog(dataFolder: string, debugFile: string | undefined): Log {
  const { file, console } = logger.transports;
  file.setAppName('Gatehouse');
  file.resolvePathFn = () => debugFile ?? join(dataFolder, 'logs', 'main.log');
  file.level = debugFile ? 'debug' : 'info';
  file.maxSize = 5 * 2 ** 20;
  file.writeOptions = { ...file.writeOptions, mode: 0o600 };
  console.level = false;
  return logger;
}
