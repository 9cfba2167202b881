import { Check, ChevronRight } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

export function Menu({
  trigger,
  side,
  children,
}: {
  trigger: ReactNode;
  side?: 'right';
  children: ReactNode;
}): ReactNode {
  return (
    // A modal menu injects a style sheet, which the content security policy refuses.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" side={side} align="start" sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  onSelect: () => void;
  detail?: string;
  disabled?: boolean;
  keys?: string;
  children: ReactNode;
}

export function MenuItem({ detail, keys, children, ...rest }: ItemProps): ReactNode {
  return (
    <DropdownMenu.Item className="menu-item" {...rest}>
      {children}
      {keys && <kbd aria-hidden>{keys}</kbd>}
      {detail && <small>{detail}</small>}
    </DropdownMenu.Item>
  );
}

interface Choice<T> {
  value: T;
  label: string;
  detail?: string;
  disabled?: boolean;
}

/** One of several. With `stayOpen`, picking does not close the menu. */
export function MenuChoices<T extends string>({
  value,
  choices,
  onChange,
  stayOpen,
}: {
  value: T;
  choices: Choice<T>[];
  onChange: (value: T) => void;
  stayOpen?: boolean;
}): ReactNode {
  return (
    <DropdownMenu.RadioGroup value={value} onValueChange={(picked) => onChange(picked as T)}>
      {choices.map(({ label, detail, ...choice }) => (
        <DropdownMenu.RadioItem
          key={choice.value}
          className="menu-item radio"
          onSelect={(event) => {
            if (stayOpen) event.preventDefault();
          }}
          {...choice}
        >
          <DropdownMenu.ItemIndicator asChild>
            <Check aria-hidden />
          </DropdownMenu.ItemIndicator>
          {label}
          {detail && <small>{detail}</small>}
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}

interface CheckProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  detail?: string;
  disabled?: boolean;
  children: ReactNode;
}

/** On or off. Changing it does not close the menu. */
export function MenuCheck({ onChange, detail, children, ...rest }: CheckProps): ReactNode {
  return (
    <DropdownMenu.CheckboxItem
      className="menu-item check"
      onCheckedChange={onChange}
      onSelect={(event) => event.preventDefault()}
      {...rest}
    >
      <span className="grow">
        {children}
        {detail && <small>{detail}</small>}
      </span>
      <span className="switch" aria-hidden />
    </DropdownMenu.CheckboxItem>
  );
}

export function SubMenu({
  label,
  detail,
  children,
}: {
  label: string;
  detail?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <DropdownMenu.Sub>
      <DropdownMenu.SubTrigger className="menu-item submenu">
        <span className="grow">{label}</span>
        <small>{detail}</small>
        <ChevronRight aria-hidden />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal>
        <DropdownMenu.SubContent className="menu" sideOffset={4} alignOffset={-5} collisionPadding={8}>
          {children}
        </DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  );
}

export function MenuGroup({ label, children }: { label?: string; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Group className="menu-group" aria-label={label}>
      {label && <DropdownMenu.Label className="menu-label">{label}</DropdownMenu.Label>}
      {children}
    </DropdownMenu.Group>
  );
}
