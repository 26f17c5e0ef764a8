package browser_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const (
	root     = "../.."
	patience = 2 * time.Minute
)

var screenshots = flag.String("screenshots", "", "a `folder` in which to keep pictures of the pages")

// What all the tests share.
var (
	scratch string
	browser context.Context
	// pages holds the file of each page that was made, by its command line.
	pages = map[string]string{}
)

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	scratch, err = os.MkdirTemp("", "unhook-browser-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	build := exec.Command("go", "build", "-C", root, "-o", filepath.Join(scratch, "unhook"), "./hack/unhook")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building unhook: %w\n%s", err, output)
	}

	// chromedp turns the sandbox off for root alone, for whom Chromium does not start with it.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.StartTimeout(patience))
	if path := os.Getenv("CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}

	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	browser, stop = chromedp.NewContext(allocator)
	defer stop()

	if err := chromedp.Do(browser); err != nil {
		return fmt.Errorf("no browser started; install Chromium, or name one in $CHROMIUM: %w", err)
	}

	m.Run() // its status is that of the process
	return nil
}

func must(t testing.TB, err error) {
	t.Helper()

	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path ...string) string {
	t.Helper()

	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func write(t testing.TB, dir, name, content string) {
	t.Helper()

	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
}

// kilns lays out a project whose webhook has a rejection that is matched, one that is lost,
// one that is waived and one that is unreached, and a default that is not compared.
func kilns(t testing.TB) string {
	t.Helper()

	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/kilns")))

	for _, name := range []string{"crd.yaml", "webhook.yaml", "policy.yaml", "cases/_base.yaml"} {
		write(t, dir, name, read(t, root, "internal/fixture/project", name))
	}
	write(t, dir, "main.go", read(t, root, "internal/fixture/testdata/strict/main.go"))
	write(t, dir, "go.mod", "module example.com/kilns\n\ngo 1.26.0\n")

	return dir
}

// report runs unhook in dir, and returns the file of its page.
func report(t testing.TB, dir, args string) string {
	t.Helper()

	folder, err := os.MkdirTemp(scratch, "page ")
	must(t, err)
	file := filepath.Join(folder, "report.html")

	command := exec.Command(filepath.Join(scratch, "unhook"), append(strings.Fields(args), "--report", "html="+file)...)
	command.Dir = dir

	output, _ := command.CombinedOutput() // most of these runs fail, as they should
	if _, err := os.Stat(file); err != nil {
		t.Fatalf("unhook %s wrote no page:\n%s", args, output)
	}
	return file
}

// pageOf returns the page of a command on the kilns as they are.
func pageOf(t testing.TB, args string) string {
	t.Helper()

	if pages[args] == "" {
		pages[args] = report(t, kilns(t), args)
	}
	return pages[args]
}

// tab is a page in the browser.
type tab struct {
	t   testing.TB
	ctx context.Context
	url string

	mu sync.Mutex
	// incidents are requests other than that for the page, exceptions, and what the browser complains of.
	incidents []string
}

// open shows a file in a wide window, after any steps. The test fails if the page has any incident.
func open(t testing.TB, file string, before ...chromedp.Action[chromedp.Void]) *tab {
	t.Helper()

	b := &tab{t: t, url: (&url.URL{Scheme: "file", Path: file}).String()}

	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithListener(b.hear))
	b.ctx = ctx
	giveUp := time.AfterFunc(patience, closeTab) // or a wait for an element would last for ever
	t.Cleanup(func() {
		incidents := b.takeIncidents()
		giveUp.Stop()
		closeTab()

		for _, incident := range incidents {
			t.Errorf("in the browser: %s", incident)
		}
	})

	b.do(chromedp.EmulateViewport(1200, 900))
	b.do(before...)
	b.do(chromedp.Navigate(b.url))
	return b
}

func (b *tab) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()

	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if event.Request.URL != b.url {
			b.incidents = append(b.incidents, "a request for "+event.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		b.incidents = append(b.incidents, "an exception: "+event.ExceptionDetails.Text)
	case *log.EventEntryAdded:
		b.incidents = append(b.incidents, event.Entry.Text)
	}
}

func (b *tab) takeIncidents() []string {
	b.mu.Lock()
	defer b.mu.Unlock()

	taken := b.incidents
	b.incidents = nil
	return taken
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()

	must(b.t, chromedp.Do(b.ctx, steps...))
}

func run[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()

	result, err := chromedp.Run(b.ctx, action)
	must(b.t, err)
	return result
}

// call returns the result of a function of testdata/probes.js.
func call[T any](b *tab, function string, args ...string) T {
	b.t.Helper()

	var quoted []string
	for _, arg := range args {
		quoted = append(quoted, fmt.Sprintf("%+q", arg))
	}

	script := fmt.Sprintf("{%s\n%s(%s)}", read(b.t, "testdata/probes.js"), function, strings.Join(quoted, ", "))
	return run(b, chromedp.Evaluate[T](script))
}

// shown returns the text of each element that a reader can see.
func (b *tab) shown(selector string) []string {
	b.t.Helper()

	return call[[]string](b, "shown", selector)
}

// shows fails unless the elements that can be seen are as many as texts, and each has its text.
func (b *tab) shows(selector string, texts ...string) {
	b.t.Helper()

	if got := b.shown(selector); !slices.EqualFunc(got, texts, strings.Contains) {
		b.t.Errorf("%s shows %q, want %q", selector, got, texts)
	}
}

// click uses the mouse, on an element that must be there already.
func (b *tab) click(selector string) {
	b.t.Helper()

	if len(b.shown(selector)) == 0 {
		b.t.Fatalf("there is no %s to click", selector)
	}
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// media emulates "screen" or "print", and a reader's choice of "light" or "dark".
func media(kind, scheme string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Media: kind, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		return err
	})
}

func withoutScripts() chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		off := emulation.SetScriptExecutionDisabledParams{Value: true}
		_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, off)
		return err
	})
}

// keepPicture saves the whole page, if pictures were asked for.
func (b *tab) keepPicture(name string) {
	b.t.Helper()

	if *screenshots != "" {
		write(b.t, *screenshots, name+".png", string(run(b, chromedp.FullScreenshot(100))))
	}
}
