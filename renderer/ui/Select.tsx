import type { ReactNode } from 'react';

interface Props<T extends string> {
  label: string;
  value: T;
  options: (readonly [value: T, label: string])[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({ label, value, options, onChange }: Props<T>): ReactNode {
  return (
    <select className="field" aria-label={label} value={value} onChange={({ target }) => onChange(target.value as T)}>
      {options.map(([option, name]) => (
        <option key={option} value={option}>
          {name}
        </option>
      ))}
    </select>
  );
}
