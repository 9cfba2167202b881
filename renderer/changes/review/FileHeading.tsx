import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { fireAndForget } from '../../state/api.ts';
import { Button } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { FileLine } from '../FileLine.tsx';
import type { FileInReview } from './file-diffs.ts';
import { commit, revert } from './review-actions.ts';
import { toggleViewed } from './viewed.ts';

export function FileHeading({
  folder,
  viewed,
  ...target
}: FileInReview & { folder: string; viewed: boolean }): ReactNode {
  const { sessionId, file } = target;
  return (
    <div className="file-heading file-line" role="group" aria-label={file.path}>
      <FileLine file={file} />
      <label className="viewed">
        <input type="checkbox" checked={viewed} onChange={() => toggleViewed(sessionId, file)} />
        Viewed
      </label>
      <Menu trigger={<Button variant="quiet" icon={Ellipsis} aria-label={`Actions for ${file.path}`} />}>
        <MenuItem onSelect={() => void revert(target)}>Revert file</MenuItem>
        <MenuItem onSelect={() => commit(target)}>Commit file…</MenuItem>
        {file.change !== 'deleted' && (
          <MenuItem onSelect={() => fireAndForget('openIn', { opener: 'editor', folder, file: file.path })}>
            Open in editor
          </MenuItem>
        )}
      </Menu>
    </div>
  );
}
