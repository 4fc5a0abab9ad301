const CALLS = String.raw`{%- for call in message.tool_calls or [] -%}
  {{- ('' if loop.first else '\n') + '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' -}}
  {{- (call.function.arguments | tojson) + '}\n</tool_call>' -}}
{%- endfor -%}`;

const EDITS = [
  // As published, it leaves the model's own calls out of the history.
  [/\{% generation %\}[^]*?\{% endgeneration %\}/, `{{- content -}}${CALLS}{{- "<|im_end|>\\n" -}}`],
  [/\(tool \| string\)/, '(tool | tojson)'],
  // Reasoning takes minutes on a CPU.
  [/\{%- if enable_thinking -%\}/, '{%- if false -%}'],
];

/** SmolLM3's chat template, mended for llama-server. The demo's engine writes the prompt itself. */
export const mendTemplate = (template) =>
  EDITS.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), template);
