// Package scaffold finds a project's CRDs, registrations, policies and samples,
// and writes its first suite.
//
// It reads kubebuilder's config folder if that has a CRD, or else the Helm charts, or else every manifest.
// The suite's baseline is the webhook with a frozen copy of those, and its candidate
// the project's own files without the registrations.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/unhook/unhook/internal/lists"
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
	// program is nil if the webhook's was not found.
	program *program
	summary Summary
}

func (p *project) found(format string, args ...any) {
	p.summary.Found = append(p.summary.Found, fmt.Sprintf(format, args...))
}

func (p *project) advise(format string, args ...any) {
	p.summary.Next = append(p.summary.Next, fmt.Sprintf(format, args...))
}

func (p *project) having(is func(manifest.Object) bool) []manifest.Object {
	return lists.Filter(p.objects, is)
}

func (p *project) has(is func(manifest.Object) bool) bool { return slices.ContainsFunc(p.objects, is) }

// file is one to write. Its path is within the project.
type file struct{ path, content string }

// Write writes a suite for the project in dir. If any file is in the way, it
// writes none. engine tells which samples the CRDs accept.
func Write(ctx context.Context, dir string, engine spec.Engine) (Summary, error) {
	if err := checkFolder(dir); err != nil {
		return Summary{}, err
	}

	p := &project{dir: dir}
	inFiles, charts, err := p.walk()
	if err != nil {
		return Summary{}, err
	}
	if err := p.discover(ctx, inFiles, charts); err != nil {
		return Summary{}, err
	}

	files, err := p.files(ctx, engine, inFiles)
	if err != nil {
		return Summary{}, err
	}
	p.adviseNextSteps()

	p.summary.Wrote, err = createAll(dir, files)
	return p.summary, err
}

func checkFolder(dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; name the project's", dir)
	}

	for _, name := range []string{suiteFile, "unhook.yml", "unhook.json"} {
		suite := filepath.Join(dir, name)
		if _, err := os.Lstat(suite); err == nil {
			return inTheWay(suite)
		}
	}
	return nil
}

func inTheWay(name string) error {
	return fmt.Errorf("%s exists, and init overwrites nothing; move it away to start again", name)
}

// files returns all that is to be written, the suite first. Samples are sought among inFiles too.
func (p *project) files(ctx context.Context, engine spec.Engine, inFiles []manifest.Object) ([]file, error) {
	files, err := p.caseFiles(ctx, engine, slices.Concat(inFiles, p.objects))
	if err != nil {
		return nil, err
	}

	if p.has(isRegistration) {
		baseline, err := p.baseline()
		if err != nil {
			return nil, err
		}
		files = append(files, baseline)
	}

	suite, err := p.suite()
	if err != nil {
		return nil, err
	}
	return append([]file{suite}, files...), nil
}

func (p *project) adviseNextSteps() {
	check := "unhook check"
	if p.dir != "." {
		check += " " + p.dir
	}

	switch {
	case !p.has(isRegistration):
		p.advise("No webhook is registered, so the suite is a plain validation test.")
	case p.program == nil:
		p.advise("The webhook's program was not found. Uncomment its target in %s, and fill in the command.", suiteFile)
	default:
		p.found("the webhook's program, in %s", p.program.folder)
		p.advise("Read the webhook's command in %s. It will run as you, with no sandbox.", suiteFile)
		if p.program.needsCluster || p.has(hasConversionWebhook) {
			check += " --engine envtest"
		}
	}

	p.advise("Run `%s`.", check)
	p.advise("Add a case for each rule to %s; `unhook check --update` fills in the answers.", casesFolder)
}

// createAll writes all of the files, or none, and returns their names.
func createAll(dir string, files []file) ([]string, error) {
	var created []string
	for _, f := range files {
		name := filepath.Join(dir, f.path)

		if err := create(name, f.content); err != nil {
			return nil, errors.Join(err, errors.Join(lists.Map(created, os.Remove)...))
		}
		created = append(created, name)
	}
	return created, nil
}

// create writes a new file, and leaves none after an error.
func create(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}

	out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return inTheWay(name)
	}
	if err != nil {
		return err
	}

	_, writeErr := out.WriteString(content)
	if err := errors.Join(writeErr, out.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
