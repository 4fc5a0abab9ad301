/** The open shadow roots under `root`, apart from the chat's own. Finding them reads every element. */
export const shadowRootsIn = (root: ParentNode): ShadowRoot[] =>
  [...root.querySelectorAll(':not(webmcp-chat)')].flatMap(({ shadowRoot }) =>
    shadowRoot ? [shadowRoot, ...shadowRootsIn(shadowRoot)] : [],
  );
