import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/problem.ts';
import { Note } from './Note.tsx';

/** Keeps a rendering error in one part of the window from blanking the rest. */
export class ErrorBoundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  override render(): ReactNode {
    const { fault } = this.state;
    if (fault === undefined) return this.props.children;
    const problem = {
      message: 'This could not be shown.',
      hint: 'Choose View, then Reload. Sessions, drafts and waiting requests are kept.',
      detail: fault,
    };
    return this.props.fallback ?? <Note level="error" problem={problem} />;
  }
}
