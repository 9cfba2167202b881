import type { ReactNode } from 'react';

interface Props {
  type: 'radio' | 'checkbox';
  /** Shared by the radio buttons of one group. */
  name?: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  detail?: string;
  children: ReactNode;
}

/** A radio button or a tick box in a frame, with a line of explanation. */
export function Choice({ onChange, detail, children, ...input }: Props): ReactNode {
  return (
    <label className="choice">
      <input {...input} onChange={({ target }) => onChange(target.checked)} />
      <span>
        {children}
        {detail && <small>{detail}</small>}
      </span>
    </label>
  );
}
