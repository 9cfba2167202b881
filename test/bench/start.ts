import { ratio } from './figures.ts';
import { repeat, withApp, withBare } from './rig/app.ts';
import { emptyProfile, largeProfile } from './rig/profiles.ts';

export async function measure() {
  const [small, large] = [await emptyProfile(), await largeProfile()];
  const time = ({ startMs }) => startMs;
  await withBare(small.machine, time);
  const { bare, empty, full } = await repeat(async () => ({
    bare: await withBare(small.machine, time),
    empty: await withApp(small.machine, time),
    full: await withApp(large.machine, time),
  }));
  return [
    ratio('Start to a usable repository list, against the bare window', 'ms', empty, bare, 1.5),
    ratio('With 1,000 repositories and 1,000,000 events, against an empty profile', 'ms', full, empty, 1.15),
  ];
}
