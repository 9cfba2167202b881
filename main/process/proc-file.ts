import { open } from 'node:fs/promises';

interface Options {
  chunkBytes?: number;
  /** True to stop reading. */
  isEnough?: (text: string) => boolean;
}

/** A file of Linux's /proc. These have no size, so `readFile` would take 64 KB for each, and a scan reads hundreds. */
export async function readProcFile(path: string, { chunkBytes = 2048, isEnough }: Options = {}): Promise<string> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(chunkBytes);
  let text = '';
  try {
    while (!isEnough?.(text)) {
      const { bytesRead } = await file.read(buffer);
      if (bytesRead === 0) break;
      text += buffer.toString('latin1', 0, bytesRead);
    }
    return text;
  } finally {
    await file.close();
  }
}
