import { useEffect, useState } from 'react';
import type { Item } from '../../shared/transcript.ts';
import { invokeWithToast } from '../state/api.ts';
import { useTranscript } from './items.ts';

/** The item without its clipping, once `wanted` and loaded. Until then, the preview. */
export function useFullItem<T extends Item>(item: T, wanted: boolean): T {
  const [full, setFull] = useState<T>();
  const needed = wanted && item.clipped === true;
  useEffect(() => {
    const { sessionId } = useTranscript.getState();
    if (!needed || !sessionId) return;
    let current = true;
    // Asking for each frame of a streaming item would store it each frame too.
    const delay = 'streaming' in item && item.streaming ? 300 : 0;
    const timer = setTimeout(() => {
      void invokeWithToast('loadWholeItem', { sessionId, seq: item.seq }).then(
        (result) => current && result.ok && setFull(result.value as T),
      );
    }, delay);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [item, needed]);
  return needed && full ? full : item;
}
