import { type ComponentType, type ReactNode, useEffect, useState } from 'react';

/** A component whose code is loaded when it is first drawn. Under Suspense, React would hold it back for 300 ms. */
export function loadedLate<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let known: { Loaded?: ComponentType<Props>; error?: unknown } = {};
  return function Late(props: Props): ReactNode {
    const [{ Loaded, error }, setOutcome] = useState(known);
    useEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => setOutcome((known = { Loaded: component })),
        (failure) => setOutcome({ error: failure }),
      );
    }, [Loaded]);
    if (error instanceof Error) throw error;
    return Loaded && <Loaded {...props} />;
  };
}
