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
	narrow   = "$s.width <= 50"
	limits   = "{apiVersion: v1, kind: ConfigMap, metadata: {name: limits, namespace: default}, data: {widest: '50', merino: sold, alpaca: sold}}"
	asParam  = "paramKind: {apiVersion: v1, kind: ConfigMap}"
	byLimits = deny + ", paramRef: {name: limits, namespace: default, parameterNotFoundAction: Deny}"
)

func on(operations, resources string) string {
	return `apiVersions: ["*"], operations: [` + operations + "], resources: [" + resources + "]"
}

func in(field, schema string) side { return side{schema: map[string]string{field: schema}} }

// mistakes are migrations that pass the obvious cases. want matches the request of the first finding.
var mistakes = []struct {
	name          string
	before, after side
	want          string
}{
	{"a bound is off by one", side{rule: narrow}, side{rule: "$s.width < 50"}, `^{patch: {spec: {width: 50}}}$`},
	{"a bound that only a message tells", side{judge: func(l loom) string { return refuseIf(l.Spec.Width > 7310, "spec.width: at most 7310") }}, side{}, `^{patch: {spec: {width: 7311}}}$`},
	{"updates go unchecked", side{rule: narrow}, side{rule: narrow, match: on("CREATE", "looms")}, `^{oldPatch: {}, patch: {spec: {width: 51}}}$`},
	{"a delete guard is lost", side{rule: "!$o.?locked.orValue(false)", match: on("DELETE", "looms")}, side{}, `^{operation: DELETE, oldPatch: {spec: {locked: true}}}$`},
	{"an annotation guarded deletes", side{rule: "oldObject.metadata.?annotations[?'example.com/keep'].orValue('') != 'always'", match: on("DELETE", "looms")}, side{}, `DELETE.*keep: always`},
	{"the status guarded deletes", side{rule: "oldObject.?status.?phase.orValue('') != 'Weaving'", match: on("DELETE", "looms")}, side{}, `DELETE.*phase: Weaving`},
	{
		"status writes go unchecked",
		side{rule: "object.?status.?rows.orValue(0) >= 0", match: on("CREATE, UPDATE", "looms, looms/status")}, side{rule: "object.?status.?rows.orValue(0) >= 0"},
		`^{subresource: status, oldPatch: {}, patch: {status: {rows: -1}}}$`,
	},
	{"a version goes unchecked", side{rule: narrow}, side{rule: narrow, match: "apiVersions: [v1], operations: [CREATE, UPDATE], resources: [looms]"}, `width: 51`},
	{"a root rule does not ratchet", side{rule: "(oldObject != null && $s == $o) || " + narrow}, in("root", crdRule("self.spec.width <= 50")), `legacy: true, oldPatch: {.*width: 51`},
	{
		"an object that is being deleted was let go",
		side{rule: "has(object.metadata.deletionTimestamp) || " + narrow}, side{rule: narrow}, `deletionTimestamp`,
	},
	{
		"an optional field is immutable only while it is set",
		side{rule: "oldObject == null || $s.?wool == $o.?wool"}, in("wool", crdRule("self == oldSelf")), `oldPatch.*wool`,
	},
	{
		"a duration is respelled",
		side{rule: "oldObject == null || !has($s.pause) || !has($o.pause) || $s.pause == $o.pause || ($s.pause + $o.pause).matches('^([0-9]{1,3}[hms])+$') && $s.pause.matches('^[0-9].*[hms]$') && $o.pause.matches('^[0-9].*[hms]$') && duration($s.pause) == duration($o.pause)"},
		in("pause", crdRule("self == oldSelf")), `oldPatch.*pause.*patch.*pause`,
	},
	{"a lock froze another field", side{rule: "oldObject == null || !$o.?locked.orValue(false) || $s.width == $o.width"}, side{}, `oldPatch: {spec: {locked: true}}, patch: {spec: {width`},
	{"one transition was barred", side{rule: "oldObject == null || $o.?weave.orValue('') != 'satin' || $s.?weave.orValue('') != 'twill'"}, side{}, `satin.*twill`},
	{"two values could not meet", side{rule: "$s.?weave.orValue('') != 'satin' || $s.?drive.?speed.orValue(0) <= 90"}, side{}, `speed: 91}, weave: satin`},
	{"empty counts as set", side{rule: "$s.?wool.orValue('') == '' || $s.?motto.orValue('') == ''"}, side{rule: "!has($s.wool) || !has($s.motto)"}, `""`},
	{
		"exists stands for all",
		side{rule: "$s.?threads.orValue([]).all(t, t.?plies.orValue(1) < 9)"},
		side{rule: "size($s.?threads.orValue([])) == 0 || $s.threads.exists(t, t.?plies.orValue(1) < 9)"}, `threads: \[{.*}, {.*}\]`,
	},
	{
		"duplicates differ in case",
		side{rule: "$s.?threads.orValue([]).all(a, $s.threads.exists_one(b, a.colour.lowerAscii() == b.colour.lowerAscii()))"},
		side{rule: "$s.?threads.orValue([]).all(a, $s.threads.exists_one(b, a.colour == b.colour))"}, `colour: [a-z]+.*colour: [A-Z]+|colour: [A-Z]+.*colour: [a-z]+`,
	},
	{
		"a default lacks its parent",
		side{schema: map[string]string{"speed": "default: 5"}, mutation: "has($s.drive) ? [] : [JSONPatch{op: 'add', path: '/spec/drive', value: {'speed': 5}}]"}, in("speed", "default: 5"), `^{patch: {}}$`,
	},
	{
		"a default spares a zero",
		side{schema: map[string]string{"height": "default: 5"}, mutation: "$s.?height.orValue(0) == 0 ? [JSONPatch{op: 'add', path: '/spec/height', value: 5}] : []"}, in("height", "default: 5"), `^{patch: {spec: {height: 0}}}$`,
	},
	{"a pattern lacks an anchor", side{rule: "$s.?wool.orValue('w-1').matches('^w-[0-9]+$')"}, side{rule: "$s.?wool.orValue('w-1').matches('^w-[0-9]+')"}, `wool: "?w-`},
	{"bytes become characters", side{judge: func(l loom) string { return refuseIf(len(l.Spec.Motto) > 30, "spec.motto: is too long") }}, side{rule: "size($s.?motto.orValue('')) <= 30"}, `é`},
	{
		"case was folded",
		side{judge: func(l loom) string { return refuseIf(strings.EqualFold(l.Spec.Wool, "nylon"), "spec.wool: is no wool") }}, side{rule: "$s.?wool.orValue('') != 'nylon'"}, `NYLON|Nylon`,
	},
	{
		"a parser overflows",
		side{judge: func(l loom) string {
			_, err := time.ParseDuration(l.Spec.Pause)
			return refuseIf(l.Spec.Pause != "" && (err != nil || !regexp.MustCompile(`^\d+[hms]$`).MatchString(l.Spec.Pause)), "spec.pause: is no duration")
		}}, side{rule: "$s.?pause.orValue('').matches('^([0-9]+[hms])?$')"}, `pause: "\d{7,}`,
	},
	{
		"a quantity was parsed",
		side{judge: func(l loom) string {
			amount, err := resource.ParseQuantity(l.Spec.Wool)
			return refuseIf(err == nil && amount.Sign() < 0, "spec.wool: is negative")
		}}, side{}, `wool: "-`,
	},
	{"a product overflows", side{}, side{rule: "$s.width * 1000 != 1"}, `width: -?\d{16}}`},
	{"a rule reads a field that is not there", side{rule: "$s.width < 100 || $s.?height.orValue(1) > 0"}, side{rule: "$s.width < 100 || $s.height > 0"}, `width: 100}`},
	{"a prefix covers subdomains", side{rule: "$s.?tags.orValue({}).all(k, !k.contains('mill.io/'))"}, side{rule: "$s.?tags.orValue({}).all(k, !k.startsWith('mill.io/'))"}, `\w\.?mill.io/`},
	{"names were labels", side{judge: func(l loom) string {
		return refuseIf(strings.Contains(l.Metadata.Name, "."), "metadata.name: has a dot")
	}}, side{}, `(?i)name: \S*\.`},
	{"a warning is lost", side{rule: "$s.?weave.orValue('') != 'satin'", binding: "validationActions: [Warn]"}, side{}, `^{patch: {spec: {weave: satin}}}$`},
	{
		"a parameter is frozen",
		side{rule: "$s.width <= int(params.data.widest)", policy: asParam, binding: byLimits, more: limits}, side{rule: narrow, more: limits}, `given.*widest`,
	},
	{
		"a lookup misses a key",
		side{rule: "!has($s.wool) || params.data[?$s.wool].orValue('') == 'sold'", policy: asParam, binding: byLimits, more: limits},
		side{rule: "!has($s.wool) || $s.wool == 'merino'"}, `wool: a`,
	},
	{"a group was exempt", side{rule: "'weavers' in request.userInfo.groups || " + narrow}, side{rule: narrow}, `groups: \[weavers\].*width: 51`},
	{"only administrators could lock", side{rule: "'system:masters' in request.userInfo.groups || !$s.?locked.orValue(false)"}, side{}, `user.*locked: true`},
	{
		"a namespace was exempt",
		side{rule: narrow, binding: deny + ", matchResources: {namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [attic]}]}}"},
		side{rule: narrow}, `namespace: attic.*width: 51`,
	},
	{
		"a rule held in labelled namespaces",
		side{rule: narrow, binding: deny + ", matchResources: {namespaceSelector: {matchLabels: {floor: top}}}"}, side{}, `floor: top.*width: 51`,
	},
	{
		"a label opts out",
		side{rule: narrow}, side{rule: narrow, binding: deny + ", matchResources: {objectSelector: {matchExpressions: [{key: wild, operator: DoesNotExist}]}}"}, `wild.*width: 51`,
	},
}

func TestClassicMistakesAreFoundInASmallBudget(t *testing.T) {
	for _, mistake := range mistakes {
		t.Run(mistake.name, func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			report, err := hunt.Run(ctx, looms(mistake.before, mistake.after), inprocess.Engine{}, hunt.Options{Seed: 1, Tries: 2000, Progress: func(_, findings int) {
				if findings > 0 {
					stop()
				}
			}})
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("after %d tries: %s", report.Tries, requests(report))
			if !slices.ContainsFunc(strings.Split(requests(report), "\n"), regexp.MustCompile(mistake.want).MatchString) {
				t.Errorf("no finding matches %s; problems: %q", mistake.want, report.Problems)
			}
		})
	}
}
