// The thread that owns the database. Jobs that arrive during one fsync share the next.
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { problemOf, type Result } from '../../shared/problem.ts';
import { openDatabase } from './database.ts';
import type { Job, JobResult, Opening, Operation, ToWorker } from './messages.ts';

type Methods = Record<string, Record<string, (...args: unknown[]) => unknown>>;

const port = parentPort;
if (!port) throw new Error('The store worker must run on a worker thread.');

function attempt<T>(work: () => T): Result<T> {
  try {
    return { ok: true, value: work() };
  } catch (error) {
    return { ok: false, problem: problemOf(error) };
  }
}

const opened = attempt(() => openDatabase(workerData as Opening));

function runGroup(jobs: Job[]): JobResult[] {
  if (!opened.ok) return jobs.map(({ id }) => ({ id, result: opened }));
  const { db, tables } = opened.value;

  const perform = ({ table, method, args }: Operation): unknown => {
    const operation = (tables as unknown as Methods)[table]?.[method];
    if (!operation) throw new Error(`The store has no ${table}.${method}.`);
    return operation(...args);
  };
  const run = (job: Job): unknown => job.operations.map(perform).at(-1);
  const together = attempt(db.transaction(() => jobs.map((job) => ({ id: job.id, value: run(job) }))));
  if (together.ok) return together.value.map(({ id, value }) => ({ id, result: { ok: true, value } }));
  // One job's fault must not fail the others.
  return jobs.map((job) => ({ id: job.id, result: attempt(db.transaction(() => run(job))) }));
}

port.on('message', (first: ToWorker) => {
  const messages = [first];
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
    messages.push(next.message as ToWorker);
  }
  port.postMessage(runGroup(messages.filter((message) => message !== 'close')));
  if (!messages.includes('close')) return;
  if (opened.ok) opened.value.db.close();
  port.close();
});
