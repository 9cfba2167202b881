// The entry point of `gatehouse check` under plain Node. A packaged app reaches it through `main/index.ts`.
import { check } from './check.ts';

process.exit(await check(process.argv.slice(2)));
