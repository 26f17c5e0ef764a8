package shipped

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/proc"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

var errNoHelm = errors.New("helm is not on PATH")

// sourceComment is helm's note of the file that an object comes from, after the chart's name.
var sourceComment = regexp.MustCompile(`(?m)^# Source: [^/\n]*/(.*?)\r?$`)

// helm returns the objects that a chart installs, each placed in the file that helm names.
func (p *project) helm(ctx context.Context, c chart) ([]manifest.Object, error) {
	output, err := p.template(ctx, c)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errNoHelm
	}
	if err != nil {
		return nil, err
	}

	var target spec.Target
	comments := append(sourceComment.FindAllSubmatchIndex(output, -1), []int{len(output)})
	for i, at := range comments[:len(comments)-1] {
		name, text := path.Join(c.folder, string(output[at[2]:at[3]])), output[at[0]:comments[i+1][0]]

		if documents, err := source.Parse(name, text); len(documents) > 0 || err != nil {
			target.Manifests = append(target.Manifests, spec.Manifest{Path: name, Command: c.command(), Data: text})
		}
	}
	return manifest.Read(ctx, target) // for the release's namespace
}

// template returns what helm prints.
func (p *project) template(ctx context.Context, c chart) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()

	if c.missing != nil {
		scratch, err := os.MkdirTemp("", "unhook-chart-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(scratch) }() // it has little but links

		if err := p.standIn(c, scratch); err != nil {
			return nil, err
		}
		c.folder = scratch
	}

	command := c.command("--include-crds")
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = p.root
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+os.DevNull) // a chart must not look things up in the user's cluster

	return proc.Output(ctx, cmd, source.MaxFileSize)
}

// missingOf returns the names of the dependencies that a chart has neither as a folder nor as an archive.
func (p *project) missingOf(folder string, dependencies []source.Node) []string {
	entries, _ := os.ReadDir(p.path(path.Join(folder, "charts"))) // it need not have the folder
	names := lists.Map(dependencies, func(dependency source.Node) string { return dependency.Get("name").Text() })

	return lists.Filter(lists.Distinct(names), func(name string) bool {
		isIt := regexp.MustCompile(`^` + regexp.QuoteMeta(name) + `(-v?\d.*)?$`)
		return !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return isIt.MatchString(entry.Name()) })
	})
}

// standIn fills a folder with links to a chart's files, and an empty chart for each missing dependency.
// helm will not start without one, even if it is turned off, and most have nothing to do with the webhook.
func (p *project) standIn(c chart, folder string) error {
	errs := []error{os.Mkdir(filepath.Join(folder, "charts"), 0o755)}

	for _, inner := range []string{".", "charts"} {
		entries, _ := os.ReadDir(p.path(path.Join(c.folder, inner))) // it need not have charts
		for _, entry := range entries {
			if name := path.Join(inner, entry.Name()); name != "charts" {
				errs = append(errs, os.Symlink(p.path(path.Join(c.folder, name)), filepath.Join(folder, name)))
			}
		}
	}

	for i, name := range c.missing {
		empty := filepath.Join(folder, "charts", fmt.Sprint("missing-", i))
		metadata := fmt.Appendf(nil, "{apiVersion: v2, name: %q, version: 0.0.0}", name)
		errs = append(errs, os.Mkdir(empty, 0o755), os.WriteFile(filepath.Join(empty, "Chart.yaml"), metadata, 0o644))
	}
	return errors.Join(errs...)
}
