import { Check } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { VListHandle } from 'virtua';
import type { ReviewFile } from '../../../shared/changes.ts';
import { VirtualList } from '../../ui/VirtualList.tsx';
import { FileLine } from '../FileLine.tsx';
import { isViewed, useViewed } from './viewed.ts';

const FILE_ROW_PX = 26;

interface Props {
  files: ReviewFile[];
  current: ReviewFile;
  onChoose: (file: ReviewFile) => void;
}

/** The files of a review, with the current one kept in view. */
export function FileList({ files, current, onChoose }: Props): ReactNode {
  const marks = useViewed((viewed) => viewed.marks);
  const list = useRef<VListHandle>(null);
  const index = files.indexOf(current);
  useEffect(() => void list.current?.scrollToIndex(index, { align: 'nearest' }), [index]);
  return (
    <VirtualList
      ref={list}
      data={files}
      className="changed-files"
      style={{ height: files.length * FILE_ROW_PX + 8 }}
      role="group"
      aria-label="Changed files"
    >
      {(file) => (
        <button
          key={file.path}
          type="button"
          className="file-line"
          aria-current={file === current || undefined}
          onClick={() => onChoose(file)}
        >
          <FileLine file={file} />
          {isViewed(marks, file) && <Check role="img" aria-label="viewed" />}
        </button>
      )}
    </VirtualList>
  );
}
