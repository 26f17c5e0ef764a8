package scaffold

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/proc"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// chart is a Helm chart in the project.
type chart struct {
	folder string
	// switches are the values that turn its webhook on and off.
	switches []string
}

// addCharts adds them all, since a project may have one chart for its CRDs and another for its webhook.
func (p *project) addCharts(ctx context.Context, folders []string, inFiles []manifest.Object) {
	for _, folder := range folders {
		c := chart{folder: folder, switches: webhookSwitches(filepath.Join(p.dir, folder, "values.yaml"))}

		if err := p.addChart(ctx, c); err != nil {
			p.advise("The templates of the chart in %s were passed over, since helm failed: %s", folder, err)
			p.addFiles(lists.Filter(inFiles, isInFolder(c.crdFolder())))
		}
	}
}

// crdFolder holds CRDs that are no templates.
func (c chart) crdFolder() string { return path.Join(c.folder, "crds") }

// command returns the one that prints the chart, with its webhook on or off.
func (c chart) command(webhookOn bool, flags ...string) []string {
	folder := "./" + c.folder
	if c.folder == "." {
		folder = "."
	}

	command := []string{"helm", "template", "release", folder}
	for _, key := range c.switches {
		command = append(command, fmt.Sprintf("--set=%s=%t", key, webhookOn))
	}
	return append(append(command, flags...), "--include-crds")
}

func (p *project) addChart(ctx context.Context, c chart) error {
	withWebhook, err := p.render(ctx, c, true)
	if err != nil {
		return err
	}

	p.found("a Helm chart, in %s", c.folder)
	added := p.add(withWebhook)
	needed := lists.Filter(added, p.outlivesWebhook)

	withoutWebhook, err := p.render(ctx, c, false)
	switch {
	case err != nil || slices.ContainsFunc(withoutWebhook, isRegistration):
		// No value turns the webhook off, so the candidate is the chart's other files.
		p.addChartFiles(c, needed)
	case len(needed) > 0 || slices.ContainsFunc(withoutWebhook, isPolicy):
		p.addCandidate(spec.Manifest{Command: c.command(false)})
	}
	return nil
}

// addChartFiles adds to the candidate just the files of a chart that have these objects.
func (p *project) addChartFiles(c chart, objects []manifest.Object) {
	var flags []string
	for _, object := range objects {
		if isInFolder(c.crdFolder())(object) {
			p.addCandidate(spec.Manifest{Path: c.crdFolder()})
		} else {
			flags = append(flags, "--show-only="+strings.TrimPrefix(object.Node.File, c.folder+"/"))
		}
	}

	if len(flags) > 0 {
		p.addCandidate(spec.Manifest{Command: c.command(true, lists.Distinct(flags)...)})
	}
}

// sourceComment is helm's note of the file that an object comes from, after the chart's name.
var sourceComment = regexp.MustCompile(`(?m)^# Source: [^/\n]*/(.*?)\r?$`)

// render returns the objects that helm prints, each placed in the file that helm names.
func (p *project) render(ctx context.Context, c chart, webhookOn bool) ([]manifest.Object, error) {
	output, err := p.runHelm(ctx, c.command(webhookOn))
	if err != nil {
		return nil, err
	}

	var objects []manifest.Object
	comments := sourceComment.FindAllSubmatchIndex(output, -1)
	for i, at := range comments {
		start, end := at[0], len(output)
		if i+1 < len(comments) {
			end = comments[i+1][0]
		}
		name := path.Join(c.folder, string(output[at[2]:at[3]]))

		parsed, err := parse(name, output[start:end])
		if err != nil {
			return nil, err
		}
		objects = append(objects, parsed...)
	}
	return objects, nil
}

func (p *project) runHelm(ctx context.Context, command []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = p.dir
	// A chart must not look things up in the user's cluster.
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+os.DevNull)

	return proc.Output(ctx, cmd, source.MaxFileSize)
}

// webhookSwitch matches such values as webhook.enabled, admissionWebhooks.create and manager.enableWebhook.
var webhookSwitch = regexp.MustCompile(
	`(?i)^([\w-]+\.)*([\w-]*webhooks?\.(enabled?|create)|enable[_-]?webhooks?|webhooks?[_-]?enabled)$`)

func webhookSwitches(valuesFile string) []string {
	documents, _ := source.Files{}.Read(valuesFile) // a chart needs no values

	var keys []string
	for _, document := range documents {
		keys = append(keys, booleanKeys("", document)...)
	}
	return lists.Filter(keys, webhookSwitch.MatchString)
}

// booleanKeys returns the dotted key of each boolean in a node, which is itself at key.
func booleanKeys(key string, node source.Node) []string {
	if node.Text() == "true" || node.Text() == "false" {
		return []string{key}
	}

	entries, _ := node.Entries() // helm reports the mistakes in its values

	var keys []string
	for _, entry := range entries {
		keys = append(keys, booleanKeys(wording.Join(".", key, entry.Key), entry.Value)...)
	}
	return keys
}
