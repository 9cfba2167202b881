import { useEffect, useState } from 'react';

const IGNORE_INPUT_MS = 450;

/** False for a moment after `contentKey` changes, so that input meant for something else does nothing. */
export function useArmed(contentKey: string): boolean {
  const [armedFor, setArmedFor] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedFor(contentKey), IGNORE_INPUT_MS);
    return () => {
      clearTimeout(timer);
      setArmedFor(undefined);
    };
  }, [contentKey]);
  return armedFor === contentKey;
}
