package shipped

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
)

// values are a chart's booleans, by their dotted keys.
type values map[string]bool

var (
	// webhookSwitch matches such as webhook.enabled, admissionWebhooks.create and manager.enableWebhook.
	webhookSwitch = switchOf(`webhooks?`)
	// certManagerSwitch matches such as certManager.enabled and webhook.useCertManager.
	certManagerSwitch = switchOf(`cert[_-]?manager`)
	// crdSwitch matches such as crds.enabled and installCRDs.
	crdSwitch = switchOf(`crds?`)
)

func switchOf(thing string) *regexp.Regexp {
	const verb = `(enabled?|create|install|use)`
	verbLast, verbFirst := `[\w-]*`+thing+`[._-]?`+verb, verb+`[\w-]*`+thing
	return regexp.MustCompile(`(?i)^([\w-]+\.)*(` + verbLast + `|` + verbFirst + `)$`)
}

// remoteSchema matches a reference that helm would download.
var remoteSchema = regexp.MustCompile(`"\$ref"\s*:\s*"https?:`)

func (p *project) openChart(folder string) chart {
	read := func(name string) source.Node {
		if name = path.Join(folder, name); !p.isFile(name) {
			return source.Node{}
		}
		documents, _ := source.Files{}.Read(p.path(name)) // helm reports the mistakes
		return append(documents, source.Node{})[0]
	}

	// People name a release for its chart, and files that are no templates may count on that.
	const longestRelease = 53
	metadata := read("Chart.yaml")
	release := slug(fmt.Sprintf("%.*s", longestRelease, metadata.Get("name").Text()))

	c := chart{folder: folder, release: cmp.Or(release, "release"), values: values{}}
	c.values.add("", read("values.yaml"))
	c.missing = p.missingOf(folder, metadata.Get("dependencies").Items())

	if schema := path.Join(folder, "values.schema.json"); p.isFile(schema) && remoteSchema.MatchString(p.text(schema)) {
		c.flags = []string{"--skip-schema-validation"}
	}
	return c
}

// add takes in the booleans of a node, which is itself at key.
func (v values) add(key string, node source.Node) {
	if text := node.Text(); text == "true" || text == "false" {
		v[key] = text == "true"
	}

	entries, _ := node.Entries() // only a map has any
	for _, entry := range entries {
		v.add(wording.Join(".", key, entry.Key), entry.Value)
	}
}

func (v values) matching(pattern *regexp.Regexp) []string {
	return lists.Filter(slices.Sorted(maps.Keys(v)), pattern.MatchString)
}

// off returns the matching keys that are false.
func (v values) off(pattern *regexp.Regexp) []string {
	return lists.Filter(v.matching(pattern), func(key string) bool { return !v[key] })
}

// set returns helm's flags that give keys a value.
func set(keys []string, value bool) []string {
	return lists.Map(keys, func(key string) string { return fmt.Sprintf("--set=%s=%t", key, value) })
}

var (
	condition = regexp.MustCompile(`\{\{-?\s*if\s[^}]*`)
	reference = regexp.MustCompile(`(not\s+\(?)?\$?\.Values\.([\w.]+)`)
)

// guardsOf returns the values that are false, and that an `if` in these templates asks to be true.
func (p *project) guardsOf(templates []*file, v values) []string {
	var keys []string
	for _, template := range templates {
		conditions := strings.Join(condition.FindAllString(p.text(template.name), -1), "\n")

		for _, match := range reference.FindAllStringSubmatch(conditions, -1) {
			isNegated, key := match[1] != "", match[2]
			if isOn, isBoolean := v[key]; isBoolean && !isOn && !isNegated {
				keys = append(keys, key)
			}
		}
	}
	return lists.Distinct(keys)
}

// requirement matches `required "message" .Values.key`, and `.Values.key | required "message"`.
var requirement = regexp.MustCompile(
	`required\s+"([^"]+)"\s+\(?\$?\.Values\.([\w.]+)|\.Values\.([\w.]+)\s*\|\s*required\s+"([^"]+)"`)

// placeholdersFor returns the flags that set the required values of which helm complains.
func (p *project) placeholdersFor(c chart, complaint error) []string {
	var flags []string

	// The walk returns no error, and with no flags helm's own stands.
	_ = fs.WalkDir(os.DirFS(p.root), path.Join(c.folder, "templates"), func(name string, _ fs.DirEntry, _ error) error {
		if !p.isFile(name) {
			return nil
		}
		for _, match := range requirement.FindAllStringSubmatch(p.text(name), -1) {
			if message, key := match[1]+match[4], match[2]+match[3]; strings.Contains(complaint.Error(), message) {
				flags = append(flags, "--set="+key+"=placeholder")
			}
		}
		return nil
	})
	return flags
}
