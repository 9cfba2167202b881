import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolItem } from '../../shared/transcript.ts';
import { ActionView } from '../action/ActionView.tsx';
import { ReviewSummary } from '../requests/ReviewSummary.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useFullItem } from './useFullItem.ts';

/** Shows a tool call's review, read-only. A review that needs an answer is shown by `RequestDialog`. */
export function ReviewDialog({
  item,
  folder,
  close,
}: {
  item: ToolItem;
  folder: string;
  close: () => void;
}): ReactNode {
  const { call } = useFullItem(item, true);
  return (
    <Dialog label="Guardian review" kind="request" className="request-dialog" onDismiss={close}>
      <header>
        <h2 className="grow">Guardian review</h2>
        <Button variant="quiet" icon={X} aria-label="Close" onClick={close} />
      </header>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The action">
        <ActionView action={call.action} folder={folder} />
        {item.review && <ReviewSummary review={item.review} />}
      </div>
    </Dialog>
  );
}
