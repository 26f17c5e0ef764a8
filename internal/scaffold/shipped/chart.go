package shipped

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/wording"
)

// chart is a Helm chart, and how to render it.
type chart struct {
	folder, release string
	values          values
	// missing are the charts that it depends on, and that nobody has fetched.
	missing []string
	// flags turn its webhook and its CRDs on, and give it the values that it requires.
	flags []string
}

func (c chart) with(flags ...string) chart {
	c.flags = lists.Distinct(slices.Concat(c.flags, flags))
	return c
}

// command prints the chart. Webhooks often pass over kube-system and default, so it has a namespace of its own.
func (c chart) command(flags ...string) []string {
	folder := c.folder
	if !filepath.IsAbs(folder) && folder != "." {
		folder = "./" + folder // or else helm takes it for a repository's chart
	}

	namespace := strings.TrimSuffix(c.release, "-system") + "-system"
	return slices.Concat([]string{"helm", "template", c.release, folder, "--namespace=" + namespace}, c.flags, flags)
}

// renderChart renders a chart with its webhook and its CRDs turned on.
func (p *project) renderChart(ctx context.Context, o origin) *rendering {
	files := lists.Filter(p.files, func(f *file) bool { return p.chartOf(f.name) == o.name })

	return p.once(o, func(r *rendering) bool {
		c := p.openChart(o.name)
		templates := lists.Filter(files, holding(registrations))
		guards := set(p.guardsOf(templates, c.values), true)

		if err := p.turnWebhookOn(ctx, r, c, len(templates) > 0, guards); err != nil {
			if c.missing != nil && !errors.Is(err, errNoHelm) {
				err = fmt.Errorf("it needs %s, which `helm dependency build` fetches", few(c.missing))
			}
			p.fail(o.name, files, err)
			return false
		}
		if len(templates) > 0 && !r.has(IsRegistration) {
			p.fail(o.name, templates, errors.New("no value was found that turns its webhook on"))
		}

		p.turnCRDsOn(ctx, r)
		if len(r.chart.flags) > 0 {
			r.guesses = append(r.guesses, "the chart in "+o.name+" is installed with "+strings.Join(r.chart.flags, " "))
		}
		if c.missing != nil {
			r.lacks = append(r.lacks, fmt.Sprintf("%s, on which %s depends: not fetched", few(c.missing), o.name))
		}
		p.findOptionalHooks(ctx, r, guards)
		return true
	})
}

// turnWebhookOn tries likely values, the fewest first, until the chart has a registration.
func (p *project) turnWebhookOn(ctx context.Context, r *rendering, c chart, hasWebhook bool, guards []string) error {
	attempts := []chart{c}
	if hasWebhook {
		on := c.with(set(c.values.off(webhookSwitch), true)...)
		certified := on.with(set(c.values.off(certManagerSwitch), true)...)
		certified = certified.with("--api-versions=cert-manager.io/v1")
		attempts = []chart{on, certified, on.with(guards...), certified.with(guards...), c}
	}
	attempts = slices.CompactFunc(attempts, func(a, b chart) bool { return slices.Equal(a.flags, b.flags) })

	var firstErr error
	rendered := false
	for _, attempt := range attempts {
		filled, objects, err := p.helmWithRequired(ctx, attempt)
		firstErr = cmp.Or(firstErr, err)

		isOn := slices.ContainsFunc(objects, IsRegistration)
		if err == nil && (isOn || !rendered) {
			r.chart, r.objects, rendered = filled, objects, true
		}
		if isOn || errors.Is(err, errNoHelm) {
			break
		}
	}

	if rendered && (firstErr == nil || r.has(IsRegistration)) {
		return nil
	}
	return firstErr
}

// turnCRDsOn tries one value at a time, since a chart may refuse its old one beside its new one.
func (p *project) turnCRDsOn(ctx context.Context, r *rendering) {
	for _, flag := range set(r.chart.values.off(crdSwitch), true) {
		if r.has(IsCRD) {
			return
		}
		if objects, err := p.helm(ctx, r.chart.with(flag)); err == nil && slices.ContainsFunc(objects, IsCRD) {
			r.chart, r.objects = r.chart.with(flag), objects
		}
	}
}

// findOptionalHooks looks for webhooks that the chart has only with a feature that is off.
func (p *project) findOptionalHooks(ctx context.Context, r *rendering, guards []string) {
	guards = lists.Filter(guards, func(flag string) bool {
		return !slices.Contains(r.chart.flags, flag) && !strings.Contains(strings.ToLower(flag), "cert")
	})
	if guards == nil {
		return
	}

	objects, _ := p.helm(ctx, r.chart.with(guards...)) // a chart may refuse them together
	if more := len(hooksOf(objects)) - len(hooksOf(r.objects)); more > 0 {
		r.lacks = append(r.lacks,
			wording.Count(more, "webhook")+" that the chart in "+r.name+" has only with "+few(guards))
	}
}

// helmWithRequired gives a placeholder to each value that the chart stops for, and returns the chart with those.
func (p *project) helmWithRequired(ctx context.Context, c chart) (chart, []manifest.Object, error) {
	for {
		objects, err := p.helm(ctx, c)
		if err == nil {
			return c, objects, nil
		}

		filled := c.with(p.placeholdersFor(c, err)...)
		if len(filled.flags) == len(c.flags) {
			return c, nil, err
		}
		c = filled
	}
}
