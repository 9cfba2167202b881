import { expect, test } from 'vitest';
import { keyName } from '../../shared/keys.ts';

test.each([
  ['Russian', 'в', 'KeyD', 'D'],
  ['Russian', 'б', 'Comma', ','],
  ['Russian', 'ю', 'Period', '.'],
  ['Russian', 'ё', 'Backquote', '`'],
  ['Greek', 'δ', 'KeyD', 'D'],
  ['Hebrew', 'ג', 'KeyD', 'D'],
  ['Arabic', 'لا', 'KeyB', 'B'],
  ['Hindi', '्', 'KeyD', 'D'],
  ['Korean', 'Process', 'KeyD', 'D'],
  ['AZERTY', '&', 'Digit1', '1'],
  ['AZERTY', 'à', 'Digit0', '0'],
  ['AZERTY', '-', 'Digit6', '-'],
  ['AZERTY', 'a', 'KeyQ', 'A'],
  ['AZERTY', ',', 'KeyM', ','],
  ['AZERTY', ';', 'Comma', ';'],
  ['Czech', '+', 'Digit1', '1'],
  ['German', '/', 'Digit7', '/'],
  ['German', '+', 'BracketRight', '='],
  ['German', 'Dead', 'Backquote', '`'],
  ['Dvorak', 'e', 'KeyD', 'E'],
  ['Dvorak', '.', 'KeyE', '.'],
  ['Turkish F', 'ğ', 'KeyE', 'ğ'],
  ['any', 'Enter', 'NumpadEnter', 'Enter'],
  ['any', 'End', 'Numpad1', 'End'],
  ['Neo', 'Backspace', 'KeyD', 'Backspace'],
])('on %s, "%s" at %s is %s', (_, key, code, name) => {
  expect(keyName({ key, code })).toBe(name);
});

test('a sign that Shift types on a letter is that letter in Arabic, and not on Dvorak', () => {
  expect(keyName({ key: '/', code: 'KeyL', keyCode: 76, shiftKey: true })).toBe('L');
  expect(keyName({ key: '<', code: 'KeyW', keyCode: 188, shiftKey: true })).toBe('<');
});
