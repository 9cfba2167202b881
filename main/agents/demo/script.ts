export const DEMO_FILE = 'gatehouse-demo.js';

export const demoSource = (greeting: string): string => `export function greet(name) {
  return ${JSON.stringify(`${greeting}, `)} + name + "!";
}

console.log(greet("world"));
`;

/** What the demo's repository starts with. */
export const DEMO_FILES: Record<string, string> = {
  [DEMO_FILE]: demoSource('Hello'),
  'README.md': '# Gatehouse demo\n\nA throw-away repository. Delete it whenever you like.\n',
};

export const DEMO_PROMPT = 'Make the greeting friendlier.';

export const GREETINGS = [
  { value: 'Welcome', label: 'Welcome', description: 'Warm and plain' },
  { value: 'Good to see you', label: 'Good to see you', description: 'For people who come back' },
  { value: 'Ahoy', label: 'Ahoy', description: 'For people with a boat' },
];

export const LINES = {
  thought: 'The greeting is in one small file. Read it, ask which words to use, edit it, then check the change.',
  opening:
    "I'm a **script**, not a model, but my tool calls are real and pass through the real gate. First I'll read the file.",
  afterRead: 'That read did not ask you: it stays inside the repository and holds no secrets. Next, a question.',
  beforeEdit: 'An edit needs your approval. You will see the exact diff.',
  beforeCommand: 'Now a command. Try **Allow for session**, and it will not ask again.',
  denied: (reason: string) => `You stopped that, so nothing happened. A real agent would now read this:\n\n> ${reason}`,
  closing:
    'That is the whole loop:\n\n- Harmless calls run, and are recorded.\n- The rest wait for you, shown in full.\n' +
    '- Every decision is on disk before the agent hears it.\n\nSend any message to go round again, or add a folder and launch a real agent.',
};
