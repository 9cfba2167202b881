import { writeFile } from 'node:fs/promises';
import { itemAsText } from '../../shared/transcript-text.ts';
import type { Core } from '../core.ts';

/** A file name from the first words of a session's title. */
export function exportName({ title }: { title?: string }): string {
  const words = title?.match(/[\p{L}\p{N}]+/gu)?.slice(0, 8) ?? ['session'];
  return `${words.join('-')}.md`;
}

export async function exportSession({ supervisor, agents }: Core, id: string, file: string): Promise<void> {
  const { title = 'Session', folder, agentId, createdAt, rewound = [] } = supervisor.session(id);
  const agent = agents.all().find((each) => each.id === agentId)?.name ?? agentId;
  async function* text(): AsyncGenerator<string> {
    yield `# ${title}\n\n${agent} in \`${folder}\`, ${new Date(createdAt).toISOString()}`;
    for (let from = 0, page; (page = await supervisor.items(id, from)).length > 0; from += page.length)
      for (const item of page) {
        if (rewound.some((stretch) => stretch.from === item.seq)) yield '\n\n*What follows was later rewound.*';
        if (rewound.some((stretch) => stretch.to === item.seq)) yield '\n\n*The rewound part ends here.*';
        yield itemAsText(item.clipped ? await supervisor.wholeItem(id, item.seq) : item);
      }
    yield '\n';
  }
  await writeFile(file, text());
}
