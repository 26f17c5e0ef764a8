package v1beta1_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/apis/karpenter/v1beta1"
)

// grammar builds a string from one choice of each of its parts.
type grammar [][]string

func (g grammar) draw(random *rand.Rand) string {
	var text strings.Builder
	for _, choices := range g {
		text.WriteString(choices[random.IntN(len(choices))])
	}
	return text.String()
}

// either splits each of its arguments at |.
func either(choices ...string) []string { return strings.Split(strings.Join(choices, "|"), "|") }

var (
	durations = grammar{
		either("|||-|+"),
		either("2562047h|2562047h47m|153722867m|9223372036s|9223372036854775807ns",
			"2562047.788015215h|2562047.7880152155h|1h|0|.|"),
		either("|||16s|16.854775807s|16.854775808s|.854775807s|854775808ns",
			"854775.807µs|854.775808ms|1ns|0.9ns|2.h|.s|5|1d|1μs"),
	}
	intervals = append(grammar{{"TZ=UTC        @every "}}, durations...)
	amounts   = grammar{
		either("|||+|-"),
		either("0|1.|.5|9223372036854775807|9223372036854775808|9223372036854776",
			"9223372037|18446744073|18446744074|018446744073709551615"),
		either("||||k|M|G|E|Ei|m|e3|E+03|e1.|e-.5",
			"e9223372036854775807|e9223372036854775808|e-9223372036854775808|e-9223372036854775809"),
	}
	cronField = either("*|*|*|*|*|*|*|*|*|*|*|*|?|1|1|2-5|0|6|7|12|13|23|24|31|32|59|60",
		"+1|01|5-2|1,|,|*/2|1/0|1/+01|*-x|1-|MAR|fri|FRİ|ſat|jan-3|sat-1|1-2/3,4")
	cronSpace = either(" | | | | | | |  |\t|\u00a0 |\v |\u2028 |\u200b ")
	schedules = grammar{
		either("|||||| |TZ=UTC |CRON_TZ= |TZ=UTC \t"),
		cronField, cronSpace, cronField, cronSpace, cronField, cronSpace, cronField, cronSpace, cronField,
		either("|||||| | *"),
	}
	times = grammar{
		either("2031-05-06|0000-01-01"), either("T|T|t"), either("07:08:09"), either("||.5|,5|x5|.0123456789012"),
		either("Z|z|+24:00|-25:00|+00:60|+00:61|-00:00"), either("|||t|T1"),
	}
	keys = grammar{
		either("||a.|A|-|é|" + strings.Repeat("a", 240)),
		either("|a|k8s.io|kubernetes.io|node.kubernetes.io|kops.k8s.io|karpenter.sh|karpenter.k8s.aws"),
		either("|/|/|/|//"),
		either("|a|os|nodepool|instance-cpu|k8s.io|a_|" + strings.Repeat("a", 63) + "|" + strings.Repeat("a", 64)),
	}
)

// poolTemplate has places for a disruption, for labels, and for more of the node's spec.
// A test puts $ where the drawn string goes.
const poolTemplate = `{"metadata":{"name":"a"},"spec":{"disruption":{%s},"template":{"metadata":{"labels":{%s}},` +
	`"spec":{"nodeClassRef":{"name":"a"},"requirements":[]%s}}}}`

// The CEL rules parse by hand what Go leaves to libraries. Strings drawn from the
// edges of each syntax must get the same messages from both.
func TestGoAndCELAgree(t *testing.T) {
	schemaErrors, celErrors := nodePoolCRD(t)
	for _, test := range []struct {
		name, node, labels, disruption string
		grammar                        grammar
	}{
		{
			name: "grace period", grammar: durations,
			node: `,"kubelet":{"evictionSoft":{"pid.available":"1"},"evictionSoftGracePeriod":{"pid.available":$}}`,
		},
		{name: "expiry", grammar: durations, disruption: `"expireAfter":$`},
		{name: "interval", grammar: intervals, disruption: `"budgets":[{"duration":"1h","schedule":$}]`},
		{name: "schedule", grammar: schedules, disruption: `"budgets":[{"duration":"1h","schedule":$}]`},
		{name: "reservation", grammar: amounts, node: `,"kubelet":{"kubeReserved":{"cpu":$}}`},
		{name: "time", grammar: times, node: `,"taints":[{"key":"a","effect":"NoExecute","timeAdded":$}]`},
		{name: "label key", grammar: keys, labels: `$:""`},
	} {
		t.Run(test.name, func(t *testing.T) {
			template := fmt.Sprintf(poolTemplate, test.disruption, test.labels, test.node)
			random := rand.New(rand.NewPCG(1, 2))
			accepted := map[bool]int{}

			for range 1000 {
				text, err := json.Marshal(test.grammar.draw(random))
				must(t, err)
				raw := []byte(strings.Replace(template, "$", string(text), 1))

				var object map[string]any
				must(t, utiljson.Unmarshal(raw, &object))
				if len(schemaErrors(object)) > 0 {
					continue
				}

				inGo, inCEL := messages(v1beta1.ValidateNodePool(raw, nil)), messages(celErrors(object))
				if !slices.Equal(inGo, inCEL) {
					t.Fatalf("%s: Go says %q, CEL says %q", text, inGo, inCEL)
				}
				accepted[len(inGo) == 0]++
			}

			if accepted[true] < 20 || accepted[false] < 20 {
				t.Errorf("%d accepted and %d rejected: the grammar misses one side", accepted[true], accepted[false])
			}
		})
	}
}

func messages(errs field.ErrorList) []string {
	var details []string
	for _, err := range errs {
		details = append(details, err.Detail)
	}
	slices.Sort(details)
	return details
}

// nodePoolCRD returns the two halves of the generated CRD's validation.
func nodePoolCRD(t *testing.T) (schemaErrors, celErrors func(map[string]any) field.ErrorList) {
	t.Helper()

	manifest, err := os.ReadFile("../../crds/karpenter.sh_nodepools.yaml")
	must(t, err)
	var crd apiextensionsv1.CustomResourceDefinition
	must(t, yaml.Unmarshal(manifest, &crd))

	var props apiextensions.JSONSchemaProps
	external := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	must(t, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external, &props, nil))

	structural, err := schema.NewStructural(&props)
	must(t, err)
	schemaValidator, _, err := validation.NewSchemaValidator(&props)
	must(t, err)
	celValidator := cel.NewValidator(structural, true, celconfig.PerCallLimit)

	schemaErrors = func(object map[string]any) field.ErrorList {
		return validation.ValidateCustomResource(nil, object, schemaValidator)
	}

	celErrors = func(object map[string]any) field.ErrorList {
		errs, _ := celValidator.Validate(t.Context(), nil, structural, object, nil, celconfig.RuntimeCELCostBudget)
		return errs
	}

	return schemaErrors, celErrors
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
