import type { ReactNode } from 'react';

export function Logo({ size }: { size: number }): ReactNode {
  return (
    <svg className="logo" viewBox="0 0 32 32" style={{ width: size, height: size }} aria-hidden>
      <rect width="32" height="32" rx="7.5" fill="currentColor" />
      <path fill="#fff" d="M7 7.5h4v2.5h3V7.5h4v2.5h3V7.5h4V25h-5.25v-5.5a3.75 3.75 0 0 0-7.5 0V25H7z" />
    </svg>
  );
}
