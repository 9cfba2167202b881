import { expect, test, vi } from 'vitest';
import { ok, openWindow, settle } from './window.ts';

test('a diff that is already loading is asked for once, and waited for by all', async () => {
  const { main } = await openWindow();
  const { keyOf, loadDiff, useFileDiffs } = await import('../../../renderer/changes/review/file-diffs.ts');
  const [from, to] = ['a', 'b'].map((digit) => digit.repeat(40));
  const target = {
    sessionId: 'a',
    comparison: { from, to },
    file: { path: 'cart.js', ids: [from, to], mode: '100644' },
  };
  const answer = main.delay('fileDiff');
  const loaded = vi.fn(() => useFileDiffs.getState()[keyOf(target.file)]?.parsed.length);
  void loadDiff(target);
  void loadDiff(target).then(loaded);
  await settle();
  expect(loaded).not.toHaveBeenCalled();

  await answer(ok({ hunks: '@@ -1 +1 @@\n-old\n+new\n' }));
  expect(loaded).toHaveReturnedWith(1);
  expect(main.inputsOf('fileDiff')).toHaveLength(1);
});
