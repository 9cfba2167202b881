import { useCallback, useEffect, useState } from 'react';
import type { Problem, Result } from '../../shared/problem.ts';

/** The latest answer to `load`, asked again whenever `load` changes or `reload` is called. Older answers are dropped. */
export function useLoaded<T>(
  load: () => Promise<Result<T>> | undefined,
  delayMs = 0,
): [value: T | undefined, reload: () => void, problem: Problem | undefined] {
  const [result, setResult] = useState<Result<T>>();
  const [round, setRound] = useState(0);
  useEffect(() => {
    let current = true;
    const timer = setTimeout(
      () =>
        void Promise.resolve(load()).then((loaded) => {
          if (current) setResult(loaded);
        }),
      delayMs,
    );
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [load, round, delayMs]);
  const reload = useCallback(() => setRound((count) => count + 1), []);
  return result?.ok ? [result.value, reload, undefined] : [undefined, reload, result?.problem];
}
