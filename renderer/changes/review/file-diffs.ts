// The diffs of the review on screen. Each is loaded when it comes into view, and kept while its file stays the same.
import { create } from 'zustand';
import type { Comparison, FileDiff, ReviewFile } from '../../../shared/changes.ts';
import type { Input } from '../../../shared/contract.ts';
import type { Problem } from '../../../shared/problem.ts';
import { invoke, invokeWithToast } from '../../state/api.ts';
import { type Context, type ParsedHunk, parseHunks, type ReviewRow, reviewRows } from './review-rows.ts';

const MORE_LINES = 20;
/** A longer diff is drawn in a list of its own, and only when asked for. */
const MAX_INLINE_LINES = 10_000;
const MAX_INLINE_CHARS = 1_000_000;

/** One file of the review on screen. */
export interface FileInReview {
  sessionId: string;
  comparison: Comparison;
  file: ReviewFile;
}

export interface LoadedDiff extends FileDiff {
  problem?: Problem;
  /** Absent for a diff that is too long to draw among the others. */
  parsed?: ParsedHunk[];
  context?: Context;
}

export const useFileDiffs = create<Record<string, LoadedDiff | undefined>>(() => ({}));
const loading = new Map<string, Promise<void>>();
const layouts = new WeakMap<LoadedDiff, { split: boolean; rows: ReviewRow[] }>();

export const keyOf = ({ path, ids, mode }: ReviewFile): string => `${ids.join()} ${mode} ${path}`;
export const changedLines = ({ lines }: ReviewFile): number => (lines ? lines.added + lines.removed : 0);
export const isLong = (file: ReviewFile): boolean => changedLines(file) > MAX_INLINE_LINES;

export function inputFor({ sessionId, comparison: { from, to, converted }, file }: FileInReview): Input<'fileDiff'> {
  return { sessionId, from, to, converted, path: file.path, oldPath: file.oldPath };
}

/** Resolves once the diff is there, also when an earlier call is still loading it. */
export async function loadDiff(target: FileInReview): Promise<void> {
  const key = keyOf(target.file);
  if (!useFileDiffs.getState()[key] && !loading.has(key)) loading.set(key, fetchDiff(target, key));
  await loading.get(key);
}

async function fetchDiff(target: FileInReview, key: string): Promise<void> {
  const result = await invoke('fileDiff', inputFor(target));
  loading.delete(key);
  if (!result.ok) return useFileDiffs.setState({ [key]: { hunks: '', problem: result.problem } });
  const inline = !isLong(target.file) && result.value.hunks.length <= MAX_INLINE_CHARS;
  useFileDiffs.setState({ [key]: { ...result.value, parsed: inline ? parseHunks(result.value.hunks) : undefined } });
}

/** Drops the diffs of other files, and those that failed. */
export function keepOnly(files: ReviewFile[]): void {
  const keys = new Set(files.map(keyOf));
  const kept = Object.entries(useFileDiffs.getState()).filter(([key, diff]) => keys.has(key) && !diff?.problem);
  useFileDiffs.setState(Object.fromEntries(kept), true);
}

export function rowsOf(diff: LoadedDiff, split: boolean): ReviewRow[] {
  const known = layouts.get(diff);
  if (known?.split === split) return known.rows;
  const rows = reviewRows(diff.parsed ?? [], split, diff.context);
  layouts.set(diff, { split, rows });
  return rows;
}

export async function showMoreContext(target: FileInReview, gap: number): Promise<void> {
  const key = keyOf(target.file);
  let lines = useFileDiffs.getState()[key]?.context?.lines;
  if (!lines) {
    const result = await invokeWithToast('fileText', inputFor(target));
    if (!result.ok) return;
    lines = result.value.replace(/\r?\n$/, '').split(/\r?\n/);
  }
  const diff = useFileDiffs.getState()[key];
  if (!diff) return;
  const shown = { ...diff.context?.shown, [gap]: (diff.context?.shown[gap] ?? 0) + MORE_LINES };
  useFileDiffs.setState({ [key]: { ...diff, context: { lines, shown } } });
}
