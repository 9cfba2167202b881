import { useCallback } from 'react';
import type { BranchStatus } from '../../shared/changes.ts';
import type { Problem } from '../../shared/problem.ts';
import { invoke } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';

export function useBranchStatus(id: string): [BranchStatus | undefined, Problem | undefined] {
  const [branchStatus, , problem] = useLoaded(useCallback(() => invoke('branchStatus', id), [id]));
  return [branchStatus, problem];
}
