// What comes along when a rule is copied from a settings file, a chat or a web page.

const TYPOGRAPHY: [RegExp, string][] = [
  [/[\u200B-\u200F\u2060\uFEFF]/g, ''],
  [/[\u00A0\u2000-\u200A\u202F\u3000]/g, ' '],
  [/(?<= )\u2013(?=\w)/g, '-'],
  [/(?<= )\u2014(?=\w)/g, '--'],
];

const QUOTED = /^["'`“”‘’]([^"'`“”‘’]*)["'`“”‘’]$/;

export const withPlainCharacters = (text: string): string =>
  TYPOGRAPHY.reduce((rest, [pattern, plain]) => rest.replace(pattern, plain), text);

/** The rule without the quotes, the comma and the invisible characters around it. */
export function unwrapRule(written: string): string {
  const text = withPlainCharacters(written).trim().replace(/[,;]$/, '');
  return (/^["'`“”‘’](.*)["'`“”‘’]$/s.exec(text)?.[1] ?? text).trim();
}

/** A command's pattern, where `"npm test"` and `npm test: *` mean what they seem to. */
export function tidyCommand(pattern: string): string {
  const inner = QUOTED.exec(pattern)?.[1];
  // The quotes are needed around a path or an assignment that holds a blank.
  const bare = inner && !/^\S*[/=]/.test(inner) ? inner : pattern;
  return bare.replace(/^\$ (?=\w)/, '').replace(/^([\w -]*\w): \*$/, '$1:*');
}

/** A path's pattern without quotes, and with `~` for each spelling of the home folder. */
export const tidyPath = (pattern: string): string =>
  (QUOTED.exec(pattern)?.[1] ?? pattern).replace(/^(\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE)(?=$|[/\\])/i, '~');
