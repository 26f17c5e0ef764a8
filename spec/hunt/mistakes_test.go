package hunt_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

const (
	limits = `{apiVersion: v1, kind: ConfigMap, metadata: {name: limits, namespace: default},
  data: {widest: '50', merino: sold, alpaca: sold}}`
	positiveRows = "object.?status.?rows.orValue(0) >= 0"
)

// withLimits returns a policy that has limits for its parameter.
func withLimits(rule string) side {
	return side{
		rule: rule, more: limits, policy: "paramKind: {apiVersion: v1, kind: ConfigMap}",
		binding: deny + ", paramRef: {name: limits, namespace: default, parameterNotFoundAction: Deny}",
	}
}

// narrowWhere returns a policy on the width, whose binding has a selector.
func narrowWhere(selector string) side {
	return side{rule: narrow, binding: deny + ", matchResources: {" + selector + "}"}
}

func onDelete(rule string) side { return side{rule: rule, match: on("DELETE", "looms")} }

// refusing returns a webhook with one rule.
func refusing(message string, isBad func(loom) bool) side {
	return side{judge: func(l loom) string { return refuseIf(isBad(l), "%s", message) }}
}

var plainDuration = regexp.MustCompile(`^\d+[hms]$`)

// mistakes are migrations that pass the obvious cases. want matches the request of one of the
// first findings. A side that is left out has no rule.
var mistakes = []struct {
	name          string
	before, after side
	want          string
}{
	// Bounds.
	{
		name:   "a bound is off by one",
		before: side{rule: narrow},
		after:  side{rule: "$s.width < 50"},
		want:   `^{patch: {spec: {width: 50}}}$`,
	},
	{
		name:   "a bound that only a message tells",
		before: refusing("spec.width: at most 7310", func(l loom) bool { return l.Spec.Width > 7310 }),
		want:   `^{patch: {spec: {width: 7311}}}$`,
	},

	// Operations, subresources and versions.
	{
		name:   "updates go unchecked",
		before: side{rule: narrow},
		after:  side{rule: narrow, match: on("CREATE", "looms")},
		want:   `^{oldPatch: {}, patch: {spec: {width: 51}}}$`,
	},
	{
		name:   "a delete guard is lost",
		before: onDelete("!$o.?locked.orValue(false)"),
		want:   `^{operation: DELETE, oldPatch: {spec: {locked: true}}}$`,
	},
	{
		name:   "an annotation guarded deletes",
		before: onDelete("oldObject.metadata.?annotations[?'example.com/keep'].orValue('') != 'always'"),
		want:   `DELETE.*keep: always`,
	},
	{
		name:   "the status guarded deletes",
		before: onDelete("oldObject.?status.?phase.orValue('') != 'Weaving'"),
		want:   `DELETE.*phase: Weaving`,
	},
	{
		name:   "status writes go unchecked",
		before: side{rule: positiveRows, match: on("CREATE, UPDATE", "looms, looms/status")},
		after:  side{rule: positiveRows},
		want:   `^{subresource: status, oldPatch: {}, patch: {status: {rows: -1}}}$`,
	},
	{
		name:   "a version goes unchecked",
		before: side{rule: narrow},
		after:  side{rule: narrow, match: "apiVersions: [v1], operations: [CREATE, UPDATE], resources: [looms]"},
		want:   `width: 51`,
	},

	// Old objects.
	{
		name:   "a root rule does not ratchet",
		before: side{rule: "(oldObject != null && $s == $o) || " + narrow},
		after:  in("root", crdRule("self.spec.width <= 50")),
		want:   `legacy: true, oldPatch: {.*width: 51`,
	},
	{
		name:   "an object that is being deleted was let go",
		before: side{rule: "has(object.metadata.deletionTimestamp) || " + narrow},
		after:  side{rule: narrow},
		want:   `deletionTimestamp`,
	},
	{
		name:   "an optional field is immutable only while it is set",
		before: side{rule: "oldObject == null || $s.?wool == $o.?wool"},
		after:  in("wool", crdRule("self == oldSelf")),
		want:   `oldPatch.*wool`,
	},
	{
		name: "a duration is respelled",
		before: side{rule: "oldObject == null || !has($s.pause) || !has($o.pause) || $s.pause == $o.pause || " +
			"($s.pause + $o.pause).matches('^([0-9]{1,3}[hms])+$') && " +
			"$s.pause.matches('^[0-9].*[hms]$') && $o.pause.matches('^[0-9].*[hms]$') && " +
			"duration($s.pause) == duration($o.pause)"},
		after: in("pause", crdRule("self == oldSelf")),
		want:  `oldPatch.*pause.*patch.*pause`,
	},
	{
		name:   "a lock froze another field",
		before: side{rule: "oldObject == null || !$o.?locked.orValue(false) || $s.width == $o.width"},
		want:   `oldPatch: {spec: {locked: true}}, patch: {spec: {width`,
	},
	{
		name:   "one transition was barred",
		before: side{rule: "oldObject == null || $o.?weave.orValue('') != 'satin' || $s.?weave.orValue('') != 'twill'"},
		want:   `satin.*twill`,
	},

	// Several fields, and lists.
	{
		name:   "two values could not meet",
		before: side{rule: "$s.?weave.orValue('') != 'satin' || $s.?drive.?speed.orValue(0) <= 90"},
		want:   `speed: 91}, weave: satin`,
	},
	{
		name:   "empty counts as set",
		before: side{rule: "$s.?wool.orValue('') == '' || $s.?motto.orValue('') == ''"},
		after:  side{rule: "!has($s.wool) || !has($s.motto)"},
		want:   `""`,
	},
	{
		name:   "exists stands for all",
		before: side{rule: "$s.?threads.orValue([]).all(t, t.?plies.orValue(1) < 9)"},
		after:  side{rule: "size($s.?threads.orValue([])) == 0 || $s.threads.exists(t, t.?plies.orValue(1) < 9)"},
		want:   `threads: \[{.*}, {.*}\]`,
	},
	{
		name: "duplicates differ in case",
		before: side{rule: "$s.?threads.orValue([]).all(a, " +
			"$s.threads.exists_one(b, a.colour.lowerAscii() == b.colour.lowerAscii()))"},
		after: side{rule: "$s.?threads.orValue([]).all(a, $s.threads.exists_one(b, a.colour == b.colour))"},
		want:  `colour: [a-z]+.*colour: [A-Z]+|colour: [A-Z]+.*colour: [a-z]+`,
	},

	// Defaults.
	{
		name: "a default lacks its parent",
		before: side{
			schema:   map[string]string{"speed": "default: 5"},
			mutation: "has($s.drive) ? [] : [JSONPatch{op: 'add', path: '/spec/drive', value: {'speed': 5}}]",
		},
		after: in("speed", "default: 5"),
		want:  `^{patch: {}}$`,
	},
	{
		name: "a default spares a zero",
		before: side{
			schema: map[string]string{"height": "default: 5"},
			mutation: "has($s) && $s.?height.orValue(0) == 0 ? " +
				"[JSONPatch{op: 'add', path: '/spec/height', value: 5}] : []",
		},
		after: in("height", "default: 5"),
		want:  `^{patch: {spec: {height: 0}}}$`,
	},

	// Strings.
	{
		name:   "a pattern lacks an anchor",
		before: side{rule: "$s.?wool.orValue('w-1').matches('^w-[0-9]+$')"},
		after:  side{rule: "$s.?wool.orValue('w-1').matches('^w-[0-9]+')"},
		want:   `wool: "?w-`,
	},
	{
		name:   "bytes become characters",
		before: refusing("spec.motto: is too long", func(l loom) bool { return len(l.Spec.Motto) > 30 }),
		after:  side{rule: "size($s.?motto.orValue('')) <= 30"},
		want:   `é`,
	},
	{
		name:   "case was folded",
		before: refusing("spec.wool: is no wool", func(l loom) bool { return strings.EqualFold(l.Spec.Wool, "nylon") }),
		after:  side{rule: "$s.?wool.orValue('') != 'nylon'"},
		want:   `NYLON|Nylon`,
	},
	{
		name: "a parser overflows",
		before: refusing("spec.pause: is no duration", func(l loom) bool {
			_, err := time.ParseDuration(l.Spec.Pause)
			return l.Spec.Pause != "" && (err != nil || !plainDuration.MatchString(l.Spec.Pause))
		}),
		after: side{rule: "$s.?pause.orValue('').matches('^([0-9]+[hms])?$')"},
		want:  `pause: "\d{7,}`,
	},
	{
		name: "a quantity was parsed",
		before: refusing("spec.wool: is negative", func(l loom) bool {
			amount, err := resource.ParseQuantity(l.Spec.Wool)
			return err == nil && amount.Sign() < 0
		}),
		want: `wool: "-`,
	},
	{
		name:   "a prefix covers subdomains",
		before: side{rule: "$s.?tags.orValue({}).all(k, !k.contains('mill.io/'))"},
		after:  side{rule: "$s.?tags.orValue({}).all(k, !k.startsWith('mill.io/'))"},
		want:   `\w\.?mill.io/`,
	},
	{
		name: "names were labels",
		before: refusing("metadata.name: has a dot", func(l loom) bool {
			return strings.Contains(l.Metadata.Name, ".")
		}),
		want: `(?i)name: \S*\.`,
	},

	// Crashes and warnings.
	{
		name:  "a product overflows",
		after: side{rule: "$s.width * 1000 != 1"},
		want:  `width: -?\d{16}}`,
	},
	{
		name:   "a rule reads a field that is not there",
		before: side{rule: "$s.width < 100 || $s.?height.orValue(1) > 0"},
		after:  side{rule: "$s.width < 100 || $s.height > 0"},
		want:   `width: 100}`,
	},
	{
		name:   "a warning is lost",
		before: side{rule: "$s.?weave.orValue('') != 'satin'", binding: "validationActions: [Warn]"},
		want:   `^{patch: {spec: {weave: satin}}}$`,
	},

	// Parameters, users and selectors.
	{
		name:   "a parameter is frozen",
		before: withLimits("$s.width <= int(params.data.widest)"),
		after:  side{rule: narrow, more: limits},
		want:   `given.*widest`,
	},
	{
		name:   "a lookup misses a key",
		before: withLimits("!has($s.wool) || params.data[?$s.wool].orValue('') == 'sold'"),
		after:  side{rule: "!has($s.wool) || $s.wool == 'merino'"},
		want:   `wool: a`,
	},
	{
		name: "a parameter gave the start of a value",
		before: withLimits("!has($s.wool) || " +
			"!params.data.exists(k, $s.wool.startsWith(k + '/') && size($s.wool) > size(k) + 1)"),
		after: side{more: limits},
		want:  `wool: (alpaca|merino|widest)/`,
	},
	{
		name: "two objects could not share a value",
		before: side{
			rule:    "params.metadata.name == object.metadata.name || params.spec.width != $s.width",
			policy:  "paramKind: {apiVersion: mill.example.com/v1, kind: Loom}",
			binding: deny + ", paramRef: {selector: {}, parameterNotFoundAction: Allow}",
		},
		want: `given.*name: twin`,
	},
	{
		name:   "the garbage collector was exempt",
		before: side{rule: narrow + " || request.userInfo.username.matches(':gener[a-z]+-garbage-collector$')"},
		after:  side{rule: narrow},
		want:   `garbage-collector.*width: 51`,
	},
	{
		name:   "a group was exempt",
		before: side{rule: "'weavers' in request.userInfo.groups || " + narrow},
		after:  side{rule: narrow},
		want:   `groups: \[weavers\].*width: 51`,
	},
	{
		name:   "only administrators could lock",
		before: side{rule: "'system:masters' in request.userInfo.groups || !$s.?locked.orValue(false)"},
		want:   `user.*locked: true`,
	},
	{
		name: "a namespace was exempt",
		before: narrowWhere("namespaceSelector: " +
			"{matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [attic]}]}"),
		after: side{rule: narrow},
		want:  `namespace: attic.*width: 51`,
	},
	{
		name:   "a rule held in labelled namespaces",
		before: narrowWhere("namespaceSelector: {matchLabels: {floor: top}}"),
		want:   `floor: top.*width: 51`,
	},
	{
		name:   "a label opts out",
		before: side{rule: narrow},
		after:  narrowWhere("objectSelector: {matchExpressions: [{key: wild, operator: DoesNotExist}]}"),
		want:   `wild.*width: 51`,
	},
}

func TestClassicMistakesAreFoundInASmallBudget(t *testing.T) {
	t.Parallel()

	for _, mistake := range mistakes {
		t.Run(mistake.name, func(t *testing.T) {
			t.Parallel()

			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			options := hunt.Options{Seed: 1, Tries: 2000, Progress: func(_, findings int) {
				if findings > 0 {
					stop()
				}
			}}

			report, err := hunt.Run(ctx, looms(mistake.before, mistake.after), inprocess.Engine{}, options)
			if err != nil {
				t.Fatal(err)
			}

			found := requests(report.Findings)
			t.Logf("after %d tries: %q", report.Tries, found)
			if !slices.ContainsFunc(found, regexp.MustCompile(mistake.want).MatchString) {
				t.Errorf("no finding matches %s; problems: %q", mistake.want, report.Problems)
			}
		})
	}
}
