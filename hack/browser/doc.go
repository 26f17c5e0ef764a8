// Package browser tests the HTML report in headless Chromium, which must be on PATH or named by $CHROMIUM.
//
// Its tests run the unhook command on the kilns, and open what it writes from a file, as a reader does.
// With -screenshots FOLDER they keep a picture of each command's page.
package browser
