import './conversation.css';
import type { ReactNode } from 'react';
import { isWithinAny } from '../../shared/conversation.ts';
import { useApp } from '../state/app.ts';
import { useTranscript } from '../transcript/items.ts';

export const useIsRewound = (sessionId: string, seq = -1): boolean =>
  useApp((app) => isWithinAny(app.sessions.get(sessionId)?.rewound, seq));

export const useShownSessionId = (): string => useTranscript((transcript) => transcript.sessionId ?? '');

/** Sets an item of the transcript on screen apart, if the agent has been made to forget it. */
export function Rewound({ seq, children }: { seq: number; children: ReactNode }): ReactNode {
  if (!useIsRewound(useShownSessionId(), seq)) return children;
  return (
    <div className="rewound" role="group" aria-label="Rewound">
      {children}
    </div>
  );
}
