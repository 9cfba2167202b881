// What is wrong with an entry that the person types into the sandbox's lists.

export function faultOfFolder(entry: string): string | undefined {
  if (!/^(\/|~(\/|$))/.test(entry)) return 'Write the whole path, starting with ~/ or /.';
  return entry.includes('*') ? 'Name one folder. For a pattern, add a Read or Edit deny rule.' : undefined;
}

export function faultOfWritable(entry: string, home: string): string | undefined {
  const path = `${entry.replace(/^~/, () => home).replace(/\/+$/, '')}/`;
  const holdsHome = `${home}/`.startsWith(path);
  return (
    faultOfFolder(entry) ?? (holdsHome ? 'That would open all of your home folder. Name a folder in it.' : undefined)
  );
}

export const faultOfVariable = (entry: string): string | undefined =>
  /^[A-Za-z_]\w*$/.test(entry) ? undefined : "Write one variable's name, without its value.";
