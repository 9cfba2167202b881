// The entry point of `gatehouse check` and `gatehouse doctor` under plain Node, which `build/command-line.mjs` starts.
// A packaged app reaches them through `main/index.ts`.
const [command, ...args] = process.argv.slice(2);

async function run(): Promise<number> {
  if (command === 'check') return (await import('./check.ts')).check(args);
  const { GATEHOUSE_VERSIONS: versions = '', GATEHOUSE_SYSTEM_PROXY: proxy } = process.env;
  const systemProxy = (): Promise<string> => Promise.resolve(proxy ? `PROXY ${new URL(proxy).host}` : 'DIRECT');
  return (await import('./doctor/command.ts')).doctor(args, { versions, systemProxy });
}

// Not awaited here: in the bundle, the parts that load late can import from this module, and would wait for it.
void run().then((code) => process.exit(code));
