package browser_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	hunt = "hunt --seed 1 --tries 300"

	lostMark    = `.mark[data-status="lost"]`
	matchedMark = `.mark[data-status="matched"]`
)

func TestEveryCommandHasALegiblePage(t *testing.T) {
	for _, test := range []struct{ name, args, verdict, index string }{
		{"check", "check", "FAIL 5 cases", "ten shelves do not fit"},
		{"hunt", hunt, "FAIL", "cel accepts what webhook rejects at spec.shelves"},
		{"cover", "cover --cases cases/heat.yaml --min 100", "FAIL", "unpinned"},
		{"cover-unsound", "cover", "ERROR nothing was weakened", "ten shelves do not fit"},
		{"audit", "audit -f export.yaml", "FAIL", "Kiln crowded: create"},
		{"matrix", "check --kubernetes 1.25,1.34", "FAIL 5 cases on 2 versions", "Kubernetes 1.34"},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := pageOf(t, test.args)

			for _, scheme := range []string{"light", "dark"} {
				page := open(t, file, media("screen", scheme))
				page.keepPicture(test.name + "-" + scheme)

				page.shows("h1", test.verdict)
				page.shows("#index", test.index)
				page.shows("h1, #not-shown h2, #matrix h2", "", "Not shown", "Matrix")

				if isDark := call[float64](page, "brightness", "h1") < 0.1; isDark != (scheme == "dark") {
					t.Errorf("the page is not %s", scheme)
				}
				for _, probe := range []string{"badLinks", "faintTexts", "colourAlone"} {
					if found := call[[]string](page, probe); len(found) > 0 {
						t.Errorf("%s in %s: %q", probe, scheme, found)
					}
				}
			}

			narrow := open(t, file, chromedp.EmulateViewport(360, 700))
			narrow.keepPicture(test.name + "-narrow")
			if pixels := call[int](narrow, "overflow"); pixels > 0 {
				t.Errorf("the page is %d pixels too wide for a phone", pixels)
			}
		})
	}
}

func TestThePageTellsAllOfACheck(t *testing.T) {
	page := open(t, pageOf(t, "check"))

	page.shows("h2", "Not shown", "Matrix", "Source", "Differences and findings", "Gaps and waivers",
		"Other cases", "Appendix")
	page.shows(".closing", "webhook: 1 of 4 rejections matched, 1 lost, 1 unreached, 1 waived")
	page.shows("#matrix tbody tr", "cases/heat 3 0 ok ok ok", "cases/shelves 2 0 ok 1 fail 1 gap", "total")
	page.shows(".marked > pre", "at most 1300", "do not fit", "peat is banned", "cannot be changed", `== "wood"`)
	page.shows(".mark .badge", "matched", "lost", "waived", "unreached", "not compared")
	page.shows("#excuses tbody tr", "The controller turns a crowded kiln away.", "The schema knows only gas and wood.")

	page.shows("#index .sides > *", "patch: {spec: {shelves: 10}}", "webhook rejected spec.shelves: 10 do not fit",
		"cel fail accepted", "policy gap accepted")
	if !call[bool](page, "areSideBySide", "#index .sides > *") {
		t.Error("the request and the answers are not side by side")
	}

	const inAFold = "ListenAndServeTLS"
	if strings.Contains(page.shown("#source")[0], inAFold) {
		t.Error("source far from any rejection is not folded")
	}
	page.click(".fold:last-child summary")
	page.shows("#source", inAFold)
}

func TestAHuntsPageHasItsGapsAndTheCasesOfItsRejections(t *testing.T) {
	page := open(t, pageOf(t, hunt))

	page.shows("#excuses tbody tr", "The controller turns a crowded kiln away.", "The schema knows only gas and wood.")
	page.shows("#excuses thead", "kind tries reason", "message")

	page.do(chromedp.SendKeys(chromedp.CSS("#text"), "do not fit"))
	page.click(lostMark + ":not([hidden]) a")
	page.shows("#index :target .request", "shelves: 10")
}

func TestFiltering(t *testing.T) {
	page := open(t, pageOf(t, "check"))
	const items = "main [data-status]"
	everything := page.shown(items)

	page.do(chromedp.SendKeys(chromedp.CSS("#text"), "FIT shelves"))
	page.shows(items, "lost validate", "ten shelves do not fit")
	page.shows("h2", "Not shown", "Source", "Differences and findings")
	page.shows("#matches", "2 of")

	page.click(`#filter [value="fail"]`)
	page.shows(items, "ten shelves do not fit")

	page.click("#filter button")
	run(page, chromedp.Poll[bool](`document.querySelector("#filter button").hidden`))
	if got := page.shown(items); !slices.Equal(got, everything) {
		t.Errorf("once cleared, the page shows %q, want %q", got, everything)
	}

	page.click(`#filter [value="unreached"]`)
	page.click(`#filter [value="waived"]`)
	page.shows(items, "peat is banned", "cannot be changed")

	page.do(chromedp.SendKeys(chromedp.CSS("#text"), "porcelain"+kb.Enter))
	page.shows(items)
	page.shows("#matches", "Nothing")
	page.shows("h1", "FAIL")
}

func TestLinksLeadToWhatIsFilteredOut(t *testing.T) {
	page := open(t, pageOf(t, "check"), chromedp.EmulateViewport(1200, 500))
	page.click(`#filter [value="matched"]`)
	page.shows(".entry")

	for range 2 { // the second time, the address has the link already
		page.click(matchedMark + " a")
		page.shows(".entry", "the heat may not be 1301")
		page.shows(":target .answer", "webhook rejected", "cel rejected", "policy rejected")
		if !call[bool](page, "isInView", ":target") {
			t.Error("the case is not in view")
		}

		page.click(`#filter [value="lost"]`)
		page.shows(".entry")
	}

	page.click(matchedMark + " a")
	page.click(":target .request a")
	page.shows(":target", "kind: Kiln")

	page.click(`nav [href="#excuses"]`)
	page.shows("#excuses tbody tr", "crowded kiln", "gas and wood")
}

func TestAnAddressOpensItsCaseWhichLeadsBack(t *testing.T) {
	page := open(t, pageOf(t, "check"))
	address := run(page, chromedp.Evaluate[string](`document.querySelector('`+matchedMark+` a').href`))

	page.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	page.shows(":target .request", "heat: 1301")

	page.click(":target .shows a")
	if !call[bool](page, "isInView", matchedMark+":target") {
		t.Error("the rejection is not in view")
	}
}

func TestTheKeyboardAloneFiltersAndFollowsALink(t *testing.T) {
	page := open(t, pageOf(t, "check"))
	tabTo := func(selector string) {
		t.Helper()

		for range 30 {
			page.do(chromedp.KeyEvent(kb.Tab))
			if len(page.shown(selector+":focus-visible")) > 0 {
				return
			}
		}
		t.Fatalf("Tab does not reach %s", selector)
	}

	tabTo(`#filter [value="lost"]`)
	page.do(chromedp.KeyEvent(" "))
	page.shows("main [data-status]", "do not fit")

	tabTo(lostMark + " a")
	page.do(chromedp.KeyEvent(kb.Enter))
	page.shows(":target .request", "shelves: 10")

	tabTo(":target summary")
	page.do(chromedp.KeyEvent(kb.Enter))
	page.shows(":target .request")
}

func TestWithoutScripts(t *testing.T) {
	page := open(t, pageOf(t, "check"), withoutScripts())

	page.shows("#filter")
	page.shows(".request", "shelves: 10")

	page.click(matchedMark + " a")
	page.shows(":target .request", "heat: 1301")
}

func TestPrintIsLightAndHasEveryRequest(t *testing.T) {
	page := open(t, pageOf(t, "check"), media("print", "dark"))
	page.keepPicture("check-print")

	page.shows("nav, #text")
	page.shows("#others .entry", "the heat may not be 1301")
	page.shows(".request", "shelves: 10", "heat: 1301")
	if call[float64](page, "brightness", "h1") < 0.9 {
		t.Error("the paper is dark")
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = `</pre></script><img src=x onerror=alert(1)><a href='//127.0.0.1:1'>{{.}}&lt;`
	const odd = markup + `\u202e\a` // YAML and Go read these escapes, and the page writes them again

	dir := kilns(t)
	edit := func(name, from, to string) { write(t, dir, name, strings.ReplaceAll(read(t, dir, name), from, to)) }

	edit("main.go", "do not fit", odd)
	edit("main.go", "if k.Spec.Shelves > 9 {", "if k.Spec.Shelves > 9 { // \u202e"+markup)
	edit("cases/shelves.yaml", "ten shelves do not fit", `"`+odd+`"`)
	edit("cases/shelves.yaml", "{shelves: 10}", `{shelves: 10}, metadata: {annotations: {a: "`+odd+`"}}`)
	edit("unhook.yaml", "The schema knows only gas and wood.", `"`+odd+`"`)
	write(t, dir, `cases/"><img src=x>.yaml`, "base: _base.yaml\ncases: [{name: plain, expect: accepted}]\n")

	page := open(t, report(t, dir, "check"))

	for _, selector := range []string{lostMark, "#index .title", "#index .answer p", ".mark i"} {
		page.shows(selector, odd)
	}
	page.shows("#index .request", markup)
	page.shows("#source", `// \u202e`+markup)
	page.shows("#matrix", `"><img src=x>`)

	if elements := run(page, chromedp.Evaluate[int](`document.querySelectorAll("img, script").length`)); elements != 1 {
		t.Errorf("%d images and scripts, want the page's own script", elements)
	}
	if links := call[[]string](page, "badLinks"); len(links) > 0 {
		t.Errorf("there are links to %q", links)
	}
	if strings.ContainsAny(page.shown("body")[0], "\u202e\a") {
		t.Error("a control character is on the page")
	}
}

func TestThePolicyRunsNoOtherScript(t *testing.T) {
	page := open(t, pageOf(t, "check"))

	if call[bool](page, "runsForeignScript") {
		t.Error("it ran")
	}

	page.shows("h1", "FAIL") // the complaint comes before this answer
	if incidents := page.takeIncidents(); len(incidents) != 1 || !strings.Contains(incidents[0], "script-src") {
		t.Errorf("the browser said %q, want one complaint of the policy", incidents)
	}
}

// manyFailures returns the page of 1,400 cases that all fail, each with a request of 5 kB.
func manyFailures(t testing.TB) string {
	t.Helper()

	var cases strings.Builder
	cases.WriteString("base: _base.yaml\ncases:\n")
	for i := range 1400 {
		fmt.Fprintf(&cases, "  - {name: firing-%04d, expect: rejected, patch: {spec: {shelves: %d}, "+
			"metadata: {annotations: {log: %s}}}}\n", i, 10+i, strings.Repeat("hot", 1700))
	}

	dir := kilns(t)
	write(t, dir, "cases/shelves.yaml", cases.String())
	return report(t, dir, "check")
}

func TestManyCases(t *testing.T) {
	file := manyFailures(t)
	if size := len(read(t, file)); size > 4<<20 {
		t.Errorf("the page has %d bytes", size)
	}

	page := open(t, file)
	if listed, opened := len(page.shown("#index .entry")), len(page.shown(".request")); listed != 1400 || opened != 10 {
		t.Errorf("%d cases are listed and %d are open, want 1400 and 10", listed, opened)
	}

	page.do(chromedp.SendKeys(chromedp.CSS("#text"), "firing-1399"))
	page.click("#index .entry:not([hidden]) summary")
	page.shows(".answer", "1409 do not fit", "accepted", "accepted")
}

// BenchmarkManyCases includes the browser's layout.
func BenchmarkManyCases(b *testing.B) {
	page := open(b, manyFailures(b))

	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			page.do(chromedp.Reload())
		}
	})
	b.Run("filter and clear", func(b *testing.B) {
		for b.Loop() {
			for _, text := range []string{"firing-13", ""} {
				call[int](page, "filterBy", text)
			}
		}
	})
}
