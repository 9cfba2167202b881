import { type ReactNode, useState } from 'react';
import type { BoundaryListing } from '../../shared/sandbox.ts';
import { useApp } from '../state/app.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { fromFolder, fromHome } from '../ui/format.ts';

const SHOWN_AT_FIRST = 6;

/** Short paths in the home folder, such as `~/.ssh`, say the most, so they come before the fold. */
const byFamiliarity = (a: string, b: string): number =>
  Number(a.startsWith('/')) - Number(b.startsWith('/')) || a.length - b.length;

function Part({ name, entries, remark }: { name: string; entries: string[]; remark: string }): ReactNode {
  const [all, setAll] = useState(false);
  const folds = entries.length > SHOWN_AT_FIRST + 1;
  const shown = folds && !all ? entries.slice(0, SHOWN_AT_FIRST) : entries;
  return (
    <div className="card-row boundary-part" role="group" aria-label={name}>
      <strong>{name}</strong>
      <div className="grow">
        {entries.length > 0 && (
          <div className="chips">
            {shown.map((entry) => (
              <code key={entry} className="chip">
                <EscapedText text={entry} />
              </code>
            ))}
            {folds && (
              <button type="button" className="show-all" aria-expanded={all} onClick={() => setAll(!all)}>
                {all ? 'Show fewer' : `Show ${entries.length - SHOWN_AT_FIRST} more`}
              </button>
            )}
          </div>
        )}
        <small>{remark}</small>
      </div>
    </div>
  );
}

export function BoundaryList({ listing, folder }: { listing: BoundaryListing; folder: string }): ReactNode {
  const home = useApp((app) => app.home);
  const localhostIsOpen = useApp((app) => app.platform === 'darwin');
  const { writable, hidden, denyRules, allowRules, variables } = listing;
  const short = (paths: string[]): string[] => paths.map((path) => fromHome(fromFolder(path, folder), home));
  const rules = (kind: RegExp): string[] => allowRules.filter((rule) => kind.test(rule));
  const hosts = rules(/^\s*network/i);
  const leaving = rules(/^\s*outside/i);
  return (
    <div className="card">
      <Part
        name="Writable"
        entries={short(writable)}
        remark="Commands also get a temporary folder and package caches of their own."
      />
      {listing.protected.length > 0 && (
        <Part
          name="Protected"
          entries={short(listing.protected)}
          remark="Read-only, since what is written there could later run outside."
        />
      )}
      <Part
        name="Hidden"
        entries={short(hidden).sort(byFamiliarity)}
        remark="Anything else can be read, and sent to an allowed host."
      />
      {denyRules.length > 0 && <Part name="Deny rules" entries={denyRules} remark="These hold against scripts too." />}
      <Part
        name="Network"
        entries={hosts}
        remark={[
          hosts.length > 0 ? 'Any other host needs an answer.' : 'No host is allowed yet. Each needs an answer.',
          localhostIsOpen
            ? 'On macOS, services on this computer are open to commands.'
            : 'So does a service on this computer.',
        ].join(' ')}
      />
      {leaving.length > 0 && <Part name="May leave" entries={leaving} remark="These run outside, with your rights." />}
      <Part
        name="Secrets"
        entries={variables}
        remark={`${variables.length > 0 ? 'Commands get these. Other variables' : 'Variables'} that look like secrets are withheld.`}
      />
    </div>
  );
}
