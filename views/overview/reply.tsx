import type { ShownReply } from "../../src/web/overview/reply.ts";
import { studyUrl } from "../study-frame.tsx";
import { Section } from "./section.tsx";

/** Once drawn, it is kept up by scripts/reply.ts alone: a redrawn page could be older than the stream. */
export function Reply({ id, reply }: { id: string; reply: ShownReply | null }) {
  return (
    <Section title="The model" more={[studyUrl(id, "transcript"), "Every call"]}>
      <div id="reply" class="ov-reply" data-state={reply ? (reply.live ? "live" : "done") : "none"} hx-morph-skip>
        <p class="muted ov-none">No call has been made yet.</p>
        <p class="row ov-who">
          <span class="badge busy ov-live">writing</span>
          <span class="badge plain ov-done">last reply</span>
          <span>
            <span data-field="role">{reply?.role}</span>
            <span class="ov-purpose" hidden={reply?.purpose === reply?.role}>
              <span class="muted"> · </span>
              <span data-field="purpose">{reply?.purpose}</span>
            </span>
          </span>
          <span class="muted" data-field="model">
            {reply?.model}
          </span>
        </p>
        <pre data-field="text" tabindex={0}>
          {reply?.text}
        </pre>
      </div>
    </Section>
  );
}
