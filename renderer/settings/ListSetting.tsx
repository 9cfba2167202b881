import { X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { invokeWithToast } from '../state/api.ts';
import { Button } from '../ui/Button.tsx';
import { changeSetting } from './controls.tsx';

interface Props {
  label: string;
  help: string;
  placeholder: string;
  setting: string[];
  value: string[];
  /** What is wrong with a new entry, if anything. */
  faultOf: (entry: string) => string | undefined;
}

/** A list of short entries. Enter adds one. */
export function ListSetting({ label, help, placeholder, setting, value, faultOf }: Props): ReactNode {
  const id = useId();
  const [text, setText] = useState('');
  const [fault, setFault] = useState<string>();
  const entries = [...new Set(value)];
  async function add(): Promise<void> {
    const entry = text.trim();
    if (!entry) return;
    const found = faultOf(entry);
    setFault(found);
    if (found) return;
    const result = await invokeWithToast('changeSetting', { key: setting, value: [...new Set([...entries, entry])] });
    if (result.ok) setText('');
  }
  const remove = (entry: string): void =>
    changeSetting(
      setting,
      entries.filter((other) => other !== entry),
    );
  return (
    <div className="card-row setting list-setting" role="group" aria-label={label}>
      <div className="grow">
        <label htmlFor={id}>{label}</label>
        <small>{help}</small>
      </div>
      <input
        id={id}
        className="field"
        aria-invalid={fault !== undefined}
        spellCheck={false}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setFault(undefined);
        }}
        onKeyDown={({ key, nativeEvent }) => {
          if (key === 'Enter' && !nativeEvent.isComposing) void add();
        }}
      />
      <Button disabled={!text.trim()} onClick={() => void add()}>
        Add
      </Button>
      {fault && (
        <small className="error-text" role="alert">
          {fault}
        </small>
      )}
      {entries.length > 0 && (
        <div className="chips">
          {entries.map((entry) => (
            <span key={entry} className="chip">
              <code>{entry}</code>
              <Button variant="quiet" icon={X} aria-label={`Remove ${entry}`} onClick={() => remove(entry)} />
            </span>
          ))}
        </div>
      )}
    </div>
  );
}
