import { useEffect, useState } from 'react';
import type { Item } from '../../shared/transcript.ts';
import { call } from '../state/api.ts';
import { useTranscript } from './items.ts';

/** The item without its clipping, once `wanted` and loaded. Until then, the preview. */
export function useWhole<T extends Item>(item: T, wanted: boolean): T {
  const [whole, setWhole] = useState<T>();
  const needed = wanted && item.clipped === true;
  useEffect(() => {
    const { sessionId } = useTranscript.getState();
    if (!needed || !sessionId) return;
    let current = true;
    // Asking for each frame of a streaming item would store it each frame too.
    const delay = 'streaming' in item && item.streaming ? 300 : 0;
    const timer = setTimeout(() => {
      void call('loadWholeItem', { sessionId, seq: item.seq }).then(
        (result) => current && result.ok && setWhole(result.value as T),
      );
    }, delay);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [item, needed]);
  return needed && whole ? whole : item;
}
