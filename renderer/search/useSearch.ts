import { useEffect, useState } from 'react';
import type { SearchHit } from '../../shared/search.ts';
import { invokeWithToast } from '../state/api.ts';

const DEBOUNCE_MS = 120;

/** Matches in all transcripts, a page at a time. */
export function useSearch(term: string): { hits: SearchHit[]; searching: boolean; more?: () => void } {
  const [found, setFound] = useState<{ term: string; hits: SearchHit[]; next?: number }>({ term: '', hits: [] });
  const [wanted, setWanted] = useState<typeof found>();
  const earlier = wanted?.term === term ? wanted : undefined;
  useEffect(() => {
    if (!term) return;
    let current = true;
    const timer = setTimeout(() => {
      void invokeWithToast('search', { term, before: earlier?.next }).then((result) => {
        const { hits, next } = result.ok ? result.value : { hits: [] };
        if (current) setFound({ term, hits: [...(earlier?.hits ?? []), ...hits], next });
      });
    }, DEBOUNCE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [term, earlier]);
  if (found.term !== term) return { hits: [], searching: term !== '' };
  return { hits: found.hits, searching: false, more: found.next === undefined ? undefined : () => setWanted(found) };
}
