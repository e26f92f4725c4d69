import { join } from "node:path";
import { press } from "../paper/press.ts";
import type { Context } from "../platform/context.ts";
import { Interrupted } from "../platform/errors.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { OTHER_ROLES } from "../platform/roles.ts";
import type { Settings } from "../platform/settings.ts";
import { explain } from "../platform/system-errors.ts";
import { whileUnamended } from "../store/amending.ts";
import { COURSE_FILE, type Course, readCourse } from "../store/course.ts";
import { RECORD_FILE, readRecord, workspaceOf } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { Transcript } from "../store/transcript.ts";
import { Workspace } from "../store/workspace.ts";
import { Budgets } from "./budgets.ts";
import type { Engine } from "./engine.ts";
import { LiveReplies } from "./live-replies.ts";
import { Reporter } from "./reporter.ts";
import { Resources } from "./resources.ts";
import type { Shift } from "./shift.ts";

/** One stretch of a study, from when the owner takes it up until it finishes, waits or stops. */
export class Run {
  readonly ctx: Context;
  readonly reporter: Reporter;
  readonly resources: Resources;
  readonly transcript: Transcript;
  readonly replies: LiveReplies;
  /** Model calls that have been sent and not yet answered, by key. */
  readonly asking = new Map<string, Promise<unknown>>();
  course: Course;
  private readonly budgets: Budgets;
  private readonly ending = new AbortController();
  private readonly startedAt = performance.now();
  private readonly earlierSeconds: number;
  private readonly pressHold: AsyncDisposable;
  private closed = false;

  private constructor(
    public record: StudyRecord,
    readonly workspace: Workspace,
    settings: Settings,
    shift: Shift,
    engine: Engine,
  ) {
    this.reporter = new Reporter(settings.home, record.id, (error) => this.ending.abort(explain(error)));
    this.ctx = {
      settings,
      signal: AbortSignal.any([shift.signal, this.ending.signal]),
      report: (progress) => this.reporter.progress(progress),
    };
    this.transcript = new Transcript(workspace.path);
    this.replies = new LiveReplies(settings, record.id);
    this.course = readCourse(workspace.path);
    this.earlierSeconds = record.seconds;
    const spent = { id: record.id, tokens: () => this.transcript.tokens, seconds: () => this.seconds() };
    this.budgets = new Budgets(settings, spent, (cause) => shift.stop(cause));
    this.resources = new Resources(this.ctx, engine, shift, this.budgets);
    this.pressHold = press.hold();
  }

  static async open(settings: Settings, shift: Shift, engine: Engine, id: string): Promise<Run> {
    return whileUnamended(settings.home, id, async () => {
      const record = readRecord(settings.home, id);
      const workspace = await Workspace.open(workspaceOf(settings.home, id), settings.apiKey);
      return new Run(record, workspace, settings, shift, engine);
    });
  }

  saveRecord(changes: Partial<StudyRecord> = {}): void {
    this.record = this.recordWith(changes);
    writeAtomic(join(this.workspace.path, RECORD_FILE), prettyJson(this.record));
  }

  /** The models that have answered as the author. Until a role has a model of its own, every call is the author's. */
  authors(): string[] {
    return this.transcript.modelsIn("author", ...(this.record.answered ? [] : OTHER_ROLES));
  }

  saveCourse(changes: Partial<Course>): void {
    this.course = { ...this.course, ...changes };
    writeAtomic(join(this.workspace.path, COURSE_FILE), prettyJson(this.course));
  }

  async commit(message: string): Promise<void> {
    this.requireOpen();
    this.saveRecord();
    await this.workspace.commit(message);
    await this.budgets.checkDisk();
  }

  /** The state is on disk only once it is committed. */
  commitState(state: StudyRecord["state"], message: string): Promise<void> {
    return this.workspace.commit(message, prettyJson(this.recordWith({ state })));
  }

  /** Ends whatever a stage left running. What arrives until that is done is still kept; nothing after it is. */
  async close(): Promise<void> {
    if (this.closed) return;
    this.budgets.close();
    this.replies.close();
    this.ending.abort(new Interrupted());
    try {
      await this.resources.close();
    } finally {
      this.closed = true;
      await this.pressHold[Symbol.asyncDispose]();
    }
  }

  /** After an abort, whatever a stage throws is only its echo. */
  causeOf(error: unknown): unknown {
    return this.ctx.signal.aborted && !this.closed ? this.ctx.signal.reason : error;
  }

  requireOpen(): void {
    if (this.closed) throw this.ctx.signal.reason;
  }

  private seconds(): number {
    return Math.round(this.earlierSeconds * 10 + (performance.now() - this.startedAt) / 100) / 10;
  }

  private recordWith(changes: Partial<StudyRecord>): StudyRecord {
    const record = { ...this.record, ...changes, tokens: this.transcript.tokens, seconds: this.seconds() };
    if (!record.answered && !record.model?.roles) return record;
    const players = OTHER_ROLES.map((role) => [role, this.transcript.modelsIn(role)] as const);
    return { ...record, answered: Object.fromEntries(players.filter(([, names]) => names.length > 0)) };
  }
}
