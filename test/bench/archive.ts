import { chunkEnd } from '../../main/sharing/relay/chunks.ts';
import { ratio } from './figures.ts';

const TEXTS = {
  prose: 'A line of "plain" text, as a transcript holds.\n',
  'one line of emoji and controls': '🎉\u0001"',
};
const textOf = (piece: string, mebibytes: number) =>
  Buffer.from(piece.repeat((mebibytes * 2 ** 20) / Buffer.byteLength(piece)));

function split(bytes: Buffer) {
  for (let at = 0; at < bytes.length;) bytes.toString('utf8', at, (at = chunkEnd(bytes, at)));
}

function times(work: () => unknown) {
  return Array.from({ length: 6 }, () => {
    const started = performance.now();
    work();
    return performance.now() - started;
  }).slice(1);
}

export const measure = () =>
  Object.entries(TEXTS).flatMap(([name, piece]) => {
    const [bytes, quarter] = [textOf(piece, 8), textOf(piece, 2)];
    const text = bytes.toString();
    const splits = times(() => split(bytes));
    return [
      ratio(
        `Splitting 8 MiB of ${name}, against JSON.stringify`,
        'ms',
        splits,
        times(() => JSON.stringify(text)),
        5,
      ),
      ratio(
        'The same, against splitting 2 MiB four times',
        'ms',
        splits,
        times(() => [1, 2, 3, 4].map(() => split(quarter))),
        1.5,
      ),
    ];
  });
