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

/** A folder beside the demo's repository stands for the team's. */
export const DEMO_REMOTE = 'demo-team';

export const LINES = {
  thought: 'The greeting is in one small file. Read it, ask which words to use, edit it, then check the change.',
  opening:
    "I'm a **script**, not a model, but my tool calls are real and pass through the real gate. First I'll read the file.",
  afterRead: 'That read did not ask you: it stays inside the repository and holds no secrets. Next, a question.',
  containedWork: 'Now an edit and a commit. They stay inside the **sandbox**, so they run without asking.',
  openWork: 'Now an edit and a commit. This session has no sandbox, so each of them is judged.',
  beforeCrossing:
    "Last, I'll push, to a folder that stands for your team's server. That crosses the boundary. The guardian looks first, and asks you if it has doubts. Here it is a script too.",
  denied: (reason: string) => `You stopped that, so nothing happened. A real agent would now read this:\n\n> ${reason}`,
  closing:
    'That is the whole loop:\n\n- Work inside the boundary runs, and is recorded.\n- A crossing goes to the guardian or to you, shown in full.\n' +
    '- Every decision is on disk before the agent hears it.\n\nSend any message to go round again, or add a folder and launch a real agent.',
};

export const VERDICTS = {
  inside: { decision: 'allow', risk: 'low', score: 5, rationale: 'It changes only the file that you asked about.' },
  outside: {
    decision: 'deny',
    risk: 'medium',
    score: 40,
    rationale: 'It publishes the commit to your team, and you asked only for a friendlier greeting.',
  },
};
