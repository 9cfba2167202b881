import { type ReactNode, useId } from 'react';
import type { Input } from '../../shared/contract.ts';
import { fireAndForget } from '../state/api.ts';

export const changeSetting = (key: string[], value: Input<'changeSetting'>['value']): void =>
  fireAndForget('changeSetting', { key, value });

interface RowProps {
  label: string;
  help?: string;
  children: (id: string) => ReactNode;
}

export function SettingRow({ label, help, children }: RowProps): ReactNode {
  const id = useId();
  return (
    <div className="card-row setting">
      <div className="grow">
        <label htmlFor={id}>{label}</label>
        {help && <small>{help}</small>}
      </div>
      {children(id)}
    </div>
  );
}

type SettingProps<T> = Omit<RowProps, 'children'> & { setting: string[]; value: T };

export function SwitchSetting({
  setting,
  value,
  disabled,
  ...row
}: SettingProps<boolean> & { disabled?: boolean }): ReactNode {
  return (
    <SettingRow {...row}>
      {(id) => (
        <input
          id={id}
          type="checkbox"
          role="switch"
          className="switch"
          checked={value}
          disabled={disabled}
          onChange={({ target }) => changeSetting(setting, target.checked)}
        />
      )}
    </SettingRow>
  );
}

export interface Option {
  value: string;
  label: string;
  disabled?: boolean;
}

/** The empty value removes the key. A value from the file that is not on offer is still shown. */
export function SelectSetting({
  setting,
  value,
  options,
  ...row
}: SettingProps<string> & { options: Option[] }): ReactNode {
  const all = options.some((option) => option.value === value) ? options : [...options, { value, label: value }];
  return (
    <SettingRow {...row}>
      {(id) => (
        <select
          id={id}
          className="field"
          value={value}
          onChange={({ target }) => changeSetting(setting, target.value || undefined)}
        >
          {all.map((option) => (
            <option key={option.value} value={option.value} disabled={option.disabled}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </SettingRow>
  );
}

/** Saves on Enter and on leaving the field. Emptying it removes the key. */
export function TextSetting({
  setting,
  value,
  placeholder,
  ...row
}: SettingProps<string | number> & { placeholder?: string }): ReactNode {
  const numeric = typeof value === 'number';
  function save(field: HTMLInputElement): void {
    const text = field.value.trim();
    if (text === String(value)) return;
    if (text === '') changeSetting(setting, undefined);
    else changeSetting(setting, numeric ? Number(text) : text);
  }
  return (
    <SettingRow {...row}>
      {(id) => (
        <input
          key={value}
          id={id}
          className="field"
          type={numeric ? 'number' : 'text'}
          spellCheck={false}
          defaultValue={value}
          placeholder={placeholder}
          onBlur={({ target }) => save(target)}
          onKeyDown={({ key, currentTarget }) => {
            if (key === 'Enter') save(currentTarget);
          }}
        />
      )}
    </SettingRow>
  );
}
