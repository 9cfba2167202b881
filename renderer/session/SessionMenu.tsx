import { Ellipsis } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Session } from '../../shared/session.ts';
import { go } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuGroup, MenuItem } from '../ui/Menu.tsx';
import { ContinueDialog } from './ContinueDialog.tsx';

export function SessionMenu({ session }: { session: Session }): ReactNode {
  const [continuing, setContinuing] = useState(false);
  return (
    <>
      <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label="Session menu" />}>
        <MenuGroup>
          <MenuItem onSelect={() => setContinuing(true)}>Continue with…</MenuItem>
          <MenuItem onSelect={() => go({ kind: 'audit', sessionId: session.id })}>Show its audit log</MenuItem>
        </MenuGroup>
      </Menu>
      {continuing && <ContinueDialog session={session} close={() => setContinuing(false)} />}
    </>
  );
}
