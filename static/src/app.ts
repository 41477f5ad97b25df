import { startCaveats } from "./caveats";
import { startColumn } from "./column";
import { startCompare } from "./compare";
import { startEditors } from "./editor/editor";
import { startFiles } from "./files";
import { startFragmentLinks } from "./fragment";
import { startGrip } from "./grip";
import { startHistory } from "./history";
import { startKeys } from "./keys";
import { startLearn } from "./learn";
import { startLibrary } from "./library";
import { startLiveForm } from "./live";
import { startLookup } from "./lookup";
import { startMenus } from "./menus";
import { startSelection } from "./selection";
import { startShare } from "./share";
import { startSteps } from "./steps";

startFragmentLinks();
// A page has at most one live form, whose fields are its whole state.
const form = document.querySelector<HTMLFormElement>("form[data-live]");
if (form) {
  startLiveForm(form);
  startEditors(form);
  startFiles(form);
  startSelection(form);
  startMenus(form);
  startGrip();
  startShare(form);
  startCompare(form);
  startLookup(form);
  startLearn(form);
  startLibrary(form);
  startSteps(form);
  startCaveats();
  startColumn();
}
startKeys();
startHistory(form);
document.documentElement.dataset.ready = "";
