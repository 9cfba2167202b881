import { describe, expect, test } from 'vitest';
import { faultOfRule, parseRule } from '../../shared/rules.ts';

describe('reading a Network rule', () => {
  test.each([
    ['Network', undefined, undefined],
    ['Network(*)', undefined, undefined],
    ['Network(*:443)', undefined, 443],
    ['Network(api.example.com)', 'api.example.com', undefined],
    ['network( API.Example.com. )', 'api.example.com', undefined],
    ['Network("example.com")', 'example.com', undefined],
    ['Network(example.com/)', 'example.com', undefined],
    ['Network(example.com:*)', 'example.com', undefined],
    ['Network(example.com.:8443)', 'example.com', 8443],
    ['Network(*.Example.com:443)', '*.example.com', 443],
    ['Network(domain:example.com)', 'example.com', undefined],
    ['Network(host:8080)', 'host', 8080],
    ['Network(https://example.com/a/b?c=1)', 'example.com', undefined],
    ['Network(https://example.com:443/a)', 'example.com', 443],
    ['Network(bücher.example)', 'xn--bcher-kva.example', undefined],
    ['Network(localhost:5432)', 'localhost', 5432],
    ['Network(127.0.0.1:5432)', 'localhost', 5432],
    ['Network([::1]:5432)', 'localhost', 5432],
    ['Network(::1)', 'localhost', undefined],
    ['Network(http://localhost/health)', 'localhost', 80],
    ['Network(postgres://127.0.0.1:5432/shop)', 'localhost', 5432],
    ['Network(192.0.2.7:22)', '192.0.2.7', 22],
    ['Network(::ffff:192.0.2.7)', '192.0.2.7', undefined],
    ['Network(2001:DB8:0:0::1)', '2001:db8::1', undefined],
    ['Network([2001:db8::1]:443)', '2001:db8::1', 443],
  ])('%s', (text, host, port) => expect(parseRule(text)).toEqual({ kind: 'network', host, port }));

  test.each([
    ...['a.example b.example', 'a.example,b.example', 'example.*', '*example.com', 'example.com/api', '10.0.0.0/8'],
    ...['5432', ':5432', 'example.com:https', 'me@example.com', 'https://me:pw@example.com', '*.192.0.2.7'],
    ...['postgres://localhost/shop', '.example.com', '192.0.2.*'],
  ])('Network(%s) is reported with the right form', (pattern) =>
    expect(faultOfRule(`Network(${pattern})`)).toContain('Network(localhost:5432)'),
  );

  test('a port has a range', () => expect(faultOfRule('Network(example.com:70000)')).toContain('1 to 65535'));
});

test('an Outside rule takes the pattern of a command', () => {
  expect(parseRule('Outside(make deploy *)')).toEqual({ kind: 'outside', pattern: 'make deploy *' });
  expect(parseRule('Outside')).toEqual({ kind: 'outside' });
});
