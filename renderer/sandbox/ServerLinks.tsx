import './sandbox.css';
import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PublishedPort } from '../../shared/sandbox.ts';
import { Link } from '../ui/Link.tsx';

/** The agent names the port inside the sandbox, which the browser cannot reach if it was taken on this computer. */
export function ServerLinks({ ports }: { ports: PublishedPort[] }): ReactNode {
  return (
    <section className="server-links" aria-label="Servers">
      <Globe aria-hidden />
      Serving on
      {ports.map(({ inside, host }) => (
        <span key={inside}>
          <Link href={`http://localhost:${host}/`}>localhost:{host}</Link>
          {inside !== host && ` (port ${inside} in the sandbox)`}
        </span>
      ))}
    </section>
  );
}
