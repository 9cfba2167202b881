import { Box, Clock, LoaderCircle, type LucideIcon, SquareArrowOutUpRight, SquareDashed } from 'lucide-react';
import type { Place } from '../../shared/sandbox.ts';
import type { Tone } from '../ui/Badge.tsx';
import type { Containment } from './containment.ts';

export const PLACE_NAMES: Record<Place, string> = { contained: 'Contained', outside: 'Outside the sandbox' };

export const PLACE_BADGES = {
  contained: { tone: 'neutral', icon: Box, children: PLACE_NAMES.contained },
  outside: { tone: 'warning', icon: SquareArrowOutUpRight, children: PLACE_NAMES.outside },
} as const;

export const SANDBOX_PROMISE =
  'Commands run without asking, but cannot read your keys or change files beyond the repository. The network asks first.';

export const CONTAINMENTS: Record<Containment, { label: string; icon: LucideIcon; tone: Tone; meaning: string }> = {
  on: {
    label: 'Sandboxed',
    icon: Box,
    tone: 'accent',
    meaning: 'Commands run inside this boundary. Crossing it needs a rule or an answer.',
  },
  off: {
    label: 'No sandbox',
    icon: SquareDashed,
    tone: 'neutral',
    meaning: 'An allowed command runs with your rights: your files, your keys and your network.',
  },
  preparing: {
    label: 'Preparing sandbox',
    icon: LoaderCircle,
    tone: 'neutral',
    meaning: 'The agent is starting. If the sandbox cannot be opened, the transcript says so.',
  },
  'turning-on': {
    label: 'No sandbox yet',
    icon: Clock,
    tone: 'warning',
    meaning: 'The sandbox starts once the agent is idle. Until then, an allowed command runs with your rights.',
  },
  'turning-off': {
    label: 'Sandboxed until idle',
    icon: Clock,
    tone: 'warning',
    meaning: 'Commands run inside this boundary until the agent is idle. It is then restarted without the sandbox.',
  },
  'on-resume': {
    label: 'Sandbox on resume',
    icon: Box,
    tone: 'neutral',
    meaning: 'Nothing runs now. The sandbox is opened when the session is resumed.',
  },
};
