// The thread that owns a connection. Jobs that arrive during one fsync share the next.
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { problemOf } from '../../shared/problem.ts';
import { openDatabase } from './database.ts';
import { isCorruption, isUnwritable } from './faults.ts';
import { markDamaged } from './files.ts';
import type { FromWorker, Job, JobResult, Opening, Operation, ToWorker } from './messages.ts';
import { openOrRecover } from './recovery.ts';

type Methods = Record<string, Record<string, (...args: unknown[]) => unknown>>;
type Outcome<T> = { ok: true; value: T } | (JobResult['result'] & { ok: false });

const port = parentPort;
if (!port) throw new Error('The store worker must run on a worker thread.');
const opening = workerData as Opening;

function toResult<T>(work: () => T): Outcome<T> {
  try {
    return { ok: true, value: work() };
  } catch (error) {
    if (isCorruption(error)) markDamaged(opening.file);
    return {
      ok: false,
      problem: problemOf(error),
      fault: isCorruption(error) ? 'damaged' : isUnwritable(error) && !opening.readOnly ? 'full' : undefined,
    };
  }
}

const connection = toResult(() =>
  opening.readOnly
    ? { opened: openDatabase(opening), loss: undefined }
    : openOrRecover(opening.file, () => openDatabase(opening)),
);

function runGroup(jobs: Job[]): JobResult[] {
  if (!connection.ok) return jobs.map(({ id }) => ({ id, result: connection }));
  const {
    opened: { db, tables },
    loss,
  } = connection.value;

  const runOperation = ({ table, method, args }: Operation): unknown => {
    const operation = (tables as unknown as Methods)[table]?.[method];
    if (!operation) throw new Error(`The store has no ${table}.${method}.`);
    return operation(...args);
  };
  const run = (job: Job): unknown => (job.operations.length === 0 ? loss : job.operations.map(runOperation).at(-1));
  if (opening.readOnly) return jobs.map((job) => ({ id: job.id, result: toResult(() => run(job)) }));
  const together = toResult(db.transaction(() => jobs.map((job) => ({ id: job.id, value: run(job) }))));
  if (together.ok) return together.value.map(({ id, value }) => ({ id, result: { ok: true, value } }));
  // One job's fault must not fail the others.
  return jobs.map((job) => ({ id: job.id, result: toResult(db.transaction(() => run(job))) }));
}

port.on('message', (first: ToWorker) => {
  const messages = [first];
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
    messages.push(next.message as ToWorker);
  const results = runGroup(messages.filter((message) => message !== 'close'));
  port.postMessage({
    results,
    changedLanes: connection.ok ? connection.value.opened.tables.reporter.takeChangedLanes() : [],
  } satisfies FromWorker);
  if (!messages.includes('close')) return;
  if (connection.ok) connection.value.opened.db.close();
  port.close();
});
