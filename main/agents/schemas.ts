import { z } from 'zod';

export const text = z.string();
export const maybeText = text.nullish();

/** A list in which entries of unknown kinds are left out. */
export const known = <T extends z.ZodType>(entry: T): z.ZodType<z.output<T>[]> =>
  z.array(z.unknown()).transform((list) => list.flatMap((value) => entry.safeParse(value).data ?? []));

export const argsOf = (input: unknown): string => JSON.stringify(input ?? {}, null, 2);
