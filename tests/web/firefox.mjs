// The tests of the pages in one process, since Firefox is slow to start.

import "./editing.test.mjs";
import "./phone.test.mjs";
import "./review.test.mjs";
import "./html.test.mjs";
import "./page.test.mjs";
