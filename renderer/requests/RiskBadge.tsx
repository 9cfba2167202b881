import { OctagonAlert, Shield, ShieldCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RiskLevel } from '../../shared/action.ts';
import { Badge } from '../ui/Badge.tsx';

const BADGES = {
  low: { tone: 'good', icon: ShieldCheck, children: 'Low risk' },
  medium: { tone: 'warning', icon: Shield, children: 'Medium risk' },
  high: { tone: 'danger', icon: TriangleAlert, children: 'High risk' },
  critical: { tone: 'danger', icon: OctagonAlert, children: 'Critical risk' },
} as const;

export function RiskBadge({ level }: { level: RiskLevel }): ReactNode {
  return <Badge {...BADGES[level]} />;
}
