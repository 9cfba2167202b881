const HIDDEN = '[hidden]';
const SHORTEST_SECRET = 8;
const SECRET_NAME = /key|token|secret|passw|credential|auth|cookie|headers/i;

const WHOLE_SECRETS =
  /\b(sk-[\w-]{8,}|gh[pousr]_\w+|github_pat_\w+|glpat-[\w-]{16,}|npm_\w{30,}|xox[a-z]-[\w-]{10,}|(AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g;
const NAMED_SECRETS =
  /(\b(?:Bearer|Basic) +|(?:key|token|secret|password|passwd|credentials?|authorization)\\*["']? ?[:=] ?\\*["']?(?:Bearer |Basic )?|:\/\/[^\s/:@"]{1,100}:(?=[^\s/@"]+@))[^\s"'\\,;&@}]{6,}/gi;

const URL_WITH_PASSWORD = /:\/\/[^\s/:@]*:[^\s/@]+@/;

/** Whether a text holds a well-known kind of key or token, or an address with a password. */
export const looksSecret = (text: string): boolean => text.search(WHOLE_SECRETS) >= 0 || URL_WITH_PASSWORD.test(text);

/** Takes keys and tokens out of text: those that it has been told, and whatever looks like one. */
export class Redactor {
  readonly #known = new Set<string>();

  learn(secret: string): void {
    if (secret.length >= SHORTEST_SECRET) this.#known.add(secret).add(JSON.stringify(secret).slice(1, -1));
  }

  learnEnvironment(env: Record<string, string | undefined>): void {
    for (const [name, value = ''] of Object.entries(env))
      if (SECRET_NAME.test(name) && !value.startsWith('/')) this.learn(value);
  }

  redact(text: string): string {
    let rest = text;
    for (const secret of this.#known) rest = rest.replaceAll(secret, HIDDEN);
    return rest.replace(WHOLE_SECRETS, HIDDEN).replace(NAMED_SECRETS, `$1${HIDDEN}`);
  }
}
