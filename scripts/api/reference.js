const code = (text) => (text ? `\`${text}\`` : '');
const row = (cells) =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`;
const table = (columns, rows) => [columns, columns.map(() => '---'), ...rows].map(row).join('\n');
const names = (items) => items.map(({ name }) => code(name)).join(', ');

const typeOf = ({ type }) => code(type.text.replace(' | undefined', ''));
const signature = ({ name, parameters = [], return: result }) =>
  `${name}(${parameters.map(({ name, type }) => `${name}: ${type.text}`).join(', ')}): ${result.type.text}`;

/** docs/api.md, from the element's declaration in the manifest. */
export function renderReference({ attributes, members, events, slots, cssParts, cssProperties }) {
  const attributeRows = attributes.map((attribute) => {
    const { name, fieldName = name, description } = attribute;
    const isReflected = members.some((member) => member.name === fieldName && member.reflects);
    const meaning = description + (isReflected ? ' Reflected.' : '');
    return [code(name), code(fieldName), typeOf(attribute), code(attribute.default), meaning];
  });
  const propertyRows = members
    .filter(({ kind, attribute }) => kind === 'field' && !attribute)
    .map((field) => [
      code(field.name),
      typeOf(field),
      field.description + (field.readonly ? ' Read-only.' : ''),
    ]);
  const methodRows = members
    .filter(({ kind }) => kind === 'method')
    .map((method) => [code(signature(method)), method.description]);
  const eventRows = events.map(({ name, type, description }) => [
    code(name),
    code(type.text.replace(/^CustomEvent<(.*)>$/, '$1')),
    description,
  ]);

  return `<!-- Written by \`npm run docs:api\`, from the comments in src/element/ and the tables in theming.md. -->

# API reference

Properties and methods work as soon as \`<webmcp-chat>\` is defined. \`webmcp-chat\` exports its class, \`WebMCPChat\`, and the
types below.

## Attributes

A boolean attribute is off when it is absent, and also when its value is \`false\`, \`0\`, \`no\`, \`off\`, \`none\`, \`null\` or
\`undefined\`.

${table(['Attribute', 'Property', 'Type', 'Default', 'Meaning'], attributeRows)}

## Properties

These have no attribute.

${table(['Property', 'Type', 'Meaning'], propertyRows)}

## Methods

${table(['Method', 'Meaning'], methodRows)}

## Events

Each is a \`CustomEvent\` that bubbles and is composed. \`addEventListener\` knows their types, and \`WebMCPChatEventMap\` lists them.

${table(['Event', '`detail`', 'When'], eventRows)}

## Slots

${names(slots)}. [Theming](theming.md#slots) says where each goes.

## Parts

${names(cssParts)}. [Theming](theming.md#parts) groups them by area.

## Tokens

${names(cssProperties)}. [Theming](theming.md#tokens) has their meanings and defaults.

## Entries

The package is ESM only. The \`dist/\` entries are for browsers, and Node can import the others.

| Entry | What it is |
| --- | --- |
| \`webmcp-chat\` | The element and the polyfill, [for bundlers](embedding.md#with-a-bundler) |
| \`webmcp-chat/agent\` | The loop, [without the UI](embedding.md#without-the-ui) |
| \`webmcp-chat/polyfill\` | [\`document.modelContext\`](polyfill.md) alone |
| \`webmcp-chat/server\` | The [relay](relay.md) |
| \`webmcp-chat/testing\` | A [scripted model](testing.md), and helpers to list and call tools |
| \`webmcp-chat/dist/embed.js\` | The element and the polyfill, [for a script tag](embedding.md#with-a-script-tag) |
| \`webmcp-chat/dist/webmcp-chat.js\` | The same as a module script |
| \`webmcp-chat/dist/polyfill.js\` | The polyfill as a classic script |
| \`webmcp-chat/dist/chunks/*\` | Code that those scripts load later. Serve it beside them. |
| \`webmcp-chat/custom-elements.json\` | A custom-elements manifest, for editors |
`;
}
