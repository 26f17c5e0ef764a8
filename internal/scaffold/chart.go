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

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/proc"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// fromCharts reports whether the charts gave a CRD. A project may have one chart for its CRDs, and another for its webhook.
func (p *project) fromCharts(ctx context.Context, charts []string, written []manifest.Object) bool {
	for _, chart := range charts {
		if err := p.fromChart(ctx, chart); err != nil {
			p.Next = append(p.Next, fmt.Sprintf("The templates of the chart in %s were passed over, since helm failed: %s", chart, err))
			p.fromFiles(slices.DeleteFunc(slices.Clone(written), func(object manifest.Object) bool {
				return !strings.HasPrefix(object.Node.File, path.Join(chart, "crds")+"/")
			}))
		}
	}
	return len(p.having(isCRD)) > 0
}

func (p *project) fromChart(ctx context.Context, chart string) error {
	switches := webhookSwitches(filepath.Join(p.dir, chart, "values.yaml"))
	command := func(webhook string, more ...string) []string {
		words := []string{"helm", "template", "release", "./" + chart}
		if chart == "." {
			words[3] = "."
		}
		for _, key := range switches {
			words = append(words, "--set="+key+"="+webhook)
		}
		return append(words, more...)
	}
	on, err := p.render(ctx, chart, command("true", "--include-crds"))
	if err != nil {
		return err
	}
	p.Found = append(p.Found, "a Helm chart, in "+chart)
	known := len(p.objects)
	p.add(on)
	kept := slices.DeleteFunc(slices.Clone(p.objects[known:]), func(object manifest.Object) bool { return !p.outlivesWebhook(object) })
	if off, err := p.render(ctx, chart, command("false", "--include-crds")); err == nil && !slices.ContainsFunc(off, isRegistration) {
		if len(kept) > 0 || slices.ContainsFunc(off, isPolicy) {
			p.addCandidate(spec.Manifest{Command: command("false", "--include-crds")})
		}
		return nil
	}
	// No value turns the webhook off, so the candidate is the chart's other files.
	var only []string
	for _, object := range kept {
		within := strings.TrimPrefix(object.Node.File, strings.TrimPrefix(chart+"/", "./"))
		if strings.HasPrefix(within, "crds/") {
			p.addCandidate(spec.Manifest{Path: path.Join(chart, "crds")})
		} else if !slices.Contains(only, "--show-only="+within) {
			only = append(only, "--show-only="+within)
		}
	}
	if len(only) > 0 {
		p.addCandidate(spec.Manifest{Command: command("true", append(only, "--include-crds")...)})
	}
	return nil
}

var sourceComment = regexp.MustCompile(`(?m)^# Source: [^/\n]*/(.*?)\r?$`)

// render returns the objects that helm prints, each placed in the file that it names.
func (p *project) render(ctx context.Context, chart string, command []string) ([]manifest.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = p.dir
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+os.DevNull) // a chart must not look things up in the user's cluster
	output, err := proc.Output(ctx, cmd, source.MaxFileSize)
	if err != nil {
		return nil, err
	}
	var objects []manifest.Object
	sources := sourceComment.FindAllSubmatchIndex(output, -1)
	for i, at := range sources {
		end := len(output)
		if i+1 < len(sources) {
			end = sources[i+1][0]
		}
		parsed, err := parse(path.Join(chart, string(output[at[2]:at[3]])), output[at[0]:end])
		if err != nil {
			return nil, err
		}
		objects = append(objects, parsed...)
	}
	return objects, nil
}

var webhookSwitch = regexp.MustCompile(`(?i)^([\w-]+\.)*([\w-]*webhooks?\.(enabled?|create)|enable[_-]?webhooks?|webhooks?[_-]?enabled)$`)

// webhookSwitches returns the values that turn a chart's webhook on and off.
func webhookSwitches(file string) (keys []string) {
	var visit func(key string, node source.Node)
	visit = func(key string, node source.Node) {
		if (node.Text() == "true" || node.Text() == "false") && webhookSwitch.MatchString(key) {
			keys = append(keys, key)
		}
		entries, _ := node.Entries() // helm reports the mistakes in its values
		for _, entry := range entries {
			visit(strings.TrimPrefix(key+"."+entry.Key, "."), entry.Value)
		}
	}
	documents, _ := source.Files{}.Read(file) // a chart needs no values
	for _, document := range documents {
		visit("", document)
	}
	return keys
}
