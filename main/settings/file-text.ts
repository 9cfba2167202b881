import { readFile } from 'node:fs/promises';

const BOM = '\uFEFF';

export interface FileText {
  missing?: boolean;
  text: string;
  encode: (text: string) => Buffer;
}

/** Windows PowerShell and Notepad write UTF-16 as well as UTF-8 with a BOM. */
function decode(bytes: Buffer): FileText {
  const bigEndian = bytes[0] === 0xfe && bytes[1] === 0xff;
  const encoding = bigEndian || (bytes[0] === 0xff && bytes[1] === 0xfe) ? 'utf16le' : 'utf8';
  const ordered = (buffer: Buffer): Buffer => (bigEndian ? buffer.swap16() : buffer);
  const whole = ordered(bytes).toString(encoding);
  const mark = whole.startsWith(BOM) ? BOM : '';
  return { text: whole.slice(mark.length), encode: (text) => ordered(Buffer.from(mark + text, encoding)) };
}

export function readText(file: string): Promise<FileText> {
  return readFile(file).then(decode, (error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return { ...decode(Buffer.alloc(0)), missing: true };
    throw error;
  });
}
