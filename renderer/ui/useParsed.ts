import { useEffect, useMemo, useState } from 'react';
import { finish, type Steps } from './steps.ts';

const MAX_SYNC_CHARS = 200_000;
const TASK_MS = 12;

interface Parsed<T> {
  text: string;
  result: T;
}

/** What `parse` makes of a text. A large one takes several tasks, and until then this returns the last large one. */
export function useParsed<T>(text: string, parse: (text: string) => Steps<T>): Parsed<T> | undefined {
  const isSmall = text.length <= MAX_SYNC_CHARS;
  const small = useMemo(() => (isSmall ? { text, result: finish(parse(text)) } : undefined), [text, parse, isSmall]);
  const [large, setLarge] = useState<Parsed<T>>();
  useEffect(() => {
    if (isSmall) return;
    const steps = parse(text);
    function parseMore(): void {
      const pauseAt = performance.now() + TASK_MS;
      while (performance.now() < pauseAt) {
        const step = steps.next();
        if (step.done) return setLarge({ text, result: step.value });
      }
      timer = setTimeout(parseMore);
    }
    let timer = setTimeout(parseMore);
    return () => clearTimeout(timer);
  }, [text, parse, isSmall]);
  return small ?? large;
}
