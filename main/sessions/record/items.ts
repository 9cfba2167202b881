import type { Action } from '../../../shared/action.ts';
import { head, tail } from '../../../shared/text.ts';
import type { Item } from '../../../shared/transcript.ts';
import type { StoredItem } from '../../store/tables/items.ts';

const PREVIEW_CHARS = 4000;
const END_CHARS = 2000;
const PREVIEW_FILES = 10;

type Clip = (text: string, limit?: number) => string;

function clipAction(action: Action, clip: Clip): Action {
  switch (action.kind) {
    case 'shell':
      return { ...action, command: clip(action.command) };
    case 'write':
      return {
        ...action,
        files: action.files.map((file, index) => ({
          ...file,
          diff: clip(file.diff, index < PREVIEW_FILES ? undefined : 0),
        })),
      };
    case 'url':
      return { ...action, url: clip(action.url) };
    case 'mcp':
    case 'other':
      return { ...action, args: clip(action.args) };
    case 'network':
      return { ...action, command: action.command && clip(action.command) };
    case 'read':
      return action;
  }
}

function clipItem(item: Item, clip: Clip): Item {
  switch (item.kind) {
    case 'prompt':
    case 'thinking':
      return { ...item, text: clip(item.text) };
    case 'tool':
      return {
        ...item,
        output: item.output && clip(item.output),
        outputEnd: item.output && item.output.length > PREVIEW_CHARS ? tail(item.output, END_CHARS) : undefined,
        call: { ...item.call, action: clipAction(item.call.action, clip) },
      };
    case 'question':
      return item.question.kind === 'plan'
        ? { ...item, question: { kind: 'plan', plan: clip(item.question.plan) } }
        : item;
    case 'notice':
      return { ...item, detail: item.detail && clip(item.detail) };
    default:
      return item;
  }
}

/** The item itself, or a copy of bounded size marked as clipped. */
export function previewOf(item: Item): Item {
  let clipped = false;
  const preview = clipItem(item, (text, limit = PREVIEW_CHARS) => {
    clipped ||= text.length > limit;
    return head(text, limit);
  });
  return clipped ? { ...preview, clipped } : item;
}

/** What an item becomes when its agent is gone. Returns the same object for one that is finished. */
export function closeItem(item: Item): Item {
  switch (item.kind) {
    case 'prompt':
      return item.delivery === 'queued' ? { ...item, delivery: 'unconfirmed' } : item;
    case 'reply':
    case 'thinking':
      return item.streaming ? { ...item, streaming: false } : item;
    case 'tool':
      if (item.status !== 'running' && item.status !== 'waiting' && item.status !== 'background') return item;
      if (item.review?.status !== 'in-progress' && item.review?.status !== 'aborted')
        return { ...item, status: 'cancelled' };
      return { ...item, status: 'denied', review: { ...item.review, status: 'aborted' } };
    case 'question':
      return item.decision ? item : { ...item, decision: { outcome: 'expired', by: 'gatehouse', waitedMs: 0 } };
    default:
      return item;
  }
}

export function toStored(item: Item): StoredItem {
  const preview = previewOf(item);
  return { preview, whole: preview === item ? undefined : item, unfinished: closeItem(item) !== item };
}
