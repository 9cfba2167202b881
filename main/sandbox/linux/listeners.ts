// Reads which TCP ports listen on loopback, from the kernel's tables.
import { readProcFile } from '../../process/proc-file.ts';

/** The addresses that loopback reaches, as the tables spell them, and how to connect to each. */
const REACHABLE: Record<string, string> = {
  '00000000': '127.0.0.1',
  '0100007F': '127.0.0.1',
  '0000000000000000FFFF00000100007F': '127.0.0.1',
  '00000000000000000000000000000000': '[::1]',
  '00000000000000000000000001000000': '[::1]',
};

const NOT_LISTENING = /^ *\d+: \S+ \S+ 0[^A]/m;
const CHUNK_BYTES = 256;

export function listenersIn(table: string): [port: number, address: string][] {
  return [...table.matchAll(/^ *\d+: ([\dA-F]+):([\dA-F]{4}) 0+:0000 0A /gm)].flatMap(([, hex = '', port = '']) =>
    REACHABLE[hex] ? [[parseInt(port, 16), REACHABLE[hex]] as [number, string]] : [],
  );
}

/** Listeners come first. The rest of a table takes the kernel several milliseconds to list, even when it is empty. */
const startOfTable = (path: string): Promise<string> =>
  readProcFile(path, { chunkBytes: CHUNK_BYTES, isEnough: (text) => NOT_LISTENING.test(text) });

/** The listening ports of a process's network, each with its address. */
export async function listeningPorts(pid: number | 'self'): Promise<Map<number, string>> {
  const tables = ['tcp6', 'tcp'].map((name) => startOfTable(`/proc/${pid}/net/${name}`).catch(() => ''));
  return new Map((await Promise.all(tables)).flatMap(listenersIn));
}
