import { Page } from "./layout.tsx";
import { Advice, Empty, Field, Problem } from "./parts.tsx";

export function ErrorPage({ status, error, remedy }: { status: number; error: string; remedy: string }) {
  return (
    <Page title={status === 404 ? "Not found" : "Error"}>
      <Empty title={error}>
        <p>
          <Advice text={remedy} />
        </p>
        <p class="row">
          <button type="button" data-back>
            Go back
          </button>
          <a href="/studies">All studies</a>
        </p>
      </Empty>
    </Page>
  );
}

/** `linked`: the visitor followed a link from another site, with which a browser sends no cookie. */
export function SignInPage({
  problem,
  next,
  linked,
}: {
  problem?: { error: string; remedy: string };
  next: string;
  linked: boolean;
}) {
  return (
    <Page title="Sign in">
      <form class="card stack gate-keeper" method="post" action="/sign-in">
        <h1>Sign in</h1>
        {problem && <Problem {...problem} />}
        <input type="hidden" name="next" value={next} />
        <Field
          label="Token"
          hint={<Advice text="`research serve` prints one, and `research tokens add NAME` makes your own." />}
        >
          <input type="password" name="token" required autofocus autocomplete="current-password" />
        </Field>
        <p class="row">
          <button type="submit" class="primary">
            Sign in
          </button>
          {linked && <a href={next.replace(/^[/\\]+/, "/")}>I have signed in before</a>}
        </p>
      </form>
    </Page>
  );
}
