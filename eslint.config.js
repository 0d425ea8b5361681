import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', '.deps/', '.cache/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: ['web/**'], languageOptions: { globals: globals.node } },
  { files: ['web/**', 'tests/capture/pages/**', 'tests/page/**'], languageOptions: { globals: globals.browser } },
];
