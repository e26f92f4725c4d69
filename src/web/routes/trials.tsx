import { TrialsPage } from "../../../views/trials/list.tsx";
import { TrialPage } from "../../../views/trials/trial.tsx";
import { studyPage } from "../files/study-page.ts";
import type { App } from "../pages.tsx";
import { trialView } from "../trials/detail.ts";
import { trialList } from "../trials/list.ts";

export function trialRoutes(app: App): void {
  studyPage(app, "/trials", trialList, (list) => <TrialsPage {...list} />);
  studyPage(app, "/trials/:key", trialView, (trial) => <TrialPage {...trial} />);
}
