package shipped

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// layoutFolders say where manifests are kept, and not whose they are.
var layoutFolders = strings.Fields(`config configs base bases overlays standalone components crd crds deploy
	deployment deployments install manifests kustomize k8s chart charts helm webhook webhooks`)

// giveNames names each component for its folder, unless it has the name of its workload.
func giveNames(components []*Component) {
	taken := map[string]bool{}

	for _, c := range components {
		folders := slices.DeleteFunc(strings.Split(c.Folder, "/"), func(name string) bool {
			return slices.Contains(layoutFolders, name) || strings.HasPrefix(name, "default")
		})
		if from := c.origin(); from.tool == byHelm && from.name == c.Folder {
			folders = []string{from.chart.release}
		}
		name := cmp.Or(slug(c.Name), slug(path.Join(folders...)), "webhook")

		c.Name = name
		for n := 2; taken[c.Name]; n++ {
			c.Name = fmt.Sprint(name, "-", n)
		}
		taken[c.Name] = true
	}
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slug returns text in the letters that both a file's name and an object's may have.
func slug(text string) string {
	return strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(text), "-"), "-")
}
