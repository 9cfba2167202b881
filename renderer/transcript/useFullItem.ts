import { useEffect, useState } from 'react';
import type { Item } from '../../shared/transcript.ts';
import { invokeWithToast } from '../state/api.ts';
import { useTranscript } from './items.ts';

/** A large item arrives as a preview. This loads all of it when `wanted`, and returns the preview until then. */
export function useFullItem<T extends Item>(item: T, wanted: boolean): T {
  const [full, setFull] = useState<T>();
  const needed = wanted && item.clipped === true;
  useEffect(() => {
    const { sessionId } = useTranscript.getState();
    if (!needed || !sessionId) return;
    let current = true;
    // Main stores a streaming item each time that it is loaded, so wait for a pause in its updates.
    const delay = 'streaming' in item && item.streaming ? 300 : 0;
    const timer = setTimeout(() => {
      void invokeWithToast('loadWholeItem', { sessionId, seq: item.seq }).then((result) => {
        if (current && result.ok) setFull(result.value as T);
      });
    }, delay);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [item, needed]);
  return needed && full ? full : item;
}
