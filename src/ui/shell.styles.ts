import { css } from 'lit';

// `all: initial` is here and not on :host, where any rule of the page would win over it.
export const shellStyles = css`
  .panel {
    all: initial;
    --_bg: var(--webmcp-chat-background, Canvas);
    --_fg: var(--webmcp-chat-text, var(--_own-ink, var(--_ink, CanvasText)));
    --_muted: var(--webmcp-chat-muted, color-mix(in srgb, var(--_fg) 70%, var(--_bg)));
    --_surface: var(--webmcp-chat-surface, color-mix(in srgb, var(--_fg) 5%, var(--_bg)));
    --_border: var(--webmcp-chat-border, color-mix(in srgb, var(--_fg) 13%, var(--_bg)));
    --_danger: var(--webmcp-chat-danger, #d33);
    --_radius: var(--webmcp-chat-radius, 20px);
    --_link: var(--_fg);
    color-scheme: var(--webmcp-chat-color-scheme, var(--_scheme, inherit));
    position: relative;
    display: none;
    flex-direction: column;
    box-sizing: border-box;
    height: 100%;
    overflow: hidden;
    background: var(--_bg);
    color: var(--_fg);
    font: var(--webmcp-chat-font-size, 15px) / 1.55 var(--webmcp-chat-font-family, system-ui, sans-serif);
    -webkit-text-size-adjust: 100%;
  }
  @supports (color: light-dark(red, oklch(from red min(l, 1) c h))) {
    .panel {
      --_paper: light-dark(#fff, #18191d);
      --_ink: light-dark(#17181c, #ececf0);
      --_red: var(--webmcp-chat-danger, light-dark(#b82232, #ff9a9f));
      --_scheme-red: light-dark(oklch(from var(--_red) min(l, 0.52) c h), oklch(from var(--_red) max(l, 0.75) c h));
      --_scheme-link: light-dark(
        oklch(from var(--_accent) min(l, 0.47) min(c, 0.19) h),
        oklch(from var(--_accent) max(l, 0.78) min(c, 0.12) h)
      );
      /* A colour of the site's decides between light and dark. Without one, these are invalid and the scheme decides. */
      --_opposite: srgb-linear var(--_k) var(--_k) var(--_k) / 1;
      --_own-paper: color(from var(--webmcp-chat-text, var(--webmcp-chat-muted)) var(--_opposite));
      --_own-ground: color-mix(in srgb, var(--webmcp-chat-background, var(--webmcp-chat-surface, var(--_own-paper))) 99%, var(--_paper));
      --_own-ink: color(from var(--_own-ground) var(--_opposite));
      --_bg: var(--webmcp-chat-background, var(--_own-base, var(--_paper)));
      --_own-base: color(from var(--_own-ink) var(--_opposite));
      --_own-link: color-mix(in oklab, oklch(from var(--_accent) 0.6 min(c, 0.2) h) 68%, var(--_own-ink));
      --_own-red: color-mix(in oklab, oklch(from var(--_red) 0.6 c h) 68%, var(--_own-ink));
      --_link: var(--_own-link, var(--_scheme-link));
      --_danger: var(--_own-red, var(--_scheme-red));
    }
  }
  .panel.open {
    display: flex;
  }
  .panel.inline,
  .panel.floating {
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
  }
  .panel.inline {
    min-height: 320px;
  }
  .panel.hosted {
    position: fixed;
    inset: 0;
    min-height: 0;
    border: 0;
    border-radius: 0;
  }
  .panel.floating {
    position: fixed;
    top: 16px;
    bottom: var(--_bottom);
    inset-inline: var(--_sides);
    margin: auto 0 calc(var(--_size) + 12px + env(safe-area-inset-bottom));
    width: min(var(--webmcp-chat-width, 408px), 100% - 40px);
    height: auto;
    max-height: var(--webmcp-chat-height, 680px);
    box-shadow: var(--webmcp-chat-shadow, 0 24px 64px -12px #0004, 0 2px 8px #0001);
    overscroll-behavior: contain;
  }
  .content {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    outline: 0;
  }
  .icon {
    flex: none;
    width: 1.25em;
    height: 1.25em;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.8;
    stroke-linecap: round;
    stroke-linejoin: round;
    forced-color-adjust: auto;
  }
  .handle {
    display: none;
    flex: none;
    place-items: center;
    height: 24px;
    padding: 0;
    border: 0;
    background: none;
    color: var(--_muted);
    font: inherit;
    outline-offset: -2px;
    touch-action: none;
  }
  .handle .icon {
    scale: 2 1.1;
  }
  .lowered .handle {
    rotate: 180deg;
  }
  .edge {
    display: none;
  }
  @media (min-width: 521px) and (min-height: 481px) {
    .floating.aside {
      max-height: 82px;
      margin-bottom: 0;
    }
    .floating.aside .handle {
      display: grid;
    }
    .floating.aside .body {
      display: none;
    }
    .panel.docked {
      --_docks: yes;
      inset-block: 0;
      inset-inline: auto 0;
      width: min(var(--webmcp-chat-width, 408px), 50%);
      max-height: none;
      margin: 0;
      border-width: 0;
      border-inline-start-width: 1px;
      border-radius: 0;
      box-shadow: none;
    }
    .launcher:has(~ .open:is(.docked, .aside)),
    .open:is(.docked, .aside) ~ .launcher {
      display: none;
    }
  }
  @media print {
    .panel.floating.open {
      display: none;
    }
  }
  @media (max-width: 520px), (max-height: 480px) {
    .panel.floating {
      inset: var(--_top, 0) 0 auto;
      width: auto;
      height: var(--_height, 100%);
      max-height: none;
      margin: 0;
      padding: env(safe-area-inset-top) env(safe-area-inset-right) env(safe-area-inset-bottom) env(safe-area-inset-left);
      border-width: 0;
      border-radius: 0;
    }
    .panel.floating.lowered {
      inset: auto 0 0;
      height: calc(81px + env(safe-area-inset-bottom));
      padding-top: 0;
      border-top-width: 1px;
      border-radius: var(--_radius) var(--_radius) 0 0;
      box-shadow: 0 -4px 24px #0003;
    }
    .floating .handle {
      display: grid;
    }
    .floating:not(.lowered) .edge {
      display: block;
    }
    .launcher:has(~ .open),
    .open ~ .launcher,
    .floating.lowered .body {
      display: none;
    }
  }
  @media (prefers-reduced-motion: no-preference) {
    .panel.floating {
      animation: enter 0.2s ease-out;
    }
  }
  @keyframes enter {
    from {
      translate: 0 12px;
    }
  }
`;
