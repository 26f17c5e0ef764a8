// Package scaffold finds a project's CRDs, registrations, policies and samples,
// and writes its first suite.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// Where the files go, within the project.
const (
	suiteFile    = "unhook.yaml"
	baselineFile = "test/admission/baseline.yaml"
	casesFolder  = "test/admission/cases"
)

// Summary is what there is to tell the user, in lines.
type Summary struct {
	Found, Wrote, Next []string
}

// project is what was found in a folder. Its paths are relative to dir.
type project struct {
	dir string
	// objects are those that the project ships, with its webhook on.
	objects []manifest.Object
	// candidate is what it would ship with no webhook.
	candidate []spec.Manifest
	program   *program
	Summary
}

type file struct{ path, content string }

// Write writes a suite for the project in dir. If any file is in the way, it
// writes none. engine tells which samples the CRDs accept.
func Write(ctx context.Context, dir string, engine spec.Engine) (Summary, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Summary{}, fmt.Errorf("%s is not a folder; name the project's", dir)
	}
	for _, name := range []string{suiteFile, "unhook.yml", "unhook.json"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return Summary{}, inTheWay(filepath.Join(dir, name))
		}
	}
	p := &project{dir: dir}
	written, charts, err := p.walk()
	if err != nil {
		return Summary{}, err
	}
	if err := p.discover(ctx, written, charts); err != nil {
		return Summary{}, err
	}
	p.describe()
	files, err := p.cases(ctx, engine, slices.Concat(written, p.objects))
	if err != nil {
		return Summary{}, err
	}
	if len(p.having(isRegistration)) > 0 {
		baseline, err := p.baseline()
		if err != nil {
			return Summary{}, err
		}
		p.program, files = findProgram(dir, p.having(isRegistration)), append(files, baseline)
	}
	suite, err := p.suite()
	if err != nil {
		return Summary{}, err
	}
	p.advise()
	err = p.create(append([]file{suite}, files...))
	return p.Summary, err
}

func inTheWay(path string) error {
	return fmt.Errorf("%s exists, and init overwrites nothing; move it away to start again", path)
}

// create writes all of the files, or none.
func (p *project) create(files []file) (err error) {
	var made []string
	defer func() {
		for _, path := range made {
			if err != nil {
				err = errors.Join(err, os.Remove(path))
			}
		}
	}()
	for _, f := range files {
		path := filepath.Join(p.dir, f.path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			return inTheWay(path)
		} else if err != nil {
			return err
		}
		made = append(made, path)
		_, err = out.WriteString(f.content)
		if err = errors.Join(err, out.Close()); err != nil {
			return err
		}
	}
	p.Wrote = made
	return nil
}

func (p *project) having(is func(manifest.Object) bool) []manifest.Object {
	return slices.DeleteFunc(slices.Clone(p.objects), func(object manifest.Object) bool { return !is(object) })
}

func (p *project) describe() {
	for _, is := range []func(manifest.Object) bool{isCRD, isRegistration, isPolicy} {
		for _, object := range p.having(is) {
			p.Found = append(p.Found, fmt.Sprintf("%s, in %s", object, object.Node.File))
		}
	}
}

func (p *project) advise() {
	check := []string{"unhook", "check"}
	if p.dir != "." {
		check = append(check, p.dir)
	}
	switch {
	case len(p.having(isRegistration)) == 0:
		p.Next = append(p.Next, "No webhook is registered, so the suite is a plain validation test.")
	case p.program == nil:
		p.Next = append(p.Next, "The webhook's program was not found. Uncomment its target in "+suiteFile+", and fill in the command.")
	default:
		p.Found = append(p.Found, "the webhook's program, in "+p.program.folder)
		p.Next = append(p.Next, "Read the webhook's command in "+suiteFile+". It will run as you, with no sandbox.")
		if p.program.needsCluster || slices.ContainsFunc(p.having(isCRD), converts) {
			check = append(check, "--engine", "envtest")
		}
	}
	p.Next = append(p.Next, "Run `"+strings.Join(check, " ")+"`.", "Add a case for each rule to "+casesFolder+"; `unhook check --update` fills in the answers.")
}
