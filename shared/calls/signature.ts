import type { z } from 'zod';

export interface Signature<Schema, Returned> {
  input: Schema;
  /** Carries the type alone. */
  output?: Returned;
}

interface Returning<Returned> {
  given<Schema extends z.ZodType>(input: Schema): Signature<Schema, Returned>;
}

export const returns = <Returned = void>(): Returning<Returned> => ({ given: (input) => ({ input }) });
