import { useCallback, useEffect, useState } from 'react';
import type { Result } from '../../shared/problem.ts';

/** The latest answer to `load`, asked again whenever `load` changes or `reload` is called. Older answers are dropped. */
export function useLoaded<T>(load: () => Promise<Result<T>> | undefined, delayMs = 0): [T | undefined, () => void] {
  const [value, setValue] = useState<T>();
  const [round, setRound] = useState(0);
  useEffect(() => {
    let current = true;
    const timer = setTimeout(
      () => void Promise.resolve(load()).then((result) => current && setValue(result?.ok ? result.value : undefined)),
      delayMs,
    );
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [load, round, delayMs]);
  return [value, useCallback(() => setRound((count) => count + 1), [])];
}
