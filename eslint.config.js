import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import imports from './build/lint/imports.mjs';

/** From the top. Each may import only itself and those after it. */
const LAYERS = [
  'main/index.ts',
  'main/desktop/',
  'main/cli/',
  'main/actions/',
  'main/core.ts',
  'main/sharing/',
  'main/sharing/hub/',
  'main/sharing/relay/',
  'main/sharing/outbox/',
  'main/sessions/branches/',
  'main/sessions/',
  'main/sessions/launch/',
  'main/sessions/run/',
  'main/sessions/record/',
  'main/gate/',
  'main/gate/policy/',
  'main/agents/',
  'main/repos/',
  'main/sandbox/',
  'main/terminal/',
  'main/settings/',
  'main/store/',
  'main/process/',
  'main/common/',
  'shared/',
];

const borders = {
  electron: { regex: '^electron(/|$)', message: 'Only main/index.ts and main/desktop/ import Electron.' },
  sqlite: { regex: '^better-sqlite3$|/store/tables/', allowTypeImports: true, message: 'Only main/store/ holds SQL.' },
  wire: { regex: '/(claude|codex|copilot|acp|demo)/(?!adapter\\.ts$)', message: 'Use an agent through its adapter.' },
  spawning: {
    regex: '^(node:child_process|cross-spawn)$|/process/(agent-process|run-program|spawner)\\.ts$',
    allowTypeImports: true,
    message: 'An adapter starts processes through the spawner that it is handed.',
  },
  storing: { regex: '/(store|settings)/', message: 'The policy judges an action, and stores nothing.' },
  node: { regex: '^node:', message: 'This layer cannot use Node.' },
  main: { regex: '/main/', message: 'Talk to main through the contract.' },
  window: { regex: '/(renderer|preload)/', message: 'Talk to the window through the contract.' },
};

const TRICKS = [
  'AssignmentExpression[left.type="ArrayPattern"][right.type="ArrayExpression"]',
  'VariableDeclaration:not(ForStatement > *) > [id.type="ArrayPattern"][init.type="ArrayExpression"]',
  'ReturnStatement > UnaryExpression[operator="void"]',
].map((selector) => ({ selector, message: 'Write two plain statements.' }));

const forbid = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results', '**/node_modules'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts', '*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['{main,preload,renderer,shared,examples}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { imports },
    rules: {
      'imports/no-cycle': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      eqeqeq: 'error',
      'no-restricted-syntax': ['error', ...TRICKS],
    },
  },
  {
    files: ['renderer/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': [
        'error',
        ...TRICKS,
        { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message: 'Agent output stays text.' },
      ],
    },
  },
  { files: ['main/**/*.ts'], rules: { 'imports/layers': ['error', LAYERS] } },
  forbid(['main/**'], borders.electron, borders.sqlite, borders.wire, borders.window),
  forbid(['main/index.ts', 'main/desktop/**'], borders.sqlite, borders.wire, borders.window),
  forbid(['main/agents/**'], borders.electron, borders.sqlite, borders.wire, borders.window, borders.spawning),
  forbid(['main/agents/history/**'], borders.electron, borders.sqlite, borders.window, borders.spawning),
  forbid(['main/gate/policy/**'], borders.electron, borders.sqlite, borders.wire, borders.window, borders.storing),
  forbid(['main/store/**'], borders.electron, borders.wire, borders.window),
  forbid(['preload/**'], borders.node, borders.main),
  forbid(['renderer/**'], borders.electron, borders.node, borders.main),
  forbid(['shared/**'], borders.electron, borders.node, borders.main, borders.window),
);
