import { expect, test } from "bun:test";
import { press } from "../../src/paper/press.ts";
import { REHEARSAL } from "../../src/paper/rehearsal.ts";
import { typeset, Unsettable } from "../../src/paper/render.ts";
import { childrenRunning } from "../support/children.ts";
import { emptyDocument, fact, figure, intervals, paragraph } from "./sample.ts";

const workers = () => childrenRunning("__worker\0press");

test("a held press gives the same bytes and the same blame, outlives its worker, and leaves no process", async () => {
  const sound = emptyDocument({ opening: [paragraph(20), figure("sound", intervals(2, "difference"))] });
  const endless = { ...intervals(1, "difference"), band: fact(Number.POSITIVE_INFINITY) };
  const faulty = emptyDocument({ opening: [figure("faulty", endless)] });
  const [rendering, blamed] = [await typeset(sound), await typeset(faulty).catch((error) => error)];
  expect(blamed).toBeInstanceOf(Unsettable);
  expect(workers()).toEqual([]);
  {
    await using _ = press.hold();
    const refused = await typeset(faulty).catch((error) => error);
    expect(refused).toBeInstanceOf(Unsettable);
    expect([refused.message, refused.remedy, refused.element]).toEqual([blamed.message, blamed.remedy, blamed.element]);
    expect(workers()).toHaveLength(1);
    for (const pid of workers()) process.kill(pid, "SIGKILL");
    expect(await typeset(sound)).toEqual(rendering);
    expect(workers()).toHaveLength(1);
    expect(await typeset(sound)).toEqual(rendering);
    expect((await typeset(emptyDocument({ opening: [paragraph(3)] }))).files["paper.md"]).not.toEqual(
      rendering.files["paper.md"],
    );
  }
  expect(workers()).toEqual([]);
});

test("a press that was warmed uses that worker, and ends it even if nothing was set", async () => {
  press.warm();
  expect(workers()).toEqual([]);
  for (const sets of [true, false]) {
    {
      await using _ = press.hold();
      press.warm();
      const warmed = workers();
      expect(warmed).toHaveLength(1);
      if (sets) await typeset(emptyDocument({ opening: [paragraph(2)] }));
      expect(workers()).toEqual(warmed);
    }
    expect(workers()).toEqual([]);
  }
});

test("the rehearsal can be set, and changes no byte of the paper after it", async () => {
  const paper = emptyDocument({ opening: [paragraph(20), figure("sound", intervals(2, "difference"))] });
  expect(Object.keys((await typeset(REHEARSAL)).files)).toContain("figures/figure-3.pdf");
  const setAfter = async (first: () => void) => {
    await using _ = press.hold();
    first();
    return await typeset(paper);
  };
  expect(await setAfter(() => press.warm())).toEqual(await setAfter(() => {}));
});
