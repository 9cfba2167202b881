const FILLER = new Set(
  'a an the to of in on at for from with and or so that this it its is are be please can could would you i we our my'.split(
    ' ',
  ),
);
const MOST_WORDS = 5;
const MOST_CHARS = 40;

/** The first words of a task that say something, as a name that no branch in `taken` stands in the way of. */
export function branchNameFor(task: string, taken: string[]): string {
  const opening =
    task
      .trim()
      .slice(0, 500)
      .split(/\n|[.!?]\s/)[0] ?? '';
  const plain = opening
    .toLowerCase()
    .replace(/https?:\/\/\S+\/(\d+)\S*/g, '$1')
    .replace(/https?:\/\/\S+|['’]/g, '');
  const words = (plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((word) => !FILLER.has(word));
  let stem = [...(words[0] ?? 'task')].slice(0, MOST_CHARS).join('');
  for (const word of words.slice(1, MOST_WORDS)) {
    if (`${stem}-${word}`.length > MOST_CHARS) break;
    stem = `${stem}-${word}`;
  }
  // git keeps `fix/it` in a folder `fix`, and some disks ignore case.
  const used = new Set(taken.map((name) => name.toLowerCase().split('/')[0]));
  let name = stem;
  for (let count = 2; used.has(name); count++) name = `${stem}-${count}`;
  return name;
}
