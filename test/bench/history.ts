import { alone, median, ratio } from './figures.ts';
import { pause, repeat, withApp } from './rig/app.ts';
import { largeProfile, tenSessions, TERMS } from './rig/profiles.ts';

const TRIES = 7;

async function medianOf(work: () => Promise<number>) {
  const times = [];
  while (times.length < TRIES) times.push(await work());
  return median(times);
}

/** From the click to the frame that shows the end of the transcript. */
const opening = (app, title: string) =>
  medianOf(async () => {
    await app.tool('click', '.brand');
    await pause(300);
    return app.page.run(async (wanted) => {
      const { until, inView, now } = window.bench;
      const row = await until('.overview-row', wanted);
      const started = now();
      row.click();
      return (await inView('.item-reply', `End of ${wanted}`)) - started;
    }, title);
  });

async function searches(app, size: string) {
  const times = {};
  for (const [name, term] of Object.entries(TERMS)) {
    times[`${name} ${size}`] = await medianOf(() =>
      app.page.run(
        async (wanted, expected) => {
          const started = performance.now();
          const { hits } = await window.bench.call('search', { term: wanted });
          if (hits.length !== expected) throw new Error(`${wanted} had ${hits.length} hits.`);
          return performance.now() - started;
        },
        term,
        { common: 20, rare: 1, absent: 0 }[name],
      ),
    );
  }
  return times;
}

export async function measure() {
  const [ten, large] = [await tenSessions(), await largeProfile()];
  const inLarge = async (app) => {
    const opened = { short: await opening(app, 'Short'), long: await opening(app, 'Long') };
    const longest = await app.watchStalls();
    return { ...opened, ...(await searches(app, 'large')), stall: (await longest()).main };
  };
  const all = await repeat(async () => ({
    ...(await withApp(ten.machine, (app) => pause(2000).then(() => searches(app, 'small')), { inspect: true })),
    ...(await withApp(large.machine, inLarge, { inspect: true })),
  }));
  return [
    ratio('Opening a session of 100,000 events, against one of 100', 'ms', all.long, all.short, 1.5),
    ...Object.keys(TERMS).map((name) =>
      ratio(
        `Search in 1,000,000 events, against 100,000: ${name} term`,
        'ms',
        all[`${name} large`],
        all[`${name} small`],
        3,
      ),
    ),
    alone('Longest gap in main during those searches', 'ms', all.stall, 100),
  ];
}
