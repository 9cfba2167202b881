import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const borders = {
  electron: { regex: '^electron(/|$)', message: 'Only main/index.ts and main/desktop/ import Electron.' },
  sqlite: { regex: '^better-sqlite3$|/store/tables/', allowTypeImports: true, message: 'Only main/store/ holds SQL.' },
  wire: { regex: '/(claude|codex|copilot|acp|demo)/(?!adapter\\.ts$)', message: 'Use an agent through its adapter.' },
  node: { regex: '^node:', message: 'This layer cannot use Node.' },
  main: { regex: '/main/', message: 'Talk to main through the contract.' },
  window: { regex: '/(renderer|preload)/', message: 'Talk to the window through the contract.' },
};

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
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      eqeqeq: 'error',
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
        { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message: 'Agent output stays text.' },
      ],
    },
  },
  forbid(['main/**'], borders.electron, borders.sqlite, borders.wire, borders.window),
  forbid(['main/index.ts', 'main/desktop/**'], borders.sqlite, borders.wire, borders.window),
  forbid(['main/store/**'], borders.electron, borders.wire, borders.window),
  forbid(['preload/**'], borders.node, borders.main),
  forbid(['renderer/**'], borders.electron, borders.node, borders.main),
  forbid(['shared/**'], borders.electron, borders.node, borders.main, borders.window),
);
