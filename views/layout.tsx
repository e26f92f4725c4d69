import { type Child, createContext, useContext } from "hono/jsx";

/** What a page needs to know of the request. */
export interface Surroundings {
  path: string;
  /** With its query. */
  url: string;
  /** Null for the operator, and absent for a visitor who has not signed in. */
  person: string | null | undefined;
  assets: string;
}

const Around = createContext<Surroundings>({ path: "/", url: "/", person: undefined, assets: "" });
export const Frame = Around.Provider;

export function useSurroundings(): Surroundings {
  return useContext(Around);
}

const SECTIONS = [
  { label: "Studies", href: "/studies", paths: ["/studies", "/batches", "/reviews"] },
  { label: "Library", href: "/library", paths: ["/library"] },
  { label: "Resources", href: "/data", paths: ["/data", "/protocols", "/skills", "/models", "/layers"] },
  { label: "Machine", href: "/machine", paths: ["/machine"] },
];

const HTMX = JSON.stringify({
  includeIndicatorCSS: false,
  history: "reload",
  noSwap: [204, 304, "4xx", "5xx"],
  sse: { reconnectMaxDelay: 5000 },
});

export function Page({ title, children }: { title: string; children: Child }) {
  const { assets, person } = useSurroundings();
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="htmx-config" content={HTMX} />
        <title>{title} · research</title>
        <link rel="icon" href={`${assets}/icon.svg`} />
        <link rel="stylesheet" href={`${assets}/app.css`} />
        <script src={`${assets}/app.js`} />
        <script src={`${assets}/htmx.js`} defer />
      </head>
      <body>
        <a class="skip" href="#main">
          Skip to the content
        </a>
        <header class="bar">
          <a class="mark" href="/studies">
            research
          </a>
          {person !== undefined && <Navigation />}
        </header>
        <p class="offline" role="status" hidden>
          The server does not answer. This page will catch up when it does.
        </p>
        <main id="main">{children}</main>
      </body>
    </html>
  );
}

function Navigation() {
  const { path, person } = useSurroundings();
  return (
    <>
      <nav aria-label="Sections">
        {SECTIONS.map(({ label, href, paths }) => (
          <a
            class="section"
            href={href}
            aria-current={paths.some((start) => path.startsWith(start)) ? "true" : undefined}
          >
            {label}
          </a>
        ))}
      </nav>
      <div class="tools">
        {person && <span class="muted">{person}</span>}
        <button type="button" class="quiet" data-theme-switch aria-label="Switch between light and dark">
          <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
            <circle cx="8" cy="8" r="6.25" fill="none" stroke="currentColor" stroke-width="1.5" />
            <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
          </svg>
        </button>
        <form method="post" action="/sign-out">
          <button type="submit" class="quiet">
            Sign out
          </button>
        </form>
      </div>
    </>
  );
}

/**
 * The part of a page that follows the home, or one study of it: the server says when something has changed, and this is drawn
 * again from the page's own address. A page has at most one. Keep out of it whatever a visitor types.
 */
export function Live({ study, children }: { study?: string; children: Child }) {
  const events = study ? `/events?study=${encodeURIComponent(study)}` : "/events";
  return (
    <>
      <div hidden {...{ "hx-sse:connect": events }} hx-swap="none" />
      <div
        id="live"
        hx-get={useSurroundings().url}
        hx-trigger="changed from:body throttle:600ms"
        hx-select="#live"
        hx-swap="outerMorph"
        hx-sync="this:queue last"
      >
        {children}
      </div>
    </>
  );
}
